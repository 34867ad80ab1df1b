#include "ir/ops.h"

#include <string.h>
#include <strings.h>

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

/* Every name starts with a small letter, which makes the first test a quick way out. */
static bool is_named(const char *known, const char *name, size_t length)
{
   return length > 0 && known[0] == (name[0] | ('a' - 'A')) &&
          strncasecmp(known, name, length) == 0 && strlen(known) == length;
}

gn_op gn_op_named(const char *name, size_t length)
{
   gn_op op = 0;
   while (op < GN_OP_COUNT && !is_named(gn_ops[op].name, name, length))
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
