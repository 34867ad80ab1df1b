/* A shader as bytes. docs/generator.md gives the layout. */
#pragma once

#include "ir/formats/bytes.h"
#include "ir/ir.h"

/* Appends a valid shader. `owner` comes to own the storage of `bytes`. */
void gn_shader_encode(void *owner, gn_bytes *bytes, const gn_shader *shader);

/* Any bytes give a valid shader, of a size proportional to theirs. Those of gn_shader_encode give
 * one that prints as the original does. */
gn_shader *gn_shader_decode(void *owner, const uint8_t *bytes, size_t size);
