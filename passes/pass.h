/* What a pass is, the table of them, and the runner. */
#pragma once

#include "ir/ir.h"

typedef struct {
   const char *name;
   const char *summary;
   /* One of these is set; `run` is called on each function. It returns whether it changed the
    * program. `scratch` is freed when it returns; anything else that it allocates must become part
    * of the program. */
   bool (*run)(gn_function *function, gn_context *scratch);
   bool (*run_on_shader)(gn_shader *shader, gn_context *scratch);
   unsigned keeps; /* gn_analysis: what is still valid after a change */
} gn_pass;

/* The numbers are stored in corpora: never change or reuse one. */
#define GN_PASSES(X)          \
   X(structurize, 0)          \
   X(structurize_dispatch, 1) \
   X(sweep, 2)                \
   X(dce, 3)                  \
   X(to_ssa, 4)               \
   X(from_ssa, 5)             \
   X(copy_prop, 6)            \
   X(remove_phis, 7)          \
   X(fold, 8)                 \
   X(cse, 9)                  \
   X(cleanup, 10)             \
   X(inline, 11)              \
   X(lower_returns, 12)       \
   X(dead_flow, 13)           \
   X(if_to_select, 14)        \
   X(unroll, 15)              \
   X(loop_closed_ssa, 16)     \
   X(repair_ssa, 17)          \
   X(algebraic, 18)           \
   X(algebraic_inexact, 19)   \
   X(vars_to_ssa, 20)         \
   X(remove_variables, 21)    \
   X(gather_info, 22)

#define GN_DECLARE_PASS(id, number) extern const gn_pass gn_pass_##id;
GN_PASSES(GN_DECLARE_PASS)
#undef GN_DECLARE_PASS

/* By number. An entry is NULL if no pass has that number. */
extern const gn_pass *const gn_passes[];
extern const uint32_t gn_pass_count;

/* NULL if there is no such pass. */
const gn_pass *gn_pass_named(const char *name, size_t length);

/* Runs a pass on a valid shader, with a scratch context of its own under `scratch`.
 * Returns whether the program changed. */
bool gn_run_pass(const gn_pass *pass, gn_shader *shader, gn_context *scratch);
