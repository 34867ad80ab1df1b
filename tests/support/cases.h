/* Helpers for tests that load and run cases. */
#pragma once

#include "fuzz/load.h"
#include "fuzz/run.h"
#include "tests/support/support.h"

/* Its `fuzz_case` is NULL after the last. */
gn_loaded load_next(gn_context *heap, gn_loader *loader);
/* The first case in some text or .cfg. */
gn_case *case_from(gn_context *heap, const char *text);
/* `target` may be NULL. */
gn_verdict must_pass(gn_context *heap, const gn_case *fuzz_case, const gn_target *target);
/* The value of main with that name. */
gn_instr *named(const gn_shader *shader, const char *name);
