/* The inexact rules neither rewrite an `exact` instruction nor look through one, and no step
 * drops the flag. */
#pragma once

#include "fuzz/oracles/execution.h"

/* A copy with an `undef` in place of each exact instruction; NULL if there is none. */
gn_shader *gn_hide_exact(void *owner, const gn_shader *shader, gn_context *scratch);

/* `hidden` was made before algebraic-inexact ran on `shader`, and now goes through it too. Fails
 * with the rule "exactness/rewritten". */
void gn_check_exactness(gn_shader *hidden, const gn_shader *shader, gn_context *scratch);

/* A run that tells which stores and branches depend on no float but exact ones. NULL if the shader
 * makes no exact float. */
gn_execution *gn_trace_exact(void *owner, const gn_shader *shader, const gn_reference *reference);

/* No step drops `exact`: what depended only on exact floats `before` it still does. Fails with the
 * rule "exactness/dropped". */
void gn_check_exact_kept(const gn_execution *before, const gn_shader *shader,
                         const gn_memory *input, gn_context *scratch);
