/* Instructions, types and constants as words. */
#include <string.h>
#include <xxhash.h>

#include "ir/evaluate.h"
#include "ir/formats/export/spirv/writer.h"

void gn_spirv_limit(const spirv_writer *w, uint64_t count, uint32_t limit, const char *what)
{
   if (count > limit)
      gn_fail(w->scratch, GN_OVER_LIMIT, "the format 'spirv' can express at most %u %s", limit,
              what);
}

uint32_t gn_spirv_ids(spirv_writer *w, uint32_t count)
{
   gn_spirv_limit(w, (uint64_t)w->id_count + count, MAX_SPIRV_IDS, "ids");
   w->id_count += count;
   return w->id_count - count + 1;
}

static void push_all(spirv_writer *w, gn_indices *section, const uint32_t *words, size_t count)
{
   for (size_t i = 0; i < count; i++)
      gn_push(w->scratch, section, words[i]);
}

void gn_spirv_append(spirv_writer *w, gn_indices *section, SpvOp op, const uint32_t *words,
                     size_t count)
{
   gn_spirv_limit(w, count + 1, UINT16_MAX, "words in an instruction");
   gn_push(w->scratch, section, (uint32_t)(count + 1) << SpvWordCountShift | op);
   push_all(w, section, words, count);
}

uint32_t gn_spirv_define(spirv_writer *w, gn_indices *section, SpvOp op, const uint32_t *words,
                         size_t count)
{
   uint32_t id = gn_spirv_ids(w, 1), start = section->count, has_type = words[0] != 0;
   gn_spirv_append(w, section, op, words, has_type);
   gn_push(w->scratch, section, id);
   push_all(w, section, words + 1, count - 1);
   section->items[start] += (uint32_t)count << SpvWordCountShift;
   return id;
}

/* The id of the declaration at `start` if it is this one, or else 0. */
static uint32_t id_if_same(const uint32_t *start, SpvOp op, const uint32_t *words, size_t count)
{
   size_t id = 1 + (words[0] != 0);
   bool same = start[0] == ((id + count) << SpvWordCountShift | op) &&
               (!words[0] || start[1] == words[0]) &&
               memcmp(&start[id + 1], &words[1], (count - 1) * sizeof(uint32_t)) == 0;
   return same ? start[id] : 0;
}

uint32_t gn_spirv_declare(spirv_writer *w, SpvOp op, const uint32_t *words, size_t count)
{
   for (uint64_t key = XXH64(words, count * sizeof(uint32_t), op);; key++) {
      uint32_t *start = gn_map_slot(w->declared, key);
      if (*start == GN_NONE) {
         *start = w->declarations.count;
         return gn_spirv_define(w, &w->declarations, op, words, count);
      }
      uint32_t id = id_if_same(&w->declarations.items[*start], op, words, count);
      if (id)
         return id;
   }
}

/* ---- Types ---- */

static uint32_t vector_type(spirv_writer *w, uint32_t scalar, unsigned lanes)
{
   return lanes > 1 ? gn_spirv_declare(w, SpvOpTypeVector, WORDS(0, scalar, lanes)) : scalar;
}

uint32_t gn_spirv_type(spirv_writer *w, gn_type type)
{
   w->integer_widths |= type.bits;
   uint32_t scalar = type.bits > 1
                        ? gn_spirv_declare(w, SpvOpTypeInt, WORDS(0, type.bits, false))
                        : gn_spirv_declare(w, type.bits ? SpvOpTypeBool : SpvOpTypeVoid, WORDS(0));
   return vector_type(w, scalar, type.lanes);
}

uint32_t gn_spirv_signed_type(spirv_writer *w, gn_type type)
{
   w->integer_widths |= type.bits;
   return vector_type(w, gn_spirv_declare(w, SpvOpTypeInt, WORDS(0, type.bits, true)), type.lanes);
}

uint32_t gn_spirv_float_type(spirv_writer *w, gn_type type)
{
   w->float_widths |= type.bits;
   return vector_type(w, gn_spirv_declare(w, SpvOpTypeFloat, WORDS(0, type.bits)), type.lanes);
}

uint32_t gn_spirv_pointer_type(spirv_writer *w, SpvStorageClass storage, uint32_t type)
{
   return gn_spirv_declare(w, SpvOpTypePointer, WORDS(0, storage, type));
}

/* ---- Constants ---- */

typedef uint32_t type_maker(spirv_writer *w, gn_type type);

static uint32_t constant_of(spirv_writer *w, type_maker *make, gn_type type, const gn_lanes *value)
{
   uint32_t scalar = make(w, (gn_type){type.bits, 1}), parts[1 + GN_MAX_LANES] = {make(w, type)};
   for (unsigned lane = 0; lane < type.lanes; lane++) {
      uint64_t bits = value->lanes[lane];
      uint32_t words[] = {scalar, (uint32_t)bits, (uint32_t)(bits >> 32)};
      SpvOp op = type.bits > 1 ? SpvOpConstant : bits ? SpvOpConstantTrue : SpvOpConstantFalse;
      parts[1 + lane] = gn_spirv_declare(w, op, words, 1 + (type.bits > 1) + (type.bits > 32));
   }
   return type.lanes > 1 ? gn_spirv_declare(w, SpvOpConstantComposite, parts, 1 + type.lanes)
                         : parts[1];
}

uint32_t gn_spirv_constant(spirv_writer *w, gn_type type, const gn_lanes *value)
{
   return constant_of(w, gn_spirv_type, type, value);
}

uint32_t gn_spirv_splat(spirv_writer *w, gn_type type, uint64_t value)
{
   return gn_spirv_constant(w, type, &(gn_lanes){{value, value, value, value}});
}

uint32_t gn_spirv_float(spirv_writer *w, gn_type type, double value)
{
   uint64_t bits = gn_float_encode(type.bits, value);
   return constant_of(w, gn_spirv_float_type, type, &(gn_lanes){{bits, bits, bits, bits}});
}

uint32_t gn_spirv_word(spirv_writer *w, uint32_t value)
{
   return gn_spirv_splat(w, GN_WORD, value);
}
