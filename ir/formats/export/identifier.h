#pragma once

/* `name` as an identifier that a C file which includes <stdint.h> may define a function by. Only
 * letters, digits and `_` remain, and what C has a use for gets `gn_` in front. */
char *gn_safe_identifier(void *owner, const char *name);
