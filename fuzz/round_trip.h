/* A shader written out and read back. `owner` gets the new one, and the old one is unchanged. */
#pragma once

#include "ir/ir.h"

/* Fails with the rule "round-trip/unreadable" if the parser rejects what the printer wrote. */
gn_shader *gn_through_text(void *owner, const gn_shader *shader, gn_context *scratch);
gn_shader *gn_through_binary(void *owner, const gn_shader *shader, gn_context *scratch);
