/* Several threads as one, for the formats that have no more. */
#pragma once

#include "ir/formats/export.h"

/* The shader itself, if the format can express its threads. Otherwise a copy with one thread, which
 * makes the same stores in the interpreter's order, and which `owner` gets. Fails with
 * GN_OVER_LIMIT if a variable is too long for each thread to have one in the same array. */
const gn_shader *gn_serialize_for(void *owner, const gn_export_format *format,
                                  const gn_shader *shader, gn_context *scratch);
