/* Random code. An expression is a chain in which each operation uses the one before, and it ends
 * in a store or a variable, so nearly everything that is computed can be observed. */
#include "fuzz/generator/editor.h"

gn_value gn_emit(gn_editor *editor, gn_op op, gn_type any, uint64_t immediate,
                 const gn_value *operands)
{
   gn_sketch_instr *instr =
      gn_sketch_insert(editor->sketch, editor->block, editor->position++, op, any);
   instr->immediate = immediate;
   for (uint32_t i = 0; i < instr->operand_count; i++)
      instr->operands[i] = operands[i];
   if (editor->style.names && gn_chance(&editor->random, 30))
      instr->name = gn_random_name(editor);
   return (gn_value){.value = instr};
}

gn_value gn_emit_word(gn_editor *editor, uint32_t word)
{
   return gn_emit(editor, GN_OP_CONST, GN_WORD, word, NULL);
}

gn_value gn_emit_binary(gn_editor *editor, gn_op op, gn_value a, gn_value b)
{
   return gn_emit(editor, op, GN_WORD, 0, (gn_value[GN_MAX_ARITY]){a, b});
}

gn_value gn_emit_read(gn_editor *editor, uint32_t reg)
{
   return gn_emit(editor, GN_OP_READ, editor->sketch->registers.items[reg], reg, NULL);
}

gn_value gn_emit_write(gn_editor *editor, uint32_t reg, gn_value value)
{
   gn_emit(editor, GN_OP_WRITE, editor->sketch->registers.items[reg], reg,
           (gn_value[GN_MAX_ARITY]){value});
   return value;
}

/* Half are among the last few values, and half come from anywhere above. */
static gn_value earlier_value(gn_editor *editor)
{
   gn_random *random = &editor->random;
   return (gn_value){.rank = gn_chance(random, 50) ? gn_few(random) : gn_below(random, 64)};
}

/* An index that may be out of range is masked when the draft is settled. */
static gn_value emit_access(gn_editor *editor, gn_op op, gn_value stored)
{
   gn_random *random = &editor->random;
   uint32_t buffer = gn_below(random, editor->sketch->buffer_count);
   uint32_t size = gn_draft_buffer_size(editor->draft, buffer);
   gn_value index =
      gn_chance(random, 75) ? gn_emit_word(editor, gn_below(random, size)) : earlier_value(editor);
   return gn_emit(editor, op, GN_WORD, buffer, (gn_value[GN_MAX_ARITY]){index, stored});
}

gn_value gn_emit_load(gn_editor *editor)
{
   return emit_access(editor, GN_OP_LOAD, (gn_value){0});
}

void gn_emit_store(gn_editor *editor, gn_value word)
{
   emit_access(editor, GN_OP_STORE, word);
}

gn_value gn_emit_leaf(gn_editor *editor, gn_type type)
{
   gn_random *random = &editor->random;
   const gn_sketch *sketch = editor->sketch;
   uint32_t reg = gn_below(random, sketch->registers.count);
   if (editor->style.undefined && gn_chance(random, 3))
      return gn_emit(editor, GN_OP_UNDEF, type, 0, NULL);
   if (reg < sketch->registers.count && gn_same_type(sketch->registers.items[reg], type) &&
       gn_chance(random, 45))
      return gn_emit_read(editor, reg);
   if (gn_chance(random, 30))
      return gn_emit(editor, GN_OP_CONST, type, gn_random_word(editor), NULL);
   if (gn_same_type(type, GN_WORD) && gn_chance(random, 15))
      return gn_emit_load(editor);
   return earlier_value(editor);
}

typedef struct {
   gn_op op;
   gn_type any;
   uint32_t slot; /* an operand of the type that was asked for */
} choice;

/* Keeps to the style's operations, unless none of them seems to fit. */
static choice choose_op(gn_editor *editor, gn_type from, gn_type to)
{
   gn_random *random = &editor->random;
   for (uint32_t tries = 0;; tries++) {
      gn_op op = gn_below(random, GN_OP_VEC);
      const gn_op_info *info = &gn_ops[op];
      gn_type any = info->result == GN_SLOT_ANY ? to : GN_WORD;
      if (!gn_type_is_in(any, info->widths))
         continue;
      if (!gn_op_is(op, GN_ALU) || (!editor->style.ops[op] && tries < GN_OP_COUNT) ||
          !gn_same_type(gn_slot_type(info->result, to), to))
         continue;
      uint32_t first = gn_below(random, info->arity);
      for (uint32_t i = 0; i < info->arity; i++) {
         uint32_t slot = (first + i) % info->arity;
         if (gn_same_type(gn_slot_type(info->operands[slot], any), from))
            return (choice){op, any, slot};
      }
   }
}

/* Bools are scarce, so an operand that needs one mostly gets a new comparison. */
static gn_value emit_operand(gn_editor *editor, gn_type type)
{
   if (!gn_same_type(type, GN_BOOL) || gn_chance(&editor->random, 35))
      return gn_emit_leaf(editor, type);
   gn_op comparison = choose_op(editor, GN_WORD, GN_BOOL).op;
   gn_value left = gn_emit_leaf(editor, GN_WORD);
   return gn_emit_binary(editor, comparison, left, gn_emit_leaf(editor, GN_WORD));
}

gn_value gn_emit_use(gn_editor *editor, gn_value value, gn_type from, gn_type to)
{
   choice chosen = choose_op(editor, from, to);
   const gn_op_info *info = &gn_ops[chosen.op];
   gn_value operands[GN_MAX_ARITY];
   for (uint32_t i = 0; i < info->arity; i++) {
      gn_type type = gn_slot_type(info->operands[i], chosen.any);
      operands[i] = i == chosen.slot ? value : emit_operand(editor, type);
   }
   return gn_emit(editor, chosen.op, chosen.any, 0, operands);
}

gn_value gn_emit_expression(gn_editor *editor, gn_type type)
{
   gn_random *random = &editor->random;
   gn_type so_far = GN_WORD;
   gn_value value = gn_emit_leaf(editor, so_far);
   for (uint32_t left = gn_few(random); left; left--) {
      gn_type next = editor->style.bools && gn_chance(random, 35) ? GN_BOOL : GN_WORD;
      value = gn_emit_use(editor, value, so_far, next);
      so_far = next;
   }
   /* Often a plain copy: those make the phis that swap values, or outlive their sources. */
   bool copy = gn_same_type(so_far, type) && gn_chance(random, 25);
   return copy ? value : gn_emit_use(editor, value, so_far, type);
}

void gn_emit_statement(gn_editor *editor)
{
   const gn_sketch *sketch = editor->sketch;
   if (sketch->registers.count == 0 || gn_chance(&editor->random, 35)) {
      gn_emit_store(editor, gn_emit_expression(editor, GN_WORD));
      return;
   }
   uint32_t reg = gn_below(&editor->random, sketch->registers.count);
   gn_emit_write(editor, reg, gn_emit_expression(editor, sketch->registers.items[reg]));
}

gn_value gn_emit_fold(gn_editor *editor, gn_value sum, gn_value word)
{
   static const gn_op lossless[] = {GN_OP_XOR, GN_OP_IADD, GN_OP_ISUB};
   return gn_emit_binary(editor, gn_one_of(&editor->random, lossless), word, sum);
}

void gn_move_to_end(gn_editor *editor, gn_sketch_block *block)
{
   editor->block = block;
   editor->position = block->instrs.count - gn_has_condition(block);
}

uint32_t gn_add_variable(gn_editor *editor, gn_type type)
{
   gn_push(editor->sketch, &editor->sketch->registers, type);
   return editor->sketch->registers.count - 1;
}
