/* Edits that add whole regions, of the forms that the optimisations and the allocator look for. */
#include "fuzz/generator/edits.h"

enum {
   MANY_LONG_LIVED = 20, /* more than there are work registers */
   MAX_LONG_LIVED = 200, /* more than the register allocator looks at in one place */
   MAX_CHOSEN = 2,
   GUARD_PERCENT = 15,
};

void gn_lead(gn_sketch_block *from, gn_sketch_block *to)
{
   gn_push(from, &from->successors, to);
}

void gn_sink_at_start(gn_editor *editor, gn_sketch_block *block, uint32_t reg)
{
   editor->block = block;
   editor->position = 0;
   gn_emit_sink(editor, gn_emit_read(editor, reg));
}

/* A load with no mask. Sets the constant `limit` to the first index that is out of range. */
static gn_value emit_bare_load(gn_editor *editor, gn_type type, gn_value index, gn_value limit)
{
   gn_value load = gn_emit(editor, GN_OP_LOAD, type, index, NULL);
   load->immediate = GN_COMMON_BUFFER;
   limit->constant.lanes[0] = gn_draft_index_count(editor->draft, editor->function, load);
   return load;
}

typedef struct {
   gn_type type;
   uint32_t first, count;       /* the variables that it sets */
   gn_value source;             /* that the arms work on */
   gn_value index, limit;       /* if it guards a load that is still to come; otherwise NULL */
   gn_value chosen[MAX_CHOSEN]; /* by variable: the latest operation that an arm gave it */
   uint32_t twin_percent;
} choice;

static gn_value emit_test(gn_editor *editor, choice *c)
{
   gn_random *random = &editor->random;
   if (c->type.bits > 1 && gn_chance(random, GUARD_PERCENT)) {
      c->index = gn_emit_shuffle(editor, gn_emit_unknown(editor, GN_WORD, false), GN_WORD);
      c->limit = gn_emit_word(editor, 0);
      return gn_emit_binary(editor, GN_OP_ULT, c->index, c->limit);
   }
   if (editor->style.constant_branches && gn_chance(random, 40))
      return gn_emit_constant(editor, GN_BOOL, false);
   return gn_chance(random, 35) ? gn_emit_above(editor, GN_BOOL)
                                : gn_emit_use(editor, c->source, GN_BOOL);
}

static gn_value emit_chosen(gn_editor *editor, choice *c, gn_value *chosen)
{
   gn_random *random = &editor->random;
   gn_value index = c->index;
   c->index = NULL;
   if (index)
      return emit_bare_load(editor, c->type, index, c->limit);
   if (*chosen && gn_chance(random, c->twin_percent))
      return gn_emit_twin(editor, *chosen);
   if (gn_chance(random, 15))
      return gn_emit_leaf(editor, c->type);
   *chosen = gn_chance(random, 45) ? gn_emit_shuffle(editor, c->source, c->type)
                                   : gn_emit_use(editor, c->source, c->type);
   return *chosen;
}

static void add_arm(gn_editor *editor, choice *c, gn_sketch_block *head, gn_sketch_block *tail)
{
   gn_move_to_end(editor, gn_sketch_add_block(editor->function));
   gn_lead(head, editor->block);
   gn_lead(editor->block, tail);
   for (uint32_t i = 0; i < c->count; i++)
      gn_emit_write(editor, c->first + i, emit_chosen(editor, c, &c->chosen[i]));
   if (!editor->style.lockstep && gn_chance(&editor->random, 8))
      gn_emit_statement(editor);
}

/* An if, with one arm or two, that mostly does nothing but choose values. The largest form is a
 * switch with three. */
void gn_insert_choice(gn_editor *editor, uint32_t blocks)
{
   gn_random *random = &editor->random;
   choice c = {.type = gn_random_type(editor, GN_WIDTHS_ALL)};
   c.twin_percent = editor->style.twins ? 80 : 45;
   c.source = gn_emit_unknown(editor, c.type, editor->style.floats);
   c.count = gn_chance(random, 8) ? 0 : 1 + gn_chance(random, 25);
   c.first = editor->function->registers.count;
   for (uint32_t i = 0; i < c.count; i++)
      gn_add_variable(editor, c.type);
   for (uint32_t i = 0; i < c.count && blocks == GN_SMALL_REGION; i++)
      gn_emit_write(editor, c.first + i, gn_emit_leaf(editor, c.type));
   bool switches = blocks == GN_LARGE_REGION && gn_chance(random, 30);
   gn_value condition = switches ? NULL : emit_test(editor, &c);
   gn_sketch_block *head = editor->block, *tail = gn_cut_block(editor);
   if (condition)
      gn_emit_branch(editor, condition);

   add_arm(editor, &c, head, tail);
   if (blocks == GN_LARGE_REGION && !switches) {
      gn_sketch_block *arm = editor->block;
      gn_lead(arm, gn_cut_block(editor));
   }
   if (blocks == GN_SMALL_REGION)
      gn_lead(head, tail);
   while (head->successors.count < 2u + switches)
      add_arm(editor, &c, head, tail);
   if (!c.limit)
      gn_swap_with_any(random, &head->successors, 0, 0);
   for (uint32_t i = 0; i < c.count; i++)
      gn_sink_at_start(editor, tail, c.first + i);
}

/* An if that returns; or, given the blocks, a chain of ifs of which the last does. */
void gn_insert_return(gn_editor *editor, uint32_t blocks)
{
   gn_sketch_block *tail = gn_cut_block(editor);
   for (uint32_t left = blocks - 1; left; left--) {
      gn_sketch_block *next = gn_sketch_add_block(editor->function);
      gn_link(editor, editor->block, tail);
      gn_link(editor, editor->block, next);
      gn_move_to_end(editor, next);
   }
   gn_emit_output(editor, gn_emit_expression(editor, GN_VOID));
}

/* A cycle that does nothing, and on some inputs never ends. With more than one block it has a
 * second entry. */
void gn_insert_spin(gn_editor *editor, uint32_t blocks)
{
   gn_value stays = gn_emit_use(editor, gn_emit_load(editor, GN_WORD), GN_BOOL);
   gn_sketch_block *head = editor->block, *tail = gn_cut_block(editor);
   gn_sketch_block *first = gn_sketch_add_block(editor->function), *last = first;
   gn_lead(head, first);
   for (uint32_t left = blocks - GN_SMALL_REGION; left; left--) {
      gn_lead(last, gn_sketch_add_block(editor->function));
      last = last->successors.items[0];
   }
   if (last != first) {
      gn_emit_branch(editor, stays);
      gn_lead(head, last);
   }
   gn_move_to_end(editor, last);
   gn_emit_branch(editor, stays);
   gn_lead(last, first);
   gn_lead(last, tail);
}

void gn_insert_unreachable_blocks(gn_editor *editor, uint32_t blocks)
{
   while (blocks--)
      gn_add_unreachable_block(editor);
}

static void add_region(gn_editor *editor, gn_region_edit *region)
{
   gn_move_anywhere(editor);
   region(editor, gn_between(&editor->random, GN_SMALL_REGION, GN_LARGE_REGION));
}

void gn_add_choice(gn_editor *editor)
{
   add_region(editor, gn_insert_choice);
}

void gn_add_counted_loop(gn_editor *editor)
{
   add_region(editor, gn_insert_counted_loop);
}

/* Values that are all made in the entry, and all used in one other place. */
void gn_add_long_lived_values(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_type type = gn_random_type(editor, GN_WIDTHS_INT);
   if (gn_chance(random, 70))
      type.lanes = (uint8_t)gn_between(random, 3, GN_MAX_LANES);
   gn_value values[MAX_LONG_LIVED];
   uint32_t most = gn_chance(random, 80)   ? 7
                   : gn_chance(random, 95) ? MANY_LONG_LIVED
                                           : MAX_LONG_LIVED;
   uint32_t length = gn_between(random, most / 3 + 1, most);
   gn_move_to_end(editor, editor->function->blocks.items[0]);
   values[0] = gn_emit_load(editor, type);
   values[1] = gn_emit_load(editor, type);
   for (uint32_t i = 2; i < length; i++) {
      gn_value other = values[gn_below(random, i - 1)];
      values[i] = gn_chance(random, 25) ? gn_emit_use(editor, other, type)
                                        : gn_emit_fold(editor, values[i - 1], other);
   }

   gn_move_late(editor);
   gn_value sum = values[length - 1];
   for (uint32_t i = 0; i + 1 < length; i++)
      sum = gn_emit_fold(editor, sum, values[i]);
   gn_emit_store(editor, sum);
}
