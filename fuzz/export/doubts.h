/* What a format leaves to whoever compiles or runs it. docs/exports.md has the list. */
#pragma once

#include "ir/formats/export.h"
#include "ir/interpret.h"

typedef struct {
   gn_execution *execution;
   const char *doubt; /* a literal: why the final memory cannot be told; NULL if it can */
   /* The float operations that gave an open result, whether or not it mattered. They may repeat. */
   GN_VECTOR(const gn_instr *) open_floats;
} gn_doubting_run;

/* The result owns its parts. */
gn_doubting_run *gn_run_with_doubts(void *owner, const gn_export_format *format,
                                    const gn_shader *shader, const gn_memory *input);

/* NULL for GN_FINISHED. */
const char *gn_doubt_of_outcome(gn_outcome outcome);
