/* Loads, stores and atomics. Buffers, uniforms and data are reached by whole words, so a module
 * needs no capability for narrow storage.
 */
#include <string.h>
#include <xxhash.h>

#include "ir/formats/export/spirv/writer.h"

enum {
   WORD_BITS = 32
};

static uint32_t on_words(spirv_writer *w, SpvOp op, uint32_t a, uint32_t b)
{
   return VALUE(w, op, gn_spirv_type(w, GN_WORD), a, b);
}

static uint32_t with_word(spirv_writer *w, SpvOp op, uint32_t a, uint32_t b)
{
   bool changes = b != (op == SpvOpIMul);
   return changes ? on_words(w, op, a, gn_spirv_word(w, b)) : a;
}

/* The word at `index` of what the instruction reads or writes. */
static uint32_t word_pointer(spirv_writer *w, const gn_instr *instr, uint32_t index)
{
   bool is_steady = gn_op_is(instr->op, GN_STEADY), is_data = instr->op == GN_OP_LOAD_DATA;
   SpvStorageClass storage =
      w->is_kernel ? (is_steady ? SpvStorageClassUniformConstant : SpvStorageClassCrossWorkgroup)
                   : (is_data ? SpvStorageClassPrivate : SpvStorageClassUniform);
   uint32_t type = gn_spirv_pointer_type(w, storage, gn_spirv_type(w, GN_WORD));
   if (is_data)
      return VALUE(w, SpvOpAccessChain, type, w->data, index);

   uint32_t buffer = instr->op == GN_OP_PRINT ? w->shader->info->buffer_count : instr->immediate;
   uint32_t base = is_steady ? w->uniforms : w->buffers[buffer];
   if (w->is_kernel)
      return VALUE(w, SpvOpInBoundsPtrAccessChain, type, base, index);
   if (!is_steady)
      return VALUE(w, SpvOpAccessChain, type, base, gn_spirv_word(w, 0), index);
   return VALUE(w, SpvOpAccessChain, type, base, gn_spirv_word(w, 0),
                with_word(w, SpvOpShiftRightLogical, index, 2),
                with_word(w, SpvOpBitwiseAnd, index, 3));
}

static uint32_t load_word(spirv_writer *w, uint32_t pointer)
{
   return VALUE(w, SpvOpLoad, gn_spirv_type(w, GN_WORD), pointer);
}

static uint32_t atomic(spirv_writer *w, gn_op combiner, SpvScope scope, uint32_t pointer,
                       uint32_t value)
{
   static const SpvOp ops[GN_OP_COUNT] = {
      [GN_OP_MOV] = SpvOpAtomicExchange, [GN_OP_IADD] = SpvOpAtomicIAdd,
      [GN_OP_AND] = SpvOpAtomicAnd,      [GN_OP_OR] = SpvOpAtomicOr,
      [GN_OP_XOR] = SpvOpAtomicXor,      [GN_OP_IMIN] = SpvOpAtomicSMin,
      [GN_OP_IMAX] = SpvOpAtomicSMax,    [GN_OP_UMIN] = SpvOpAtomicUMin,
      [GN_OP_UMAX] = SpvOpAtomicUMax,
   };
   return VALUE(w, ops[combiner], gn_spirv_type(w, GN_WORD), pointer, gn_spirv_word(w, scope),
                gn_spirv_word(w, SpvMemorySemanticsMaskNone), value);
}

/* ---- Elements of any width ---- */

/* Where an element begins. */
typedef struct {
   uint32_t index, pointer; /* of a word */
   uint32_t shift;          /* in that word, if the element is narrower */
} place;

static place place_of(spirv_writer *w, const gn_instr *instr, unsigned lane, unsigned bits)
{
   uint32_t element = with_word(w, SpvOpIAdd, gn_spirv_operand(w, instr, 0), lane);
   place at = {0};
   if (bits < WORD_BITS) {
      at.index = with_word(w, SpvOpShiftRightLogical, element, __builtin_ctz(WORD_BITS / bits));
      at.shift = with_word(w, SpvOpIMul,
                           with_word(w, SpvOpBitwiseAnd, element, WORD_BITS / bits - 1), bits);
   } else {
      at.index = with_word(w, SpvOpIMul, element, bits / WORD_BITS);
   }
   at.pointer = word_pointer(w, instr, at.index);
   return at;
}

static uint32_t load_lane(spirv_writer *w, const gn_instr *load, unsigned lane)
{
   gn_type scalar = {load->type.bits, 1};
   place at = place_of(w, load, lane, scalar.bits);
   uint32_t word = load_word(w, at.pointer);
   if (at.shift)
      word = on_words(w, SpvOpShiftRightLogical, word, at.shift);
   uint32_t low = gn_spirv_resize(w, word, GN_WORD, scalar.bits);
   if (scalar.bits <= WORD_BITS)
      return low;
   word = load_word(w, word_pointer(w, load, with_word(w, SpvOpIAdd, at.index, 1)));
   uint32_t high =
      VALUE(w, SpvOpShiftLeftLogical, gn_spirv_type(w, scalar),
            gn_spirv_resize(w, word, GN_WORD, scalar.bits), gn_spirv_splat(w, scalar, WORD_BITS));
   return VALUE(w, SpvOpBitwiseOr, gn_spirv_type(w, scalar), low, high);
}

/* Other threads may be storing to the rest of the word. */
static void store_narrow(spirv_writer *w, place at, uint32_t word, unsigned bits)
{
   uint32_t mask =
      on_words(w, SpvOpShiftLeftLogical, gn_spirv_word(w, gn_lane_mask(bits)), at.shift);
   uint32_t others = VALUE(w, SpvOpNot, gn_spirv_type(w, GN_WORD), mask);
   word = on_words(w, SpvOpShiftLeftLogical, word, at.shift);
   if (gn_thread_count(w->shader->info) > 1) {
      atomic(w, GN_OP_AND, SpvScopeDevice, at.pointer, others);
      atomic(w, GN_OP_OR, SpvScopeDevice, at.pointer, word);
   } else {
      uint32_t kept = on_words(w, SpvOpBitwiseAnd, load_word(w, at.pointer), others);
      STATEMENT(w, SpvOpStore, at.pointer, on_words(w, SpvOpBitwiseOr, kept, word));
   }
}

/* A lane of an operand as a word, or the upper word of it. */
static uint32_t word_of(spirv_writer *w, const gn_use *use, unsigned lane, bool upper)
{
   gn_type scalar = {use->value->type.bits, 1};
   uint32_t value = gn_spirv_lane(w, w->values[use->value->index], use->value->type, lane);
   if (upper)
      value = VALUE(w, SpvOpShiftRightLogical, gn_spirv_type(w, scalar), value,
                    gn_spirv_splat(w, scalar, WORD_BITS));
   return gn_spirv_resize(w, value, scalar, WORD_BITS);
}

static void store_lane(spirv_writer *w, const gn_instr *store, unsigned lane)
{
   const gn_use *given = &store->operands[1];
   unsigned bits = given->value->type.bits;
   place at = place_of(w, store, lane, bits);
   if (at.shift)
      store_narrow(w, at, word_of(w, given, lane, false), bits);
   else
      STATEMENT(w, SpvOpStore, at.pointer, word_of(w, given, lane, false));
   if (bits > WORD_BITS)
      STATEMENT(w, SpvOpStore, word_pointer(w, store, with_word(w, SpvOpIAdd, at.index, 1)),
                word_of(w, given, lane, true));
}

/* ---- Instructions ---- */

static uint32_t access_words(spirv_writer *w, const gn_instr *instr)
{
   if (instr->op == GN_OP_ATOMIC)
      return atomic(w, instr->variant, SpvScopeDevice, place_of(w, instr, 0, WORD_BITS).pointer,
                    gn_spirv_operand(w, instr, 1));
   if (instr->op == GN_OP_STORE) {
      for (unsigned lane = 0; lane < gn_operand(instr, 1)->type.lanes; lane++)
         store_lane(w, instr, lane);
      return 0;
   }
   uint32_t lanes[GN_MAX_LANES] = {0};
   for (unsigned lane = 0; lane < instr->type.lanes; lane++)
      lanes[lane] = load_lane(w, instr, lane);
   return gn_spirv_gather(w, instr->type, lanes);
}

uint32_t gn_spirv_access(spirv_writer *w, const gn_instr *instr)
{
   if (gn_ops[instr->op].space == GN_SPACE_BUFFER || gn_op_is(instr->op, GN_STEADY))
      return access_words(w, instr);
   uint32_t pointer = gn_spirv_element_pointer(w, instr);
   if (instr->op == GN_OP_ATOMIC_GLOBAL)
      return atomic(w, instr->variant, SpvScopeWorkgroup, pointer, gn_spirv_operand(w, instr, 1));
   if (gn_has_result(instr))
      return VALUE(w, SpvOpLoad, gn_spirv_type(w, instr->type), pointer);
   STATEMENT(w, SpvOpStore, pointer, gn_spirv_operand(w, instr, instr->operand_count - 1));
   return 0;
}

static void post(spirv_writer *w, const gn_instr *print, uint32_t index, uint32_t word)
{
   STATEMENT(w, SpvOpStore, word_pointer(w, print, gn_spirv_word(w, index)), word);
}

void gn_spirv_print(spirv_writer *w, const gn_instr *print)
{
   const char *text = w->shader->formats[print->immediate]->text;
   uint32_t index = 0;
   post(w, print, index++, gn_spirv_word(w, XXH32(text, strlen(text), 0)));
   gn_foreach_operand(use, print) {
      for (unsigned lane = 0; lane < use->value->type.lanes; lane++) {
         for (unsigned done = 0; done < use->value->type.bits; done += WORD_BITS)
            post(w, print, index++, word_of(w, use, lane, done > 0));
      }
   }
}
