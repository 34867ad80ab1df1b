#include "ir/formats/listing.h"

#include <inttypes.h>

const uint32_t *gn_number_values(void *owner, const gn_function *function)
{
   uint32_t *numbers = gn_array_unset(owner, uint32_t, function->index_count), count = 0;
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block)
         numbers[instr->index] = gn_has_result(instr) ? count++ : GN_NONE;
   }
   return numbers;
}

void gn_list_value(const gn_listing *listing, const gn_instr *value)
{
   if (listing->inlines_constants && value->op == GN_OP_CONST)
      fprintf(listing->out, "%" PRIu64, gn_const_value(value));
   else if (listing->inlines_constants && value->op == GN_OP_UNDEF)
      fputc('0', listing->out);
   else
      fprintf(listing->out, "%s%u", listing->sigil, listing->numbers[value->index]);
}

static unsigned bits_of(const gn_instr *instr)
{
   return (gn_has_result(instr) ? instr : gn_operand(instr, 0))->type.bits;
}

void gn_list(const gn_listing *listing, const char *text, const gn_instr *instr)
{
   FILE *out = listing->out;
   for (const char *at = text; *at; at++) {
      if (*at != '$') {
         putc_unlocked(*at, out);
         continue;
      }
      switch (*++at) {
      case 'r': gn_list_value(listing, instr); break;
      case 'i': fprintf(out, "%u", instr->immediate); break;
      case 'k': fprintf(out, "%" PRIu64, gn_const_value(instr)); break;
      case 'b': fprintf(out, "%u", bits_of(instr)); break;
      case 'm': fprintf(out, "%" PRIu64, UINT64_MAX >> (64 - bits_of(instr))); break;
      default: gn_list_value(listing, gn_operand(instr, *at - '0')); break;
      }
   }
}
