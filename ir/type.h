/* A value is one to four lanes of bits. Operations say whether those are integers or floats. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GN_MAX_LANES 4

typedef struct {
   uint8_t bits, lanes; /* both 0 for an instruction with no result */
} gn_type;

#define GN_VOID ((gn_type){0, 0})
#define GN_BOOL ((gn_type){1, 1})
#define GN_WORD ((gn_type){32, 1})

/* A set of widths is their sum. */
typedef enum {
   GN_WIDTHS_NONE = 0,
   GN_WIDTHS_FLOAT = 16 | 32,
   GN_WIDTHS_NARROW = 8 | 16 | 32,
   GN_WIDTHS_INT = 8 | 16 | 32 | 64,
   GN_WIDTHS_ALL = 1 | 8 | 16 | 32 | 64,
} gn_widths;

/* A value's lanes, each zero-extended, so true is 1. Those beyond its type are 0. */
typedef struct {
   uint64_t lanes[GN_MAX_LANES];
} gn_lanes;

static inline bool gn_same_type(gn_type a, gn_type b)
{
   return a.bits == b.bits && a.lanes == b.lanes;
}

static inline bool gn_type_is_in(gn_type type, gn_widths widths)
{
   return (type.bits & widths) && !(type.bits & (type.bits - 1)) && type.lanes - 1u < GN_MAX_LANES;
}

static inline uint64_t gn_lane_mask(unsigned bits)
{
   return UINT64_MAX >> (64 - bits);
}

#define GN_TYPE_COUNT (5 * GN_MAX_LANES)

/* The numbers are stored in corpora. i32 is 0 and bool is 1. */
uint32_t gn_type_number(gn_type type);
gn_type gn_type_numbered(uint32_t number);

/* Such as "bool", "i8" or "i32x4"; NULL for anything that is not the type of a value. */
const char *gn_type_name(gn_type type);
/* Also takes "f16" for "i16", and so on. GN_VOID if there is no such type. */
gn_type gn_type_named(const char *name, size_t length);
