/* What an oracle is, and the table of them. See docs/oracles.md. */
#pragma once

#include "fuzz/oracles/budget.h"
#include "fuzz/oracles/execution.h"
#include "fuzz/oracles/inventory.h"
#include "fuzz/oracles/portrait.h"
#include "fuzz/step.h"
#include "fuzz/targets/target.h"

typedef GN_VECTOR(gn_reference) gn_references;
typedef struct gn_miniature gn_miniature;

/* One step of a case, as the oracles see it. */
typedef struct {
   gn_step step;
   const gn_pass *pass;    /* NULL for a step that is none */
   const gn_step *failure; /* the fail-once or fail-from ahead of it, or NULL */
   bool thorough;
   unsigned groups; /* gn_oracle_group: those that the target asks for */
   const gn_subject *subject;
   const gn_references *references; /* one for each input, or none without GN_ORACLE_EXECUTION */
   gn_miniature *miniature;         /* or NULL: see scaling.h */
   gn_context *scratch;             /* freed once the last oracle has looked */
   gn_portrait before;

   /* These are set once the step is taken. */
   gn_portrait after;
   const gn_inventory *inventory; /* of the shader */
   gn_product product;
   gn_cost cost;
} gn_turn;

/* Both functions are called for every step, find the shader valid, and must leave it as it is. */
typedef struct {
   /* Optional. Returns what `check` needs from before the step, allocated in the turn's scratch;
    * or NULL, and `check` is then left out. */
   void *(*prepare)(const gn_turn *turn);
   /* Fails with gn_fail_rule. */
   void (*check)(const gn_turn *turn, void *prepared);
} gn_oracle;

/* In the order in which they look, so a fault that several see is named by the first. They follow
 * the checks of ownership, form and execution in fuzz/run.c. */
#define GN_ORACLES(X) \
   X(census)          \
   X(exact_untouched) \
   X(exact_kept)      \
   X(usage)           \
   X(transparency)    \
   X(optional_parts)  \
   X(determinism)     \
   X(starvation)      \
   X(scaling)         \
   X(promises)

#define GN_DECLARE_ORACLE(id) extern const gn_oracle gn_oracle_##id;
GN_ORACLES(GN_DECLARE_ORACLE)
#undef GN_DECLARE_ORACLE
