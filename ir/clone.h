#pragma once

#include "ir/ir.h"

/* A copy of a valid shader that shares nothing with it: a borrowed info record becomes the copy's
 * own. It holds no removed instruction and no cached analysis, and its instructions are numbered
 * densely in order. `owner` may be in another heap. */
gn_shader *gn_clone_shader(void *owner, const gn_shader *shader, gn_context *scratch);
