/* Cases for testing another compiler with. See docs/exports.md. */
#pragma once

#include "fuzz/case.h"
#include "fuzz/generate.h"
#include "ir/formats/export.h"

/* Changes a case into one that the format can express, whose every input has a result that the
 * format defines, and in which every store shows in that result. It loses its schedule. Returns
 * NULL, or else why that cannot be done, as a literal. */
const char *gn_fit_case(gn_case *fuzz_case, const gn_export_format *format, gn_context *scratch);

/* A fitted case, which depends on the arguments alone. Many are irreducible; for SPIR-V, over half
 * are structured. `format` is C, LLVM IR or SPIR-V. The result owns its parts. */
gn_case *gn_generate_for(void *owner, const gn_export_format *format, uint64_t seed,
                         gn_block_range blocks);
