/* A place in the code, at which the checker or the simulator can fail. */
#pragma once

#include "backend/machine/decode.h"
#include "ir/memory/error.h"

typedef struct {
   const gn_code *code;
   const gn_bundle *bundle;
} gn_site;

/* As gn_fail_rule, with the bundle's position before the message. */
GN_FAILS(3) void gn_fail_at(gn_site site, const char *rule, const char *format, ...);
