/* A program that is repeated many times costs each step about as many times more. A budget has to
 * allow for the greediest step, and this holds each to its own appetite. */
#pragma once

#include "fuzz/case.h"
#include "fuzz/oracles/budget.h"
#include "fuzz/step.h"

/* The case's program, repeated only twice. It takes every step that the large one does. */
typedef struct gn_miniature gn_miniature;

/* NULL unless the case enlarges its program by one `repeat` of many copies, and in no other way. */
gn_miniature *gn_miniature_create(void *owner, const gn_case *fuzz_case, bool proves_edges);

/* `large` is what the step cost on the case's program. Fails with a rule named "scaling/...". */
void gn_check_scaling(gn_miniature *miniature, gn_step step, gn_cost large, gn_context *scratch);
