/* For tests that run passes. */
#pragma once

#include "ir/interpret.h"
#include "passes/pass.h"
#include "tests/support/support.h"

/* The text of a shader with two buffers. */
#define GOTO_SHADER(body) "shader s\nbuffers 2\nfunction main {\n" body "}\n"
#define STRUCTURED_SHADER(body) "shader s\nbuffers 2\nstructured function main {\n" body "}\n"

/* The result must be valid, and differ exactly if the pass says so. */
bool run_reshaping(gn_context *heap, const gn_pass *pass, gn_shader *shader);
/* It must also have the same graph. */
bool run_checked(gn_context *heap, const gn_pass *pass, gn_shader *shader);

void assert_transforms(gn_context *heap, const gn_pass *pass, const char *before,
                       const char *after);
void assert_leaves_alone(gn_context *heap, const gn_pass *pass, const char *text);

/* `before` is a run of a program with the same graph. It binds only as far as it was defined. */
void assert_same_run(const gn_execution *before, const gn_execution *after);

uint32_t count_op(const gn_shader *shader, gn_op op);
