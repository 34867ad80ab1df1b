/* Reads the cases in a file's bytes, one at a time:
 *
 *    gn_loader loader = {.bytes = bytes, .size = size};
 *    while (gn_load_next(scratch, &loader, &loaded)) ...
 *
 * A loader holds no node, so the heap may be reset between cases.
 */
#pragma once

#include "fuzz/case.h"
#include "ir/validate.h"

typedef enum {
   GN_FORMAT_DETECT, /* SPIR-V by its magic number, text or .cfg by the first keyword; never raw */
   GN_FORMAT_CFG,
   GN_FORMAT_TEXT,
   GN_FORMAT_RAW,   /* an engine's input: one case */
   GN_FORMAT_SPIRV, /* likewise */
} gn_format;

typedef struct {
   const void *bytes; /* the caller's */
   size_t size;
   gn_format format;
   bool skip_inputs; /* spend no time on choosing any: the case will not be run */
   gn_rules rules;   /* that text must keep */
   const char *name; /* for a SPIR-V module, which has none; may be NULL */

   /* How far it has read: zero at the start. */
   size_t count, offset, line_offset;
   uint32_t line;
} gn_loader;

typedef struct {
   gn_case *fuzz_case;
   /* Of the input as it was written. A switch with n successors is n - 1 branches. */
   uint32_t blocks, branches;
} gn_loaded;

/* Returns false after the last case, which for a file of nothing but comments is at once.
 * `owner` gets the case, and nothing else. Fails with GN_BAD_INPUT or GN_OVER_LIMIT, and then
 * cannot go on. */
bool gn_load_next(void *owner, gn_loader *loader, gn_loaded *loaded);
