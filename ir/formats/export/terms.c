/* A term is written out only when it is used, so the last one of a chain takes the name of the
 * value that it computes.
 */
#include <string.h>

#include "ir/formats/export/scalars.h"
#include "ir/formats/text/syntax.h"

enum {
   DOUBLE_BITS = 64,
   MAX_DIGITS = 20,
};

/* These run several times for each instruction, and are far quicker than printf. */

static char *put_number(char *at, uint64_t number)
{
   char digits[MAX_DIGITS];
   unsigned count = 0;
   do
      digits[count++] = (char)('0' + number % 10);
   while (number /= 10);
   while (count > 0)
      *at++ = digits[--count];
   return at;
}

static char *put_text(char *at, const char *text)
{
   while (*text)
      *at++ = *text++;
   return at;
}

static gn_term numbered(const gn_scalars *writer, unsigned bits, const char *prefix,
                        uint64_t number, const char *suffix)
{
   char *text = gn_alloc_unset(writer->terms, GN_KIND_STRING,
                               strlen(prefix) + MAX_DIGITS + strlen(suffix) + 1);
   *put_text(put_number(put_text(text, prefix), number), suffix) = '\0';
   return (gn_term){text, bits, false};
}

/* An indented line. The list ends with NULL. */
static void write_line(const gn_scalars *writer, const char *const *parts)
{
   for (unsigned i = 0; i < writer->indent; i++)
      putc_unlocked(' ', writer->out);
   for (; *parts; parts++) {
      for (const char *c = *parts; *c; c++)
         putc_unlocked(*c, writer->out);
   }
   putc_unlocked('\n', writer->out);
}

gn_term gn_term_of(const gn_scalars *writer, unsigned bits, const char *format, ...)
{
   va_list arguments;
   va_start(arguments, format);
   size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
   va_end(arguments);

   char *text = gn_alloc_unset(writer->terms, GN_KIND_STRING, size);
   va_start(arguments, format);
   vsnprintf(text, size, format, arguments);
   va_end(arguments);
   return (gn_term){text, bits, false};
}

void gn_forget_terms(gn_scalars *writer)
{
   gn_free(writer->terms);
   writer->terms = gn_context_create(writer->scratch);
}

gn_term gn_literal(const gn_scalars *writer, unsigned bits, uint64_t value)
{
   return numbered(writer, bits, "", value, writer->language->literal_suffix);
}

gn_term gn_lane_term(const gn_scalars *writer, const gn_instr *value, unsigned lane)
{
   unsigned bits = value->type.bits;
   if (!writer->language->is_c && (value->op == GN_OP_CONST || value->op == GN_OP_UNDEF))
      return gn_literal(writer, bits, value->op == GN_OP_CONST ? gn_const_lane(value, lane) : 0);
   return numbered(writer, bits, writer->language->sigil, writer->numbers[value->index],
                   value->type.lanes > 1 ? (char[]){GN_LANE_LETTERS[lane], '\0'} : "");
}

static void write_definition(const gn_scalars *writer, gn_term name, gn_term compound)
{
   write_line(writer, (const char *[]){name.text, " = ", compound.text,
                                       writer->language->terminator, NULL});
}

gn_term gn_settled(gn_scalars *writer, gn_term term)
{
   if (!term.compound)
      return term;
   if (writer->language->is_c) {
      char *text = gn_alloc_unset(writer->terms, GN_KIND_STRING, strlen(term.text) + sizeof("()"));
      *put_text(put_text(put_text(text, "("), term.text), ")") = '\0';
      return (gn_term){text, term.bits, false};
   }
   gn_term name = numbered(writer, term.bits, "%t", writer->name_count++, "");
   write_definition(writer, name, term);
   return name;
}

static uint64_t number_for(const gn_scalars *writer, char letter, unsigned bits,
                           unsigned source_bits)
{
   switch (letter) {
   case 'b': return bits;
   case 'm': return gn_lane_mask(bits);
   case 'c': return GN_MAX(bits, 32);
   case 's': return source_bits;
   case 'n': return source_bits - 1;
   default: return writer->name_count;
   }
}

gn_term gn_fill(gn_scalars *writer, const char *template, unsigned bits, const gn_term *operands,
                unsigned count)
{
   gn_term settled[GN_MAX_ARITY] = {{0}};
   for (unsigned i = 0; i < count; i++)
      settled[i] = gn_settled(writer, operands[i]);
   size_t room = 1;
   for (const char *at = template; *at; at++)
      room += *at != '$' ? 1 : *++at <= '9' ? strlen(settled[*at - '0'].text) : MAX_DIGITS;

   char *line = gn_alloc_unset(writer->terms, GN_KIND_STRING, room), *end = line;
   bool takes_number = false;
   for (const char *at = template; *at; at++) {
      if (*at == '\n') {
         *end = '\0';
         write_line(writer, (const char *[]){end = line, NULL});
      } else if (*at != '$') {
         *end++ = *at;
      } else if (*++at <= '9') {
         end = put_text(end, settled[*at - '0'].text);
      } else {
         end = put_number(end, number_for(writer, *at, bits, operands[count - 1].bits));
         takes_number |= *at == 't';
      }
   }
   writer->name_count += takes_number;
   *end = '\0';
   return (gn_term){line, bits, true};
}

void gn_write_statement(gn_scalars *writer, const char *template, const gn_term *operands,
                        unsigned count)
{
   const char *text = gn_fill(writer, template, operands[count - 1].bits, operands, count).text;
   write_line(writer, (const char *[]){text, writer->language->terminator, NULL});
}

void gn_write_assignment(gn_scalars *writer, gn_term name, gn_term value)
{
   if (!value.compound)
      value = gn_fill(writer, writer->language->operations[GN_OP_MOV], value.bits, &value, 1);
   write_definition(writer, name, value);
}

static gn_term operate_on_floats(gn_scalars *writer, gn_op op, unsigned bits,
                                 const gn_term *operands)
{
   const gn_language *language = writer->language;
   gn_term decoded[GN_MAX_ARITY];
   for (unsigned i = 0; i < gn_ops[op].arity; i++)
      decoded[i] = gn_op_is(op, GN_READS_FLOAT)
                      ? gn_fill(writer, language->decode, DOUBLE_BITS, &operands[i], 1)
                      : operands[i];

   bool makes_float = gn_op_is(op, GN_MAKES_FLOAT);
   gn_term result = op == GN_OP_F2F
                       ? decoded[0]
                       : gn_fill(writer, language->operations[op], makes_float ? DOUBLE_BITS : bits,
                                 decoded, gn_ops[op].arity);
   return makes_float ? gn_fill(writer, language->encode, bits, &result, 1) : result;
}

gn_term gn_operate(gn_scalars *writer, gn_op op, unsigned bits, const gn_term *operands)
{
   const gn_language *language = writer->language;
   bool resizes = op == GN_OP_ZEXT || op == GN_OP_SEXT;
   if (op == GN_OP_MOV || (resizes && bits == operands[0].bits))
      return operands[0];

   gn_term result;
   if (op == GN_OP_FNEG || op == GN_OP_FABS) {
      uint64_t magnitude = gn_lane_mask(bits - 1);
      gn_term mask = gn_literal(writer, bits, op == GN_OP_FABS ? magnitude : magnitude + 1);
      result = gn_fill(writer, language->operations[op == GN_OP_FABS ? GN_OP_AND : GN_OP_XOR], bits,
                       (gn_term[]){operands[0], mask}, 2);
   } else if (gn_op_is(op, GN_READS_FLOAT | GN_MAKES_FLOAT)) {
      result = operate_on_floats(writer, op, bits, operands);
   } else if (op == GN_OP_NOT && bits == 1) {
      result = gn_fill(writer, language->negate, bits, operands, 1);
   } else if (op == GN_OP_SEXT && operands[0].bits == 1) {
      result = gn_fill(writer, language->operations[GN_OP_ZEXT], bits, operands, 1);
      result = gn_fill(writer, language->operations[GN_OP_INEG], bits, &result, 1);
   } else {
      result = gn_fill(
         writer, resizes && bits < operands[0].bits ? language->truncate : language->operations[op],
         bits, operands, gn_ops[op].arity);
   }
   bool may_overflow = (bits == 8 || bits == 16) && !gn_op_is(op, GN_MAKES_FLOAT);
   return language->wrap && may_overflow ? gn_fill(writer, language->wrap, bits, &result, 1)
                                         : result;
}
