#include "fuzz/generator/editor.h"

/* The table decides, so a new operation is reached with no change here. */
static void list_accesses(gn_editor *editor)
{
   for (gn_op op = 0; op < GN_OP_COUNT; op++) {
      gn_op_list *list = gn_op_is(op, GN_EFFECT) ? &editor->effects : &editor->reads;
      if (gn_ops[op].space ||
          (gn_op_is(op, GN_INDEXED | GN_EFFECT) && !gn_op_is(op, GN_ENDS_BLOCK)))
         list->items[list->count++] = op;
   }
}

gn_editor gn_editor_start(gn_draft *draft, uint64_t seed)
{
   gn_random stirred = {seed};
   gn_editor editor = {.random = {gn_random_bits(&stirred)}, .draft = draft};
   editor.sketch = draft->sketch;
   gn_sketch_settle_declarations(editor.sketch);
   editor.function = editor.sketch->functions.items[0];
   editor.style = gn_random_style(&editor.random);
   editor.style.lockstep = gn_needs_lockstep(&editor);
   list_accesses(&editor);
   return editor;
}

gn_bytes gn_editor_finish(gn_editor *editor, void *owner)
{
   if (!editor->style.dead_code)
      gn_prune(editor->sketch);
   gn_sketch_settle(editor->sketch);
   gn_draft_settle(editor->draft);
   return gn_draft_write(owner, editor->draft);
}

/* ---- The cursor ---- */

void gn_move_to_end(gn_editor *editor, gn_sketch_block *block)
{
   editor->block = block;
   editor->position = block->instrs.count - gn_has_condition(block);
}

void gn_move_to_start(gn_editor *editor)
{
   editor->block = editor->function->blocks.items[0];
   editor->position = 0;
}

static void move_to_rank_from(gn_editor *editor, uint32_t first)
{
   const gn_dominance *dominance = editor->function->dominance;
   uint32_t rank = gn_between(&editor->random, first, dominance->reachable_count - 1);
   gn_move_to_end(editor, editor->function->blocks.items[dominance->order[rank]]);
}

void gn_move_anywhere(gn_editor *editor)
{
   gn_sketch_block *focus = editor->focus;
   if (focus && gn_owner_of(focus) == editor->function && gn_chance(&editor->random, 85))
      gn_move_to_end(editor, focus);
   else
      move_to_rank_from(editor, 0);
   if (gn_chance(&editor->random, 50))
      editor->position = gn_below(&editor->random, editor->position + 1);
   const gn_sketch_instrs *instrs = &editor->block->instrs;
   while (editor->position < instrs->count && instrs->items[editor->position]->op == GN_OP_PHI)
      editor->position++;
}

void gn_move_late(gn_editor *editor)
{
   move_to_rank_from(editor, editor->function->dominance->reachable_count / 2);
}

void gn_move_below(gn_editor *editor)
{
   const gn_dominance *dominance = editor->function->dominance;
   uint32_t top = editor->block->index;
   uint32_t place =
      dominance->tree_index[top] + gn_below(&editor->random, dominance->subtree_size[top]);
   gn_move_to_end(editor, editor->function->blocks.items[dominance->preorder[place]]);
}

/* ---- Single instructions ---- */

gn_value gn_emit(gn_editor *editor, gn_op op, gn_type any, gn_value a, gn_value b)
{
   gn_sketch_instr *instr = gn_sketch_insert(editor->block, editor->position++, op, any);
   instr->operands[0].value = a;
   instr->operands[1].value = b;
   if (gn_op_is(op, GN_READS_FLOAT | GN_MAKES_FLOAT))
      instr->exact = gn_chance(&editor->random, editor->style.exact_percent);
   else if (editor->style.exact_percent)
      instr->exact = gn_chance(&editor->random, 3);
   if (editor->style.names && gn_chance(&editor->random, 30))
      instr->name = gn_random_name(editor);
   return instr;
}

gn_value gn_emit_splat(gn_editor *editor, gn_type type, uint64_t lane)
{
   gn_value constant = gn_emit(editor, GN_OP_CONST, type, NULL, NULL);
   constant->constant = (gn_lanes){{lane, lane, lane, lane}};
   return constant;
}

gn_value gn_emit_word(gn_editor *editor, uint32_t word)
{
   return gn_emit_splat(editor, GN_WORD, word);
}

gn_value gn_emit_binary(gn_editor *editor, gn_op op, gn_value a, gn_value b)
{
   return gn_emit(editor, op, gn_sketch_result_type(a), a, b);
}

gn_value gn_emit_fold(gn_editor *editor, gn_value sum, gn_value value)
{
   static const gn_op lossless[] = {GN_OP_XOR, GN_OP_IADD, GN_OP_ISUB};
   bool is_bool = gn_sketch_result_type(sum).bits == 1;
   return gn_emit_binary(editor, is_bool ? GN_OP_XOR : gn_one_of(&editor->random, lossless), value,
                         sum);
}

uint32_t gn_add_variable(gn_editor *editor, gn_type type)
{
   gn_push(editor->function, &editor->function->registers, (gn_sketch_variable){.type = type});
   return editor->function->registers.count - 1;
}

gn_value gn_emit_read(gn_editor *editor, uint32_t reg)
{
   return gn_emit_access(editor, GN_OP_READ, GN_WORD, reg, NULL);
}

gn_value gn_emit_write(gn_editor *editor, uint32_t reg, gn_value value)
{
   gn_emit_access(editor, GN_OP_WRITE, GN_WORD, reg, value);
   return value;
}
