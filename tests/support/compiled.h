/* Compiles shaders and compares the code with the interpreter. */
#pragma once

#include "backend/compile.h"
#include "ir/interpret.h"
#include "tests/support/support.h"

/* Also checks the bundles, the allocation, the register limit, and that nothing but the program
 * stays allocated. */
gn_program *compile_checked(gn_context *heap, const gn_shader *shader, uint32_t register_limit);

/* Asserts that the program makes the stores that the shader does. Returns how many those are, or 0
 * if the shader leaves a buffer or uses an undefined value. */
uint32_t assert_same_stores(gn_context *heap, const gn_shader *shader, const gn_program *program,
                            const gn_memory *input, uint64_t fuel);
