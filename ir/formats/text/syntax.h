/* The words that the printer and the parser share. */
#pragma once

#include "ir/ir.h"

/* By gn_space: what comes before the number. */
static const char *const gn_space_prefixes[GN_SPACE_COUNT] = {
   [GN_SPACE_BUFFER] = "buffer", [GN_SPACE_REGISTER] = "r",  [GN_SPACE_LOCAL] = "v",
   [GN_SPACE_GLOBAL] = "g",      [GN_SPACE_PARAMETER] = "p", [GN_SPACE_FUNCTION] = "function",
   [GN_SPACE_FORMAT] = "format", [GN_SPACE_AXIS] = "axis",
};

static const char *const gn_hint_names[GN_HINT_COUNT] = {
   [GN_HINT_FLATTEN] = "flatten", [GN_HINT_KEEP] = "keep"};

#define GN_LANE_LETTERS "xyzw"
