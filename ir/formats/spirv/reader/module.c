/* Words, ids, decorations and failures. */
#include <stdio.h>
#include <string.h>

#include "ir/formats/spirv/reader/reader.h"

enum {
   LONGEST_STRING = 80, /* any more is cut off */
   KEY_BITS = 16,       /* for a decoration, and for a member */
};

static const struct {
   const char *family, *name;
   uint32_t number;
} names[] = {
#include "ir/spirv_names.inc"
};

static const char *name_of(const char *family, uint32_t number)
{
   for (size_t i = 0; i < GN_COUNT_OF(names); i++) {
      if (names[i].number == number && strcmp(names[i].family, family) == 0)
         return names[i].name;
   }
   return NULL;
}

__attribute__((noreturn, format(printf, 3, 0))) static void
fail(const reader *r, gn_failure failure, const char *format, va_list arguments)
{
   gn_error cause;
   const char *name = name_of("SpvOp", r->opcode);

   vsnprintf(cause.message, sizeof(cause.message), format, arguments);
   gn_fail(r->scratch, failure, "word %u: %s%s%s%s", r->at, name ? "Op" : "", name ? name : "",
           name ? ": " : "", cause.message);
}

void spv_malformed(const reader *r, const char *format, ...)
{
   va_list arguments;
   va_start(arguments, format);
   fail(r, GN_BAD_INPUT, format, arguments);
}

void spv_refuse(const reader *r, const char *format, ...)
{
   va_list arguments;
   va_start(arguments, format);
   fail(r, GN_OVER_LIMIT, format, arguments);
}

void spv_unsupported(const reader *r, const char *family, uint32_t number)
{
   const char *name = name_of(family, number);
   const char *shown = family + (strncmp(family, "Spv", 3) == 0 ? 3 : 0);

   if (name)
      gn_fail(r->scratch, GN_OVER_LIMIT, "word %u: %s%s is not supported", r->at, shown, name);
   gn_fail(r->scratch, GN_OVER_LIMIT, "word %u: %s number %u is unknown", r->at, shown, number);
}

void spv_spend(reader *r, uint64_t steps)
{
   if (steps > r->steps_left)
      spv_refuse(r, "with its calls inlined and its composites taken apart, the module is over "
                    "the limit for one of its size");
   r->steps_left -= steps;
}

void spv_fetch(reader *r, uint32_t at)
{
   if (at == r->word_count)
      spv_malformed(r, "the module ends within a function");
   r->at = at;
   r->operands = &r->words[at];
   r->opcode = r->words[at] & SpvOpCodeMask;
   r->length = r->words[at] >> SpvWordCountShift;
   if (r->length == 0 || r->length > r->word_count - at)
      spv_malformed(r, "it claims %u words, and %u are left", r->length, r->word_count - at);
   spv_spend(r, 1 + r->length / 8);
}

uint32_t spv_word(const reader *r, uint32_t position)
{
   if (position >= r->length)
      spv_malformed(r, "it has too few operands");
   return r->operands[position];
}

const char *spv_string(reader *r, uint32_t position)
{
   char text[LONGEST_STRING];
   size_t length = 0;

   while (length < sizeof(text) &&
          (text[length] = (char)(spv_word(r, position + length / 4) >> length % 4 * 8)))
      length++;
   return gn_copy_string(r->scratch, GN_KIND_DATA, text, length);
}

definition *spv_entry(reader *r, uint32_t id)
{
   uint32_t *number = gn_map_slot(r->ids, id);

   if (*number == GN_NONE) {
      *number = r->definitions.count;
      gn_push(r->scratch, &r->definitions, gn_new(r->scratch, definition));
   }
   return r->definitions.items[*number];
}

definition *spv_operand(reader *r, uint32_t position, id_kind kind)
{
   static const char *const kinds[] = {
      [ID_UNDEFINED] = "not defined",  [ID_TYPE] = "a type",         [ID_VALUE] = "a value",
      [ID_POINTER] = "a pointer",      [ID_FUNCTION] = "a function", [ID_LABEL] = "a label",
      [ID_SET] = "an instruction set",
   };
   uint32_t id = spv_word(r, position);
   definition *entry = spv_entry(r, id);

   if (entry->kind == ID_POINTER && kind == ID_VALUE)
      spv_refuse(r, "the pointer %%%u is used as a value, which is not supported", id);
   if (entry->kind != kind)
      spv_malformed(r, "%%%u is %s, and must be %s", id, kinds[entry->kind], kinds[kind]);
   return entry;
}

definition *spv_define(reader *r, uint32_t position, id_kind kind)
{
   definition *entry = spv_entry(r, spv_word(r, position));

   if (entry->kind != ID_UNDEFINED && (entry->at != r->at || entry->kind != kind))
      spv_malformed(r, "%%%u is already defined, at word %u", spv_word(r, position), entry->at);
   entry->kind = kind;
   entry->at = r->at;
   return entry;
}

static uint64_t key_of(uint32_t id, uint32_t index, uint32_t decoration)
{
   return gn_pair_key(id, (index + 1) << KEY_BITS | decoration);
}

void spv_read_decoration(reader *r)
{
   uint32_t position = r->opcode == SpvOpMemberDecorate ? 3 : 2;
   uint32_t index = position == 3 ? spv_word(r, 2) : GN_NONE, decoration = spv_word(r, position);

   if (decoration >> KEY_BITS == 0 && (index + 1) >> KEY_BITS == 0)
      *gn_map_slot(r->decorations, key_of(spv_word(r, 1), index, decoration)) =
         position + 1 < r->length ? spv_word(r, position + 1) : 0;
}

uint32_t spv_decoration(const reader *r, uint32_t id, uint32_t index, SpvDecoration decoration)
{
   return gn_map_get(r->decorations, key_of(id, index, decoration));
}
