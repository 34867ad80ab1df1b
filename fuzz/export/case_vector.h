/* A case as a test vector, for a simulator or a GPU. See docs/machine.md. */
#pragma once

#include <stdio.h>

#include "backend/program.h"
#include "fuzz/case.h"

/* Writes `program`, which was compiled from the case's shader, with each input that has a portable
 * result. The results are the interpreter's. Returns the number of those inputs. */
uint32_t gn_export_vector(FILE *out, const char *name, const gn_case *fuzz_case,
                          const gn_program *program, gn_context *scratch);
