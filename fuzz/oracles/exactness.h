/* The inexact rules neither rewrite an `exact` instruction nor look through one. */
#pragma once

#include "ir/ir.h"

/* A copy with an `undef` in place of each exact instruction; NULL if there is none. */
gn_shader *gn_hide_exact(void *owner, const gn_shader *shader, gn_context *scratch);

/* `hidden` was made before algebraic-inexact ran on `shader`, and now goes through it too. Fails
 * with the rule "exactness/rewritten". */
void gn_check_exactness(gn_shader *hidden, const gn_shader *shader, gn_context *scratch);
