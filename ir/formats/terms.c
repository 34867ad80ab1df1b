/* A term is written out only when it is used, so the last one of a chain takes the name of the
 * value that it computes.
 */
#include <string.h>

#include "ir/formats/scalars.h"
#include "ir/formats/syntax.h"

enum {
   DOUBLE_BITS = 64
};

typedef GN_VECTOR(char) characters;

static void append(const gn_scalars *writer, characters *line, const char *text)
{
   for (; *text; text++)
      gn_push(writer->terms, line, *text);
}

/* This runs several times for each instruction, and is far quicker than printf. */
static void append_number(const gn_scalars *writer, characters *line, uint64_t number)
{
   uint64_t power = 1;
   while (number / power >= 10)
      power *= 10;
   for (; power > 0; power /= 10)
      gn_push(writer->terms, line, (char)('0' + number / power % 10));
}

static gn_term numbered(const gn_scalars *writer, unsigned bits, const char *prefix,
                        uint64_t number, const char *suffix)
{
   characters text = {0};
   append(writer, &text, prefix);
   append_number(writer, &text, number);
   append(writer, &text, suffix);
   gn_push(writer->terms, &text, '\0');
   return (gn_term){text.items, bits, false};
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
   fprintf(writer->out, "%*s%s = %s%s\n", writer->indent, "", name.text, compound.text,
           writer->language->terminator);
}

gn_term gn_settled(gn_scalars *writer, gn_term term)
{
   if (!term.compound)
      return term;
   if (writer->language->is_c)
      return gn_term_of(writer, term.bits, "(%s)", term.text);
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

   characters line = {0};
   for (const char *at = template; *at; at++) {
      if (*at == '\n') {
         fprintf(writer->out, "%*s%.*s\n", writer->indent, "", line.count, line.items);
         line.count = 0;
      } else if (*at != '$') {
         gn_push(writer->terms, &line, *at);
      } else if (*++at <= '9') {
         append(writer, &line, settled[*at - '0'].text);
      } else {
         append_number(writer, &line, number_for(writer, *at, bits, operands[count - 1].bits));
      }
   }
   writer->name_count += strstr(template, "$t") != NULL;
   gn_push(writer->terms, &line, '\0');
   return (gn_term){line.items, bits, true};
}

void gn_write_statement(gn_scalars *writer, const char *template, const gn_term *operands,
                        unsigned count)
{
   const char *text = gn_fill(writer, template, operands[count - 1].bits, operands, count).text;
   fprintf(writer->out, "%*s%s%s\n", writer->indent, "", text, writer->language->terminator);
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
