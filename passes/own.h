/* The place in the pass table for a pass from outside this tree. See docs/extending.md. */
#pragma once

#include "passes/pass.h"

/* Stored in corpora, and far enough from the others that they never need it. */
#define GN_OWN_PASS_NUMBER 47
/* The one target of the programs that have such a pass. */
#define GN_OWN_PASS_TARGET "own-pass"

/* A user's source defines this, and gnarl-cc links it in. Elsewhere its address is NULL. */
extern const gn_pass gn_pass_own __attribute__((weak));
