/* Edits that add whole regions, of the forms that the optimisations and the allocator look for. */
#include "fuzz/generator/edits.h"

enum {
   MANY_LONG_LIVED = 20, /* more than there are work registers */
   MAX_LONG_LIVED = 200, /* more than the register allocator looks at in one place */
   MAX_TRIPS = 20,
   GUARD_PERCENT = 15,
   MISS_PERCENT = 6,
   CALL_PERCENT = 5,
};

/* Unlike gn_link, this keeps the order of the edges. */
static void lead(gn_sketch_block *from, gn_sketch_block *to)
{
   gn_push(from, &from->successors, to);
}

static void sink_at_start(gn_editor *editor, gn_sketch_block *block, uint32_t reg)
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

/* An if, with one arm or two, that does nothing but choose a value. */
void gn_insert_choice(gn_editor *editor, uint32_t blocks)
{
   gn_move_anywhere(editor);
   gn_type type = gn_random_type(editor, GN_WIDTHS_ALL);
   gn_value source = gn_emit_unknown(editor, type, editor->style.floats), chosen = NULL;
   uint32_t reg = gn_add_variable(editor, type);
   if (blocks == GN_SMALL_REGION)
      gn_emit_write(editor, reg, gn_emit_leaf(editor, type));
   bool guards = type.bits > 1 && gn_chance(&editor->random, GUARD_PERCENT);
   gn_value index =
      guards ? gn_emit_shuffle(editor, gn_emit_unknown(editor, GN_WORD, false), GN_WORD) : NULL;
   gn_value limit = guards ? gn_emit_word(editor, 0) : NULL;
   gn_value condition = guards ? gn_emit_binary(editor, GN_OP_ULT, index, limit)
                               : gn_emit_use(editor, source, GN_BOOL);
   gn_sketch_block *head = editor->block, *tail = gn_cut_block(editor);
   gn_emit_branch(editor, condition);

   for (uint32_t left = blocks - 1; left; left--) {
      gn_move_to_end(editor, gn_sketch_add_block(editor->function));
      lead(head, editor->block);
      lead(editor->block, tail);
      bool repeats = chosen && gn_chance(&editor->random, editor->style.twins ? 80 : 10);
      if (guards && !chosen)
         chosen = emit_bare_load(editor, type, index, limit);
      else if (repeats && !guards)
         chosen = gn_emit_twin(editor, chosen);
      else if (gn_chance(&editor->random, 25))
         chosen = gn_emit_shuffle(editor, source, type);
      else
         chosen = gn_emit_use(editor, source, type);
      gn_emit_write(editor, reg, chosen);
   }
   if (blocks == GN_SMALL_REGION)
      lead(head, tail);
   if (!guards)
      gn_swap_with_any(&editor->random, &head->successors, 0, 0);
   sink_at_start(editor, tail, reg);
}

typedef struct {
   gn_type type;
   uint64_t start, step, limit;
   gn_op comparison;
   bool descends;
   bool stays_if_true;
   bool misses; /* it steps over its limit for ever */
} count;

static count choose_count(gn_editor *editor, uint32_t least_trips)
{
   static const gn_op staying[] = {GN_OP_ILT, GN_OP_ULT, GN_OP_INE};
   static const gn_op leaving[] = {GN_OP_ILE, GN_OP_ULE, GN_OP_IEQ};
   gn_random *random = &editor->random;
   count plan = {.type = {gn_random_width(editor, GN_WIDTHS_INT), 1}};
   plan.stays_if_true = gn_chance(random, 60);
   plan.comparison = plan.stays_if_true ? gn_one_of(random, staying) : gn_one_of(random, leaving);
   plan.descends = gn_chance(random, 30);
   plan.step = gn_chance(random, 70) ? 1 : gn_between(random, 2, 3);
   plan.misses = gn_op_is(plan.comparison, GN_COMMUTES) && gn_chance(random, MISS_PERCENT);
   /* So large that the counter is soon seen to repeat. */
   if (plan.misses)
      plan.step <<= plan.type.bits - gn_between(random, 3, 6);

   /* A test for equality lets the counter wrap round. */
   uint64_t low = gn_op_is(plan.comparison, GN_COMMUTES)
                     ? gn_random_lane(editor, plan.type.bits, false)
                     : gn_few(random);
   uint64_t high =
      low + plan.step * gn_between(random, least_trips, gn_chance(random, 90) ? 4 : MAX_TRIPS);
   high += plan.misses;
   plan.start = plan.descends ? high : low;
   plan.limit = plan.descends ? low : high;
   return plan;
}

static void end_with_test(gn_editor *editor, const count *plan, gn_value counter,
                          gn_sketch_block *inside, gn_sketch_block *outside)
{
   gn_value limit = gn_emit_splat(editor, plan->type, plan->limit);
   gn_emit_branch(editor, plan->stays_if_true != plan->descends
                             ? gn_emit_binary(editor, plan->comparison, counter, limit)
                             : gn_emit_binary(editor, plan->comparison, limit, counter));
   lead(editor->block, plan->stays_if_true ? inside : outside);
   lead(editor->block, plan->stays_if_true ? outside : inside);
}

static void emit_loop_effects(gn_editor *editor, gn_value part)
{
   if (gn_chance(&editor->random, 25))
      gn_emit_output(editor, part);
   if (gn_chance(&editor->random, CALL_PERCENT))
      gn_emit_call_with_array(editor);
   if (gn_has_threads(editor) ? editor->style.lockstep && gn_chance(&editor->random, 50)
                              : gn_chance(&editor->random, 1))
      gn_emit_exchange(editor, true);
}

/* The small form has its test last, and the other first. One that never ends does nothing else. */
void gn_insert_counted_loop(gn_editor *editor, uint32_t blocks)
{
   gn_move_anywhere(editor);
   count plan = choose_count(editor, blocks == GN_SMALL_REGION);
   gn_type type = gn_random_type(editor, GN_WIDTHS_INT);
   gn_value initial = gn_emit_leaf(editor, type);
   uint32_t total = gn_add_variable(editor, type), counter = gn_add_variable(editor, plan.type);
   gn_emit_write(editor, total, initial);
   gn_emit_write(editor, counter, gn_emit_splat(editor, plan.type, plan.start));
   gn_sketch_block *tail = gn_cut_block(editor), *header = gn_sketch_add_block(editor->function);
   gn_sketch_block *body =
      blocks == GN_SMALL_REGION ? header : gn_sketch_add_block(editor->function);
   header->hint = gn_random_hint(editor);
   lead(editor->block, header);

   gn_move_to_end(editor, body);
   gn_value now = gn_emit_read(editor, counter), part = gn_emit_use(editor, now, type);
   gn_emit_write(editor, total, gn_emit_fold(editor, gn_emit_read(editor, total), part));
   if (!plan.misses)
      emit_loop_effects(editor, part);
   gn_value step = gn_emit_splat(editor, plan.type, plan.step);
   gn_value next = gn_emit_binary(editor, plan.descends ? GN_OP_ISUB : GN_OP_IADD, now, step);
   gn_emit_write(editor, counter, next);
   if (body != header) {
      lead(body, header);
      gn_move_to_end(editor, header);
      next = gn_emit_read(editor, counter);
   }
   end_with_test(editor, &plan, next, body, tail);
   if (!plan.misses)
      sink_at_start(editor, tail, total);
}

void gn_add_choice(gn_editor *editor)
{
   gn_insert_choice(editor, GN_SMALL_REGION + gn_chance(&editor->random, 60));
}

void gn_add_counted_loop(gn_editor *editor)
{
   gn_insert_counted_loop(editor, GN_SMALL_REGION + gn_chance(&editor->random, 50));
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
