/* All that a program says, in a few hashes. Equal programs have equal portraits, whatever their
 * addresses, instruction indices, order of uses, analyses and garbage. */
#pragma once

#include "ir/ir.h"

typedef struct {
   uint64_t declarations, flow, instructions, names;
} gn_portrait;

/* Of a valid shader. */
gn_portrait gn_portray(const gn_shader *shader, gn_context *scratch);

/* Such as "instructions", for a message. NULL if the two are the same. */
const char *gn_differing_part(gn_portrait a, gn_portrait b);
