/* Some lanes of a value: what an operand reads, apart from any instruction. */
#pragma once

#include <string.h>

#include "ir/ir.h"

typedef struct {
   gn_instr *value;
   uint8_t swizzle[GN_MAX_LANES];
} gn_source;

static inline gn_source gn_whole(gn_instr *value)
{
   return (gn_source){value, {0, 1, 2, 3}};
}

static inline gn_source gn_source_of(const gn_use *use)
{
   gn_source source = {.value = use->value};
   memcpy(source.swizzle, use->swizzle, GN_MAX_LANES);
   return source;
}

static inline void gn_set_source(gn_use *use, gn_source source)
{
   gn_use_set(use, source.value);
   memcpy(use->swizzle, source.swizzle, GN_MAX_LANES);
}

/* What the first `lanes` lanes of a source take from an operand of its instruction, which must work
 * lane by lane. */
static inline gn_source gn_source_operand(gn_source source, uint32_t position, unsigned lanes)
{
   const gn_use *use = &source.value->operands[position];
   gn_source operand = gn_whole(use->value);
   for (unsigned lane = 0; lane < lanes; lane++)
      operand.swizzle[lane] = use->swizzle[source.swizzle[lane]];
   return operand;
}

static inline bool gn_same_source(gn_source a, gn_source b, unsigned lanes)
{
   if (a.value != b.value)
      return false;
   for (unsigned lane = 0; lane < lanes; lane++) {
      if (a.swizzle[lane] != b.swizzle[lane])
         return false;
   }
   return true;
}

static inline bool gn_is_whole(gn_source source, unsigned lanes)
{
   return lanes == source.value->type.lanes &&
          gn_same_source(source, gn_whole(source.value), lanes);
}
