/* Edits of instructions. None touches the control flow, so an outline survives them. */
#include "fuzz/generator/edits.h"

enum {
   SEARCH_LIMIT = 32,
   MAX_GRAFTED_INSTRS = 12,
   MAX_LONG_LIVED = 22, /* more than there are work registers */
};

typedef bool test(const gn_sketch_instr *instr);

static bool is_alu(const gn_sketch_instr *instr)
{
   return gn_op_is(instr->op, GN_ALU);
}

static bool has_result(const gn_sketch_instr *instr)
{
   return gn_ops[instr->op].result != GN_SLOT_NONE;
}

static bool has_operands(const gn_sketch_instr *instr)
{
   return instr->operand_count > 0;
}

static bool reads_in_place(const gn_sketch_instr *instr)
{
   return has_operands(instr) && instr->op != GN_OP_PHI;
}

static bool is_effect(const gn_sketch_instr *instr)
{
   return gn_op_is(instr->op, GN_EFFECT) && !gn_op_is(instr->op, GN_ENDS_BLOCK);
}

static bool is_movable(const gn_sketch_instr *instr)
{
   return instr->op != GN_OP_PHI && !gn_op_is(instr->op, GN_ENDS_BLOCK);
}

/* A random instruction that passes the test, with the cursor just ahead of it; or NULL. */
static gn_sketch_instr *find(gn_editor *editor, test *passes)
{
   for (uint32_t i = 0; i < SEARCH_LIMIT; i++) {
      uint32_t place = gn_below(&editor->random, editor->sketch->instr_count);
      gn_foreach_sketch_block(block, editor->sketch) {
         if (place < block->instrs.count) {
            editor->block = block;
            editor->position = place;
            if (passes(block->instrs.items[place]))
               return block->instrs.items[place];
            break;
         }
         place -= block->instrs.count;
      }
   }
   return NULL;
}

static void move_anywhere(gn_editor *editor)
{
   gn_move_to_end(editor, gn_any_block(editor));
   editor->position = gn_below(&editor->random, editor->position + 1);
}

void gn_add_statement(gn_editor *editor)
{
   move_anywhere(editor);
   gn_emit_statement(editor);
}

/* A random operand, not of a phi, with the cursor just ahead of its instruction; or NULL. */
static gn_value *find_use(gn_editor *editor)
{
   gn_sketch_instr *user = find(editor, reads_in_place);
   return user ? &user->operands[gn_below(&editor->random, user->operand_count)] : NULL;
}

/* Puts an operation between a value and one of its uses. */
void gn_add_operation(gn_editor *editor)
{
   gn_value *use = find_use(editor);
   if (use) {
      gn_type type = gn_sketch_result_type(use->value);
      *use = gn_emit_use(editor, *use, type, type);
   }
}

/* The same with a new register, which is written somewhere else as well. */
void gn_pass_through_register(gn_editor *editor)
{
   gn_value *use = find_use(editor);
   if (!use)
      return;
   gn_type type = gn_sketch_result_type(use->value);
   uint32_t reg = gn_add_variable(editor, type);
   gn_value value = *use;
   *use = gn_emit_read(editor, reg);
   if (value.value->block == editor->block->index)
      editor->position--;
   else
      gn_move_to_end(editor, editor->sketch->blocks.items[value.value->block]);
   gn_emit_write(editor, reg, value);
   move_anywhere(editor);
   gn_emit_write(editor, reg, gn_emit_expression(editor, type));
}

void gn_promote_register(gn_editor *editor)
{
   if (editor->sketch->registers.count)
      gn_promote(editor, gn_below(&editor->random, editor->sketch->registers.count));
}

/* A phi of arbitrary values, which takes the place of an operand in its block. */
void gn_add_phi(gn_editor *editor)
{
   gn_sketch_instr *user = find(editor, has_operands);
   if (!user)
      return;
   uint32_t slot = gn_below(&editor->random, user->operand_count);
   editor->position = 0;
   gn_sketch_instr *phi =
      gn_emit(editor, GN_OP_PHI, gn_sketch_operand_type(user, slot), 0, NULL).value;
   gn_sketch_reset_phi(editor->sketch, phi,
                       gn_predecessor_count(editor->sketch->graph, user->block));
   for (uint32_t i = 0; i < phi->operand_count; i++)
      phi->operands[i].rank = gn_below(&editor->random, 8);
   user->operands[slot].value = phi;
}

/* Values that are all made in the entry, and all used in one other place. */
void gn_add_long_lived_values(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_value values[MAX_LONG_LIVED];
   uint32_t count = gn_between(random, 3, gn_chance(random, 30) ? MAX_LONG_LIVED : 8);
   gn_move_to_end(editor, editor->sketch->blocks.items[0]);
   values[0] = gn_emit_load(editor);
   values[1] = gn_emit_load(editor);
   for (uint32_t i = 2; i < count; i++)
      values[i] = gn_emit_fold(editor, values[i - 1], values[gn_below(random, i - 1)]);

   const gn_dominance *dominance = editor->sketch->dominance;
   uint32_t rank =
      gn_between(random, dominance->reachable_count / 2, dominance->reachable_count - 1);
   gn_move_to_end(editor, editor->sketch->blocks.items[dominance->order[rank]]);
   gn_value sum = values[count - 1];
   for (uint32_t i = 0; i + 1 < count; i++)
      sum = gn_emit_fold(editor, sum, values[i]);
   gn_emit_store(editor, sum);
}

static gn_value emit_copy(gn_editor *editor, const gn_sketch_instr *instr)
{
   return gn_emit(editor, instr->op, instr->any, instr->immediate, instr->operands);
}

/* The same computation or access once more, later in its block. */
void gn_repeat_instr(gn_editor *editor)
{
   const gn_sketch_instr *instr = find(editor, is_movable);
   if (!instr)
      return;
   uint32_t after = editor->position + 1;
   gn_move_to_end(editor, editor->block);
   editor->position = gn_between(&editor->random, after, editor->position);
   gn_value copy = emit_copy(editor, instr);
   if (has_result(instr))
      gn_emit_store(editor, gn_emit_use(editor, copy, gn_sketch_result_type(instr), GN_WORD));
}

void gn_move_instr(gn_editor *editor)
{
   gn_sketch_instr *instr = find(editor, is_movable);
   if (!instr)
      return;
   gn_erase(&editor->block->instrs, editor->position);
   if (gn_chance(&editor->random, 50))
      move_anywhere(editor);
   else
      editor->position = gn_below(&editor->random, editor->position);
   gn_sketch_place(editor->sketch, editor->block, editor->position, instr);
}

void gn_graft_code(gn_editor *editor, gn_sketch *donor)
{
   const gn_sketch_block *source = gn_any_item(&editor->random, &donor->blocks);
   uint32_t first = gn_below(&editor->random, source->instrs.count / 2);
   uint32_t end = GN_MIN(source->instrs.count, first + MAX_GRAFTED_INSTRS);
   move_anywhere(editor);
   /* The donor's values are not available here, so the operands' ranks decide. */
   for (uint32_t i = first; i < end; i++) {
      if (is_movable(source->instrs.items[i]))
         emit_copy(editor, source->instrs.items[i]);
   }
   gn_emit_store(editor, (gn_value){.rank = 0});
}

void gn_change_op(gn_editor *editor)
{
   gn_sketch_instr *instr = find(editor, is_alu);
   for (uint32_t i = 0; instr && i < SEARCH_LIMIT; i++) {
      gn_op op = gn_below(&editor->random, GN_OP_VEC);
      gn_type type = gn_sketch_result_type(instr);
      if (gn_op_is(op, GN_ALU) && gn_same_type(gn_slot_type(gn_ops[op].result, type), type)) {
         instr->op = op;
         instr->any = type;
         return;
      }
   }
}

void gn_change_operand(gn_editor *editor)
{
   gn_sketch_instr *user = find(editor, has_operands);
   if (!user)
      return;
   uint32_t slot = gn_below(&editor->random, user->operand_count);
   gn_sketch_block *from = user->operands[slot].from;
   if (user->op == GN_OP_PHI)
      gn_move_to_end(editor, from);
   user->operands[slot] = gn_emit_leaf(editor, gn_sketch_operand_type(user, slot));
   user->operands[slot].from = from;
}

void gn_change_immediate(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_sketch_instr *instr = find(editor, gn_sketch_has_immediate);
   if (!instr)
      return;
   if (gn_chance(random, 50))
      instr->immediate = gn_random_word(editor);
   else if (gn_chance(random, 50))
      instr->immediate += (uint64_t)gn_below(random, 5) - 2;
   else
      instr->immediate ^= 1ULL << gn_below(random, instr->any.bits);
}

void gn_change_name(gn_editor *editor)
{
   gn_sketch_instr *instr = gn_chance(&editor->random, 90) ? find(editor, has_result) : NULL;
   if (instr)
      instr->name = instr->name ? NULL : gn_random_name(editor);
   else
      editor->sketch->name = gn_random_name(editor);
}

void gn_define_undefs(gn_editor *editor)
{
   gn_foreach_sketch_block(block, editor->sketch) {
      gn_foreach_sketch_instr(instr, block) {
         if (instr->op == GN_OP_UNDEF) {
            instr->op = GN_OP_CONST;
            instr->immediate = gn_random_word(editor);
         }
      }
   }
}

/* Its users take one of its operands instead, or if that does not fit, some value near by. */
void gn_bypass_instr(gn_editor *editor)
{
   const gn_sketch_instr *gone = find(editor, has_result);
   if (!gone)
      return;
   gn_erase(&editor->block->instrs, editor->position);
   gn_sketch_instr *heir = gone->operands[gn_below(&editor->random, gone->operand_count)].value;
   gn_foreach_sketch_block(block, editor->sketch) {
      gn_foreach_sketch_instr(instr, block) {
         for (uint32_t i = 0; i < instr->operand_count; i++) {
            if (instr->operands[i].value == gone)
               instr->operands[i].value = heir;
         }
      }
   }
}

void gn_remove_effect(gn_editor *editor)
{
   if (find(editor, is_effect))
      gn_erase(&editor->block->instrs, editor->position);
}
