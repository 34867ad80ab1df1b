/* Edits of instructions. None touches the control flow, so an outline survives them. */
#include "fuzz/generator/edits.h"

enum {
   SEARCH_LIMIT = 32,
   MAX_GRAFTED_INSTRS = 12,
};

typedef bool test(const gn_sketch_instr *instr);

static bool is_alu(const gn_sketch_instr *instr)
{
   return gn_op_is(instr->op, GN_ALU);
}

static bool has_result(const gn_sketch_instr *instr)
{
   return gn_sketch_result_type(instr).bits != 0;
}

static bool has_immediate(const gn_sketch_instr *instr)
{
   return instr->op == GN_OP_CONST || gn_ops[instr->op].space != GN_SPACE_NONE;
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
      uint32_t place = gn_below(&editor->random, editor->function->instr_count);
      gn_foreach_sketch_block(block, editor->function) {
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

void gn_add_statement(gn_editor *editor)
{
   gn_move_anywhere(editor);
   gn_emit_statement(editor);
}

/* A random operand, not of a phi, with the cursor just ahead of its instruction; or NULL. */
static gn_sketch_operand *find_use(gn_editor *editor)
{
   gn_sketch_instr *user = find(editor, reads_in_place);
   return user ? &user->operands[gn_below(&editor->random, user->operand_count)] : NULL;
}

/* Puts an operation between a value and one of its uses. */
void gn_add_operation(gn_editor *editor)
{
   gn_sketch_operand *use = find_use(editor);
   if (use)
      use->value = gn_emit_use(editor, use->value, use->type);
}

/* The same with a new register, which is written somewhere else as well. */
void gn_pass_through_register(gn_editor *editor)
{
   gn_sketch_operand *use = find_use(editor);
   if (!use)
      return;
   gn_type type = use->type;
   uint32_t reg = gn_add_variable(editor, type);
   gn_value value = use->value;
   use->value = gn_emit_read(editor, reg);
   if (value->block == editor->block->index)
      editor->position--;
   else
      gn_move_to_end(editor, editor->function->blocks.items[value->block]);
   gn_emit_write(editor, reg, value);
   gn_move_anywhere(editor);
   gn_emit_write(editor, reg, gn_emit_expression(editor, type));
}

void gn_promote_register(gn_editor *editor)
{
   if (editor->function->registers.count)
      gn_promote(editor, gn_below(&editor->random, editor->function->registers.count));
}

/* A phi of arbitrary values, which takes the place of an operand in its block. */
void gn_add_phi(gn_editor *editor)
{
   gn_sketch_instr *user = find(editor, has_operands);
   if (!user)
      return;
   uint32_t slot = gn_below(&editor->random, user->operand_count);
   editor->position = 0;
   gn_sketch_instr *phi = gn_emit(editor, GN_OP_PHI, user->operands[slot].type, NULL, NULL);
   gn_sketch_set_operand_count(phi, gn_predecessor_count(editor->function->graph, user->block));
   for (uint32_t i = 0; i < phi->operand_count; i++)
      phi->operands[i].rank = gn_below(&editor->random, 8);
   user->operands[slot].value = phi;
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
   gn_value twin = gn_emit_twin(editor, instr);
   if (has_result(twin))
      gn_emit_sink(editor, twin);
}

void gn_move_instr(gn_editor *editor)
{
   gn_sketch_instr *instr = find(editor, is_movable);
   if (!instr)
      return;
   gn_erase(&editor->block->instrs, editor->position);
   if (gn_chance(&editor->random, 50))
      gn_move_anywhere(editor);
   else
      editor->position = gn_below(&editor->random, editor->position);
   gn_sketch_place(editor->block, editor->position, instr);
}

void gn_graft_code(gn_editor *editor, gn_sketch_function *donor)
{
   const gn_sketch_block *source = gn_any_item(&editor->random, &donor->blocks);
   uint32_t first = gn_below(&editor->random, source->instrs.count / 2);
   uint32_t end = GN_MIN(source->instrs.count, first + MAX_GRAFTED_INSTRS);
   gn_move_anywhere(editor);
   gn_value last = NULL;
   /* The donor's values are not available here, so the operands' ranks decide. */
   for (uint32_t i = first; i < end; i++) {
      if (is_movable(source->instrs.items[i]))
         last = gn_emit_twin(editor, source->instrs.items[i]);
   }
   if (last && has_result(last))
      gn_emit_sink(editor, last);
}

void gn_change_op(gn_editor *editor)
{
   gn_sketch_instr *instr = find(editor, is_alu);
   for (uint32_t i = 0; instr && i < SEARCH_LIMIT; i++) {
      gn_op op = gn_below(&editor->random, GN_OP_COUNT);
      if (gn_op_is(op, GN_ALU) && gn_type_is_in(instr->any, gn_ops[op].widths) &&
          gn_ops[op].result == gn_ops[instr->op].result &&
          (gn_op_is(op, GN_READS_FLOAT) == gn_op_is(instr->op, GN_READS_FLOAT) ||
           gn_chance(&editor->random, 10))) {
         instr->op = op;
         return;
      }
   }
}

static bool reads_vector(const gn_sketch_instr *instr)
{
   return is_alu(instr) &&
          instr->operands[0].type.lanes + instr->operands[instr->operand_count - 1].type.lanes > 2;
}

/* Where there is no vector, it changes a flag instead. */
void gn_change_swizzle(gn_editor *editor)
{
   gn_sketch_instr *instr = gn_chance(&editor->random, 80) ? find(editor, reads_vector) : NULL;
   if (instr) {
      gn_sketch_operand *operand =
         &instr->operands[gn_below(&editor->random, instr->operand_count)];
      operand->swizzle = (uint8_t)gn_random_bits(&editor->random);
   } else if ((instr = find(editor, is_alu))) {
      instr->exact = !instr->exact;
   }
}

void gn_change_operand(gn_editor *editor)
{
   gn_sketch_instr *user = find(editor, has_operands);
   if (!user)
      return;
   gn_sketch_operand *use = &user->operands[gn_below(&editor->random, user->operand_count)];
   if (user->op == GN_OP_PHI)
      gn_move_to_end(editor, use->from);
   use->value = gn_emit_leaf(editor, use->type);
}

void gn_change_immediate(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_sketch_instr *instr = find(editor, has_immediate);
   if (!instr)
      return;
   uint64_t *lane = &instr->constant.lanes[gn_below(random, instr->any.lanes)];
   if (gn_op_is(instr->op, GN_COMBINES))
      instr->variant = gn_random_combiner(editor);
   else if (instr->op != GN_OP_CONST)
      instr->immediate += 1 + gn_few(random);
   else if (gn_chance(random, 50))
      *lane = gn_random_lane(editor, instr->any.bits, editor->style.floats);
   else if (gn_chance(random, 50))
      *lane += (uint64_t)gn_below(random, 5) - 2;
   else
      *lane ^= 1ULL << gn_below(random, instr->any.bits);
}

void gn_change_name(gn_editor *editor)
{
   gn_sketch_instr *instr = gn_chance(&editor->random, 90) ? find(editor, has_result) : NULL;
   if (instr)
      instr->name = instr->name ? NULL : gn_random_name(editor);
   else
      editor->sketch->info.name = gn_random_name(editor);
}

void gn_define_undefs(gn_editor *editor, gn_sketch_function *function)
{
   gn_foreach_sketch_block(block, function) {
      gn_foreach_sketch_instr(instr, block) {
         if (instr->op == GN_OP_UNDEF) {
            instr->op = GN_OP_CONST;
            instr->constant = (gn_lanes){{gn_random_lane(editor, instr->any.bits, false)}};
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
   gn_foreach_sketch_block(block, editor->function) {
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
