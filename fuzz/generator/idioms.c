/* Forms of code that passes act on, or must see that they cannot, and that chance seldom makes. */
#include "fuzz/generator/edits.h"

enum {
   MAX_ROTATED = 3,
   TRIES = 8,
   MAX_AFFINE_TERMS = 7,
};

/* A value that is made in one block and used in a later one, whatever lies between. */
void gn_add_distant_use(gn_editor *editor)
{
   for (uint32_t left = 1 + gn_chance(&editor->random, 50); left; left--) {
      gn_move_late(editor);
      gn_emit_sink(editor, gn_emit_above(editor, GN_VOID));
   }
}

/* To the start or the end of an edge that goes back, if it finds one. */
static void move_into_loop(gn_editor *editor)
{
   const uint32_t *rank = editor->function->dominance->rank;
   for (uint32_t i = 0; i < TRIES; i++) {
      gn_move_anywhere(editor);
      GN_FOREACH_POINTER(target, &editor->block->successors)
      {
         if (rank[target->index] > rank[editor->block->index])
            continue;
         if (gn_chance(&editor->random, 50))
            gn_move_to_end(editor, target);
         return;
      }
   }
}

/* Variables that take each other's values in a loop, and an old value that outlives the new. Their
 * phis must act at once, and cannot all share registers with their operands. */
void gn_add_rotation(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_type type = gn_random_type(editor, GN_WIDTHS_ALL);
   uint32_t count = gn_between(random, 1, MAX_ROTATED), first = editor->function->registers.count;
   gn_value old[MAX_ROTATED] = {0};
   gn_move_to_end(editor, editor->function->blocks.items[0]);
   for (uint32_t i = 0; i < count; i++) {
      gn_value initial = gn_emit_leaf(editor, type);
      gn_emit_write(editor, gn_add_variable(editor, type), initial);
   }

   move_into_loop(editor);
   for (uint32_t i = 0; i < count; i++)
      old[i] = gn_emit_read(editor, first + i);
   for (uint32_t i = 0; i < count; i++) {
      gn_value value = old[(i + 1) % count];
      bool changes = count == 1 || gn_chance(random, 30);
      gn_emit_write(editor, first + i, changes ? gn_emit_use(editor, value, type) : value);
   }
   if (gn_chance(random, 50))
      gn_emit_output(editor, old[0]);
   gn_move_late(editor);
   gn_emit_output(editor, gn_emit_read(editor, first + gn_below(random, count)));
}

/* Loads whose indices are the lanes of one vector. */
void gn_add_gather(gn_editor *editor)
{
   gn_type type = {GN_WORD.bits, (uint8_t)gn_between(&editor->random, 2, GN_MAX_LANES)};
   uint32_t last = gn_draft_buffer_size(editor->draft, GN_COMMON_BUFFER) - 1;
   gn_move_anywhere(editor);
   gn_value any = gn_emit_load(editor, type), sum = NULL;
   gn_value indices = gn_emit_binary(editor, GN_OP_AND, any, gn_emit_splat(editor, type, last));
   for (uint8_t lane = 0; lane < type.lanes; lane++) {
      gn_value index = gn_emit(editor, GN_OP_MOV, GN_WORD, indices, NULL);
      index->operands[0].swizzle = lane;
      gn_value word = gn_emit(editor, GN_OP_LOAD, GN_WORD, index, NULL);
      word->immediate = GN_COMMON_BUFFER;
      sum = sum ? gn_emit_fold(editor, sum, word) : word;
   }
   gn_emit_output(editor, sum);
}

/* A tree of sums and products with constants, as addresses are. Whoever merges two of its
 * operations must mind the other users of each. */
void gn_add_affine_tree(gn_editor *editor)
{
   static const gn_op ops[] = {GN_OP_IADD, GN_OP_IADD, GN_OP_IADD, GN_OP_IMUL,
                               GN_OP_IMUL, GN_OP_ISUB, GN_OP_SHL};
   gn_random *random = &editor->random;
   uint32_t count = gn_between(random, MAX_AFFINE_TERMS - 2, MAX_AFFINE_TERMS);
   bool is_read[MAX_AFFINE_TERMS] = {0};
   gn_move_anywhere(editor);
   gn_value terms[MAX_AFFINE_TERMS] = {gn_emit_load(editor, GN_WORD)}, sum = NULL;
   for (uint32_t i = 1; i < count; i++) {
      uint32_t parent = i - 1 - (i > 2 && gn_chance(random, 45));
      uint64_t number = gn_chance(random, 80) ? gn_between(random, 2, 15)
                                              : gn_random_lane(editor, GN_WORD.bits, false);
      gn_value constant = gn_emit_splat(editor, GN_WORD, number);
      terms[i] = gn_emit_binary(editor, gn_one_of(random, ops), terms[parent], constant);
      is_read[parent] = true;
   }
   for (uint32_t i = 1; i < count; i++) {
      if (!is_read[i])
         sum = sum ? gn_emit_fold(editor, sum, terms[i]) : terms[i];
   }
   gn_emit_output(editor, sum);
}

/* The operand of the instruction at the cursor gets its value from any lane of a new vector. */
static void pack_constant(gn_editor *editor, gn_sketch_operand *operand)
{
   gn_type type = {operand->value->any.bits, (uint8_t)gn_between(&editor->random, 2, GN_MAX_LANES)};
   gn_value vector = gn_emit_constant(editor, type, editor->style.floats);
   uint32_t source = gn_below(&editor->random, type.lanes);
   vector->constant.lanes[source] = operand->value->constant.lanes[0];
   *operand = (gn_sketch_operand){.value = vector, .swizzle = gn_sketch_route(0, source)};
}

/* Changes no result, but misleads whatever takes the first lane of a constant for its value. */
void gn_pack_constants(gn_editor *editor)
{
   gn_foreach_sketch_block(block, editor->function) {
      editor->block = block;
      for (editor->position = 0; editor->position < block->instrs.count; editor->position++) {
         gn_value user = block->instrs.items[editor->position];
         if (!gn_op_is(user->op, GN_ALU) || user->any.lanes > 1)
            continue;
         for (uint32_t i = 0; i < user->operand_count; i++) {
            gn_value value = user->operands[i].value;
            if (value->op == GN_OP_CONST && value->any.lanes == 1 && gn_chance(&editor->random, 80))
               pack_constant(editor, &user->operands[i]);
         }
      }
   }
}

void gn_add_twins(gn_editor *editor)
{
   gn_move_anywhere(editor);
   gn_emit_twins(editor);
}

/* A vector whose lanes come from `value`, but for a few from elsewhere. */
static gn_value emit_gathering(gn_editor *editor, gn_value value, gn_type type)
{
   gn_value lanes[GN_MAX_LANES] = {0};
   for (unsigned lane = 0; lane < type.lanes; lane++)
      lanes[lane] = gn_chance(&editor->random, 80) ? value : gn_emit_source(editor, type, false);
   gn_value vector = gn_emit(editor, GN_OP_VEC, type, NULL, NULL);
   vector->operand_count = type.lanes;
   for (unsigned lane = 0; lane < type.lanes; lane++)
      vector->operands[lane] = (gn_sketch_operand){
         .value = lanes[lane], .swizzle = (uint8_t)gn_below(&editor->random, GN_MAX_LANES)};
   return vector;
}

/* A chain of moves and vectors, whose swizzles have to be composed. */
void gn_add_copies(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_type type = {gn_random_width(editor, GN_WIDTHS_INT), 0};
   editor->style.max_lanes = GN_MAX_LANES;
   gn_move_anywhere(editor);
   type.lanes = (uint8_t)gn_between(random, 2, GN_MAX_LANES);
   gn_value value = gn_emit_load(editor, type);
   for (uint32_t left = gn_between(random, 1, 3); left; left--) {
      type.lanes = (uint8_t)gn_between(random, 1, GN_MAX_LANES);
      value = type.lanes > 1 && gn_chance(random, 50) ? emit_gathering(editor, value, type)
                                                      : gn_emit_shuffle(editor, value, type);
   }
   gn_emit_sink(editor, gn_chance(random, 70) ? gn_emit_use(editor, value, GN_VOID) : value);
}

/* Operations that have nothing but constants to work on. */
void gn_add_constant_code(gn_editor *editor)
{
   gn_move_anywhere(editor);
   editor->only_constants = true;
   gn_value value = gn_emit_expression(editor, GN_VOID);
   editor->only_constants = false;
   gn_emit_sink(editor, value);
}

/* Each goes straight to an output, where nothing hides a wrong bit. */
static void add_patterns(gn_editor *editor, bool inexact)
{
   for (uint32_t left = gn_between(&editor->random, 3, 4); left; left--) {
      gn_move_anywhere(editor);
      gn_emit_output(editor, gn_emit_pattern(editor, inexact));
   }
}

void gn_add_patterns(gn_editor *editor)
{
   add_patterns(editor, false);
}

void gn_add_inexact_patterns(gn_editor *editor)
{
   editor->style.exact_percent = gn_chance(&editor->random, 50) ? 25 : 0;
   add_patterns(editor, true);
}
