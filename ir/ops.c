#include "ir/ops.h"

#include <string.h>
#include <strings.h>

#include "ir/memory/vector.h"

#define USED(slot) (GN_SLOT_##slot != GN_SLOT_NONE)
#define ROW(id, name, number, result, a, b, c, properties) \
   [number] = {name,                                       \
               USED(a) + USED(b) + USED(c),                \
               properties,                                 \
               GN_SLOT_##result,                           \
               {GN_SLOT_##a, GN_SLOT_##b, GN_SLOT_##c}},

const gn_op_info gn_ops[GN_OP_COUNT] = {GN_OPS(ROW)};

static const struct {
   const char *name;
   gn_type type;
} types[GN_TYPE_COUNT] = {{"i32", {32, 1}}, {"bool", {1, 1}}};

/* Every name starts with a small letter, which makes the first test a quick way out. */
static bool is_named(const char *known, const char *name, size_t length)
{
   return length > 0 && known[0] == (name[0] | ('a' - 'A')) &&
          strncasecmp(known, name, length) == 0 && strlen(known) == length;
}

uint32_t gn_type_number(gn_type type)
{
   uint32_t number = 0;
   while (number < GN_TYPE_COUNT && !gn_same_type(types[number].type, type))
      number++;
   return number;
}

const char *gn_type_name(gn_type type)
{
   uint32_t number = gn_type_number(type);
   return number < GN_TYPE_COUNT ? types[number].name : NULL;
}

gn_type gn_type_named(const char *name, size_t length)
{
   for (size_t i = 0; i < GN_TYPE_COUNT; i++) {
      if (is_named(types[i].name, name, length))
         return types[i].type;
   }
   return GN_VOID;
}

gn_op gn_op_named(const char *name, size_t length)
{
   gn_op op = 0;
   while (op < GN_OP_COUNT && !is_named(gn_ops[op].name, name, length))
      op++;
   return op;
}

static uint64_t evaluate_unmasked(gn_op op, uint64_t a, uint64_t b, uint64_t c)
{
   int64_t signed_a = (int32_t)a, signed_b = (int32_t)b;
   unsigned shift = b % 32;
   switch (op) {
   case GN_OP_MOV: return a;
   case GN_OP_SELECT: return a ? b : c;
   case GN_OP_NOT: return ~a;
   case GN_OP_AND: return a & b;
   case GN_OP_OR: return a | b;
   case GN_OP_XOR: return a ^ b;
   case GN_OP_IADD: return a + b;
   case GN_OP_ISUB: return a - b;
   case GN_OP_IMUL: return a * b;
   case GN_OP_INEG: return -a;
   case GN_OP_IABS: return signed_a < 0 ? -a : a;
   case GN_OP_IMIN: return signed_a < signed_b ? a : b;
   case GN_OP_IMAX: return signed_a > signed_b ? a : b;
   case GN_OP_UMIN: return GN_MIN(a, b);
   case GN_OP_UMAX: return GN_MAX(a, b);
   case GN_OP_SHL: return a << shift;
   case GN_OP_ISHR: return (uint64_t)signed_a >> shift;
   case GN_OP_USHR: return a >> shift;
   case GN_OP_CLZ: return a ? (uint64_t)__builtin_clz((uint32_t)a) : 32;
   case GN_OP_IEQ: return a == b;
   case GN_OP_INE: return a != b;
   case GN_OP_ILT: return signed_a < signed_b;
   case GN_OP_ILE: return signed_a <= signed_b;
   case GN_OP_ULT: return a < b;
   case GN_OP_ULE: return a <= b;
   default: __builtin_trap();
   }
}

uint64_t gn_evaluate(gn_op op, unsigned bits, uint64_t a, uint64_t b, uint64_t c)
{
   return evaluate_unmasked(op, a, b, c) & UINT64_MAX >> (64 - bits);
}
