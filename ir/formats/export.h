/* Writes programs for other tools. See docs/ir.md for what they mean, docs/exports.md for the
 * formats. */
#pragma once

#include <stdio.h>

#include "ir/expand.h"

/* The memory behind one of an exported function's pointers. */
typedef struct {
   char name[sizeof("uniforms")];
   const uint32_t *before, *after;
   uint32_t count; /* of words */
} gn_area;

/* One call of an exported program: the buffers, then the uniforms and the mailbox if it has any. */
typedef struct {
   gn_area areas[GN_MAX_BUFFERS + 2];
   uint32_t area_count;
   uint32_t input; /* a number to tell it by */
   uint64_t fuel_used;
} gn_run;

typedef GN_VECTOR(gn_run) gn_runs;

typedef struct gn_harness gn_harness;

typedef struct {
   const char *name;
   const char *summary;
   const char *extension; /* without the dot */
   const char *preamble;  /* once in a file */
   /* Optional: once in a file, ahead of the first program with floats, `clz` or more functions. */
   const char *support;
   const gn_harness *harness;    /* NULL if a file cannot be a whole program */
   bool one_thread, one_program; /* it cannot express more */
   gn_native_test *is_native;    /* NULL if it can write every operation */
   /* `symbol` is an identifier that is safe in every format, and unique in the file. */
   void (*write)(FILE *out, const gn_shader *shader, const char *symbol, gn_context *scratch);
} gn_export_format;

extern const gn_export_format gn_export_c, gn_export_dot, gn_export_llvm, gn_export_spirv;

/* In SPIR-V for Vulkan. Buffer N has binding N, and the mailbox the one after the last. */
#define GN_UNIFORMS_BINDING (GN_MAX_BUFFERS + 1)

/* Then its SPIR-V is for Vulkan, and otherwise a kernel. */
bool gn_is_all_structured(const gn_shader *shader);

extern const gn_export_format *const gn_export_formats[];
extern const uint32_t gn_export_format_count;

/* NULL if there is no such format. */
const gn_export_format *gn_export_format_named(const char *name);

/* One output file, which may hold many programs. */
typedef struct gn_exporter gn_exporter;

/* Writes the preamble. `out` stays the caller's, who also checks it for errors. */
gn_exporter *gn_exporter_create(void *owner, const gn_export_format *format, FILE *out);

/* Appends a valid shader. Its function bears the shader's name, changed only if that is not a safe
 * identifier or is taken by an earlier program. Returns the name used, which the exporter owns.
 * Fails with GN_OVER_LIMIT, having written nothing, if the format cannot express the program. */
const char *gn_export(gn_exporter *exporter, const gn_shader *shader, gn_context *scratch);

/* These two need a format with a harness. The first appends runs of a program that was exported.
 * The second ends the file with a `main` that makes all runs, prints their results, and returns 1
 * if any is wrong. */
void gn_export_runs(gn_exporter *exporter, const char *symbol, const gn_runs *runs);
void gn_export_main(gn_exporter *exporter);

/* For the formats: whether any value will do for the instruction. It is an `undef`, or it reads
 * uniforms or data where there are none. */
bool gn_is_undefined(const gn_shader *shader, const gn_instr *instr);

/* For the formats. By index: values count up in order, so equal programs are written alike. */
const uint32_t *gn_number_values(void *owner, const gn_function *function);
