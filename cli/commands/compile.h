#pragma once

#include "backend/compile.h"

/* Runs structurize and cleanup on `shader`, and compiles it. The result is `scratch`'s. */
gn_program *compile_shader(gn_context *scratch, gn_shader *shader,
                           const gn_compile_options *options);
