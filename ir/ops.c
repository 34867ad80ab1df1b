#include "ir/ops.h"

#include <string.h>

#define USED(slot) (GN_SLOT_##slot != GN_SLOT_NONE)
#define ROW(id, name, number, result, a, b, c, widths, space, properties)  \
   [number] = {name,                                                       \
               properties,                                                 \
               (properties)&GN_VARIADIC ? 0 : USED(a) + USED(b) + USED(c), \
               GN_SLOT_##result,                                           \
               {GN_SLOT_##a, GN_SLOT_##b, GN_SLOT_##c},                    \
               GN_WIDTHS_##widths,                                         \
               GN_SPACE_##space},

const gn_op_info gn_ops[GN_OP_COUNT] = {GN_OPS(ROW)};

/* Padded with zeros, to be compared whole. Few share their second letter. */
typedef char spelling[16];
#define SPELLING(id, name, number, ...) [number] = name,
static const spelling spellings[GN_OP_COUNT] = {GN_OPS(SPELLING)};

gn_op gn_op_named(const char *name, size_t length)
{
   spelling wanted = "";
   if (length >= sizeof(wanted))
      return GN_OP_COUNT;
   for (size_t i = 0; i < length; i++)
      wanted[i] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i]);
   gn_op op = 0;
   while (op < GN_OP_COUNT &&
          (spellings[op][1] != wanted[1] || memcmp(spellings[op], wanted, sizeof(wanted)) != 0))
      op++;
   return op;
}

bool gn_op_can_combine(gn_op op)
{
   switch (op) {
   case GN_OP_MOV:
   case GN_OP_IADD:
   case GN_OP_AND:
   case GN_OP_OR:
   case GN_OP_XOR:
   case GN_OP_IMIN:
   case GN_OP_IMAX:
   case GN_OP_UMIN:
   case GN_OP_UMAX: return true;
   default: return false;
   }
}
