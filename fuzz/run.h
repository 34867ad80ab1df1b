/* The one path from a case to a verdict. See docs/oracles.md. */
#pragma once

#include "fuzz/case.h"
#include "fuzz/finding.h"
#include "fuzz/shape.h"
#include "fuzz/step.h"
#include "fuzz/targets/target.h"

typedef enum {
   GN_PASSED,
   GN_FOUND,   /* a fault in the compiler: see `finding` */
   GN_REFUSED, /* a stated limit, or no memory: `finding` has the step and the message */
} gn_result;

typedef struct {
   gn_result result;
   gn_finding finding;
   gn_shape shape;
   /* The inputs, by how the original program ended on them. One on which it left a buffer or used
    * an undefined value gives no verdict. */
   uint32_t finished, out_of_fuel, no_verdict;
   uint64_t stores;             /* that it made, on the inputs that give a verdict */
   uint32_t executions_checked; /* interpreted or simulated, and compared with the original */
   bool skipped_analysis;       /* a function was above the analysis oracle's size cap */
   bool skipped_allocation;     /* the code was above the allocation checker's */
   bool skipped_midgard;        /* the workgroup has more threads than a core holds */
   bool skipped_thorough;       /* with no target, the program was too large to be run thoroughly */
} gn_verdict;

typedef struct {
   /* One that takes cases. NULL runs the case's own schedule under every oracle. */
   const gn_target *target;
   /* If set, called as each step begins, with the name that a finding would have for it, so that
    * the caller knows the step if the process dies. The name is a literal. `shader` is the
    * program under test, which a test may damage; it is NULL at the start. */
   void (*on_step)(const char *step, gn_shader *shader, void *data);
   void *data;
   /* If set, called as the compiler itself begins a step, with the size of its input in about
    * instructions; and with no step once it has ended. */
   void (*on_work)(const char *step, uint64_t size);
   /* If set, called after `on_step` for each step of the plan, with all that is needed to take it.
    */
   void (*before_step)(const gn_subject *subject, gn_step step, void *data);
} gn_run_options;

/* Runs a copy of a case, which must have an input, and leaves the case as it is. `owner` is in the
 * case's heap, which must be a checked one; reset it between cases. Never fails, and needs no
 * gn_try around it. */
gn_verdict gn_run_case(void *owner, const gn_case *fuzz_case, const gn_run_options *options);

/* The same for a target that takes bytes. Of the verdict it sets the result and the finding. */
gn_verdict gn_run_bytes(void *owner, const gn_target *target, gn_raw_input *input);
