/* Midgard code taken apart, for the checker, the simulator and the disassembler. */
#pragma once

#include "backend/isa.h"
#include "backend/program.h"
#include "ir/memory/vector.h"

/* The contents of a register. */
typedef union {
   uint8_t bytes[GN_QUADWORD];
   uint32_t words[GN_LANES];
   uint64_t halves[2];
} gn_quad;

typedef struct {
   uint8_t reg, modifier, expand, swizzle;
} gn_alu_source;

/* An instruction of a scalar unit is given as the 32-bit vector instruction that does the same. */
typedef struct {
   uint8_t unit, op, mode, shrink, outmod, mask, dest;
   bool has_inline; /* in place of the second source */
   uint16_t inline_value;
   gn_alu_source sources[2];
   /* Whole 32-bit integer lanes in and out, and each from the same lane of its swizzled sources. */
   bool plain;
} gn_alu;

/* A lane of an argument of the load/store unit. */
typedef struct {
   uint8_t argument, lane;
} gn_argument_lane;

/* A load/store word. An address with no base or no index has GN_ARGUMENT_ZERO in its place.
 * A move reads `base.argument`; the rest of its address, and all of a trap's, means nothing. */
typedef struct {
   uint8_t slot; /* which of the bundle's two words it is */
   uint8_t op, reg, mask, swizzle;
   gn_argument_lane base, index;
   gn_argument_lane value, comparand; /* of an atomic */
   bool base_64;
   uint8_t index_type, index_shift;
   uint8_t buffer; /* of a uniform buffer load */
   int32_t offset;
} gn_access;

typedef struct {
   uint8_t unit;
   uint8_t condition; /* GN_BRANCH_NEVER if the bundle has no branch */
   uint8_t dest_tag;
   bool is_jump;     /* the compact form that has no condition */
   int32_t quadword; /* where it leads */
   uint32_t target;  /* the bundle there; the count of bundles at the end; otherwise GN_NONE */
} gn_branch;

typedef struct {
   const char *rule, *cause;
} gn_flaw;

typedef struct {
   /* Why the bytes are no bundle of a compute shader, or NULL. With a flaw, only the position,
    * the size and the tags mean anything. */
   const gn_flaw *flaw;
   uint32_t quadword;
   uint8_t quadwords, tag, next_tag;
   uint8_t alu_count, access_count; /* empty load/store words are left out */
   bool has_constants;
   const gn_alu *alus; /* in the order of their units */
   const gn_access *accesses;
   gn_branch branch;
   gn_quad constants;
} gn_bundle;

typedef struct {
   const gn_program *program;
   gn_bundle *bundles;
   uint32_t bundle_count;
   uint32_t quadwords; /* of the bundles, so without the zeros that follow them */
} gn_code;

/* Decodes any bytes at all. The result owns its parts, and borrows `program`. */
gn_code *gn_decode(void *owner, const gn_program *program);

/* The threads in a workgroup. Any number above GN_MAX_CORE_THREADS only means too many. */
static inline uint32_t gn_workgroup_threads(const gn_program *program)
{
   uint32_t threads = 1;
   for (unsigned axis = 0; axis < 3; axis++)
      threads *= GN_MIN(program->local_size[axis], GN_MAX_CORE_THREADS + 1U);
   return threads;
}
