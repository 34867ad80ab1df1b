/* Reads a SPIR-V compute module as a shader. docs/spirv.md says what is read, and how it maps. */
#pragma once

#include "ir/ir.h"

/* Whether the bytes begin with SPIR-V's magic number, in either byte order. */
bool gn_is_spirv(const void *bytes, size_t size);

/* Returns a valid shader called `name`, in goto form, which `owner` gets. Fails with GN_BAD_INPUT
 * if the module is malformed, and with GN_OVER_LIMIT if it is beyond a limit or uses what cannot
 * be read, which the message then names. Neither has a line or a column.
 *
 * The IR cannot ask how long a buffer is, so the shader takes each to have `buffer_words` words.
 * That may be NULL. */
gn_shader *gn_import_spirv(void *owner, const void *bytes, size_t size, const char *name,
                           uint32_t *buffer_words);
