/* Loops with a counter, in the forms that decide whether one may be unrolled or removed. */
#include "fuzz/generator/edits.h"

enum {
   FEW_TRIPS = 4,
   MANY_TRIPS = 20,
   MOST_TRIPS = 300, /* more than a byte counts */
   TRIPS_PER_FUEL = 20,
   MISS_PERCENT = 50, /* of idle loops that test for equality */
   CALL_PERCENT = 3,
};

typedef struct {
   gn_type type;
   uint64_t start, step, limit;
   gn_op comparison;
   bool descends;
   bool stays_if_true;
   bool misses;      /* it steps over its limit for ever, or the limit runs ahead of it */
   bool limit_moves; /* only if it misses */
   bool looks_back;  /* the test also takes the last trip's count, so that one phi feeds another */
} count;

typedef struct {
   gn_editor *editor;
   count plan;
   gn_value limit; /* NULL if it is the plan's, or moves */
   gn_type type;   /* of the total */
   uint32_t counter, total, moving_limit;
   gn_value earlier_count; /* or NULL */
   gn_value exit_marks[2]; /* made ahead of the loop, or NULL: they tell by which way it left */
   uint32_t exit_taken;
   gn_sketch_block *header, *tail;
} loop;

static uint32_t choose_trips(gn_editor *editor)
{
   gn_random *random = &editor->random;
   if (gn_chance(random, 88))
      return gn_below(random, FEW_TRIPS + 1);
   if (gn_chance(random, 75) || gn_has_threads(editor))
      return gn_between(random, FEW_TRIPS, MANY_TRIPS);
   uint32_t trips = gn_between(random, MANY_TRIPS, MOST_TRIPS);
   gn_grant_fuel(editor, trips / TRIPS_PER_FUEL);
   return trips;
}

/* Sometimes the count goes across zero, or across the point at which signed numbers wrap. */
static uint64_t choose_lowest(gn_editor *editor, const count *plan)
{
   gn_random *random = &editor->random;
   if (gn_op_is(plan->comparison, GN_COMMUTES))
      return gn_random_lane(editor, plan->type.bits, false);
   if (gn_chance(random, 80))
      return gn_few(random);
   uint64_t turn = (uint64_t)gn_chance(random, 50) << (plan->type.bits - 1);
   return turn - gn_between(random, 1, FEW_TRIPS);
}

static count choose_count(gn_editor *editor, uint32_t least_trips, bool is_idle)
{
   static const gn_op staying[] = {GN_OP_ILT, GN_OP_ULT, GN_OP_INE};
   static const gn_op leaving[] = {GN_OP_ILE, GN_OP_ULE, GN_OP_IEQ};
   gn_random *random = &editor->random;
   count plan = {.type = {gn_random_width(editor, GN_WIDTHS_INT), 1}};
   plan.stays_if_true = gn_chance(random, 60);
   plan.comparison = plan.stays_if_true ? gn_one_of(random, staying) : gn_one_of(random, leaving);
   plan.descends = gn_chance(random, 30);
   plan.step = gn_chance(random, 70) ? 1 : gn_between(random, 2, 3);
   plan.misses =
      is_idle && gn_op_is(plan.comparison, GN_COMMUTES) && gn_chance(random, MISS_PERCENT);
   plan.limit_moves = plan.misses && gn_chance(random, 40);
   plan.looks_back = !gn_op_is(plan.comparison, GN_COMMUTES) && gn_chance(random, 15);
   /* An endless loop must soon be seen to repeat. */
   if (plan.limit_moves)
      plan.type.bits = 8;
   else if (plan.misses)
      plan.step <<= plan.type.bits - gn_between(random, 3, 6);

   uint64_t low = choose_lowest(editor, &plan), trips = choose_trips(editor);
   uint64_t high = low + plan.step * GN_MAX(trips, least_trips) + plan.misses;
   if (!gn_op_is(plan.comparison, GN_COMMUTES))
      high += gn_below(random, (uint32_t)plan.step);
   plan.start = plan.descends ? high : low;
   plan.limit = plan.descends ? low : high;
   return plan;
}

/* Up to three steps beyond the plan's, as the input says. */
static gn_value emit_unknown_limit(gn_editor *editor, const count *plan)
{
   gn_value unknown = gn_emit_load(editor, plan->type);
   gn_value steps =
      gn_emit_binary(editor, GN_OP_AND, unknown, gn_emit_splat(editor, plan->type, 3));
   return gn_emit_binary(editor, plan->descends ? GN_OP_ISUB : GN_OP_IADD,
                         gn_emit_splat(editor, plan->type, plan->limit), steps);
}

static void mark_exit(const loop *l, unsigned which)
{
   if (l->exit_marks[which])
      gn_emit_write(l->editor, l->exit_taken, l->exit_marks[which]);
}

static void begin_loop(loop *l, bool marks_exits)
{
   gn_editor *editor = l->editor;
   if (marks_exits) {
      l->exit_taken = gn_add_variable(editor, GN_WORD);
      for (unsigned i = 0; i < GN_COUNT_OF(l->exit_marks); i++)
         l->exit_marks[i] = gn_emit_leaf(editor, GN_WORD);
   }
   l->type = gn_random_type(editor, GN_WIDTHS_INT);
   gn_value initial = gn_emit_leaf(editor, l->type);
   l->total = gn_add_variable(editor, l->type);
   l->counter = gn_add_variable(editor, l->plan.type);
   gn_emit_write(editor, l->total, initial);
   gn_emit_write(editor, l->counter, gn_emit_splat(editor, l->plan.type, l->plan.start));
   if (l->plan.limit_moves) {
      l->moving_limit = gn_add_variable(editor, l->plan.type);
      gn_emit_write(editor, l->moving_limit, gn_emit_splat(editor, l->plan.type, l->plan.limit));
   } else if (l->plan.step == 1 && !editor->style.lockstep && gn_chance(&editor->random, 15)) {
      l->limit = emit_unknown_limit(editor, &l->plan);
   }
   uint32_t lagging = l->plan.looks_back ? gn_add_variable(editor, l->plan.type) : GN_NONE;
   if (l->plan.looks_back)
      gn_emit_write(editor, lagging, gn_emit_read(editor, l->counter));
   l->tail = gn_cut_block(editor);
   l->header = gn_sketch_add_block(editor->function);
   l->header->hint = gn_random_hint(editor);
   gn_lead(editor->block, l->header);
   gn_move_to_end(editor, l->header);
   mark_exit(l, 0);
   if (l->plan.looks_back) {
      l->earlier_count = gn_emit_read(editor, lagging);
      gn_emit_write(editor, lagging, gn_emit_read(editor, l->counter));
   }
}

static void end_with_test(const loop *l, gn_value counter, gn_sketch_block *inside)
{
   gn_editor *editor = l->editor;
   const count *plan = &l->plan;
   if (l->earlier_count)
      counter = gn_emit_binary(editor, GN_OP_IADD, counter,
                               gn_emit_binary(editor, GN_OP_ISUB, counter, l->earlier_count));
   gn_value limit = plan->limit_moves ? gn_emit_read(editor, l->moving_limit)
                    : l->limit        ? l->limit
                                      : gn_emit_splat(editor, plan->type, plan->limit);
   gn_value test = plan->stays_if_true != plan->descends
                      ? gn_emit_binary(editor, plan->comparison, counter, limit)
                      : gn_emit_binary(editor, plan->comparison, limit, counter);
   /* A switch takes its first edge for 0, and a branch for true. */
   bool switches = editor->style.switches && gn_chance(&editor->random, 15);
   if (switches)
      gn_emit(editor, GN_OP_SWITCH, GN_WORD, gn_emit(editor, GN_OP_ZEXT, GN_WORD, test, NULL),
              NULL);
   else
      gn_emit_branch(editor, test);
   gn_lead(editor->block, plan->stays_if_true != switches ? inside : l->tail);
   gn_lead(editor->block, plan->stays_if_true != switches ? l->tail : inside);
}

static gn_value emit_step(const loop *l, uint32_t reg, gn_value now)
{
   gn_value step = gn_emit_splat(l->editor, l->plan.type, l->plan.step);
   gn_op op = l->plan.descends ? GN_OP_ISUB : GN_OP_IADD;
   return gn_emit_write(l->editor, reg, gn_emit_binary(l->editor, op, now, step));
}

static gn_value add_to_total(const loop *l, gn_value now)
{
   gn_editor *editor = l->editor;
   gn_value part = gn_emit_use(editor, now, l->type);
   gn_emit_write(editor, l->total, gn_emit_fold(editor, gn_emit_read(editor, l->total), part));
   return part;
}

static void emit_effects(gn_editor *editor, gn_value part)
{
   if (gn_chance(&editor->random, 25))
      gn_emit_output(editor, part);
   if (gn_chance(&editor->random, 10))
      gn_emit_statement(editor);
   if (gn_chance(&editor->random, CALL_PERCENT))
      gn_emit_call_with_state(editor);
   if (gn_has_threads(editor) ? editor->style.lockstep && gn_chance(&editor->random, 50)
                              : gn_chance(&editor->random, 1))
      gn_emit_exchange(editor, true);
}

/* Where a fork leads. To go on to the next trip ahead of the test must not miss the limit. */
static gn_sketch_block *choose_aside(const loop *l, bool is_tested, bool has_own_block)
{
   bool may_continue = is_tested || !gn_op_is(l->plan.comparison, GN_COMMUTES);
   gn_sketch_block *target =
      may_continue && gn_chance(&l->editor->random, has_own_block ? 70 : 40) ? l->header : l->tail;
   if (!has_own_block)
      return target;
   gn_sketch_block *own = gn_sketch_add_block(l->editor->function);
   gn_lead(own, target);
   return own;
}

/* A second way out, or to the next trip, which one trip or the data decide to take. */
static void emit_fork(const loop *l, gn_value now, gn_sketch_block *aside)
{
   gn_editor *editor = l->editor;
   uint64_t way = l->plan.step * gn_below(&editor->random, FEW_TRIPS);
   uint64_t met = l->plan.descends ? l->plan.start - way : l->plan.start + way;
   bool on_true = gn_chance(&editor->random, 50);
   gn_emit_branch(editor, editor->style.lockstep || gn_chance(&editor->random, 50)
                             ? gn_emit_binary(editor, on_true ? GN_OP_IEQ : GN_OP_INE, now,
                                              gn_emit_splat(editor, l->plan.type, met))
                             : gn_emit_use(editor, now, GN_BOOL));
   gn_sketch_block *rest = gn_sketch_add_block(editor->function);
   gn_lead(editor->block, on_true ? aside : rest);
   gn_lead(editor->block, on_true ? rest : aside);
   gn_move_to_end(editor, rest);
   mark_exit(l, 1);
   add_to_total(l, now);
   if (aside == l->header && !gn_op_is(l->plan.comparison, GN_COMMUTES) &&
       gn_chance(&editor->random, 50))
      emit_step(l, l->counter, gn_emit_read(editor, l->counter));
}

/* The smallest form is one block, with its test last. A test that comes first takes another, and
 * a fork one or two. */
static loop insert_loop(gn_editor *editor, uint32_t blocks, bool is_idle)
{
   gn_random *random = &editor->random;
   bool tests_first = blocks > GN_SMALL_REGION && gn_chance(random, 60);
   uint32_t fork_blocks = blocks - GN_SMALL_REGION - tests_first;
   loop l = {.editor = editor, .plan = choose_count(editor, !tests_first, is_idle)};
   begin_loop(&l, fork_blocks && is_idle && gn_chance(random, 50));
   gn_value now = gn_emit_read(editor, l.counter);
   if (tests_first) {
      gn_sketch_block *body = gn_sketch_add_block(editor->function);
      end_with_test(&l, now, body);
      gn_move_to_end(editor, body);
      mark_exit(&l, 1);
   }

   gn_value part = add_to_total(&l, now), next = emit_step(&l, l.counter, now);
   if (l.plan.limit_moves)
      emit_step(&l, l.moving_limit, gn_emit_read(editor, l.moving_limit));
   if (!is_idle || (!l.plan.misses && gn_chance(random, 50)))
      emit_effects(editor, part);
   if (fork_blocks)
      emit_fork(&l, now, choose_aside(&l, tests_first, fork_blocks > 1));
   if (tests_first)
      gn_lead(editor->block, l.header);
   else
      end_with_test(&l, gn_chance(random, 25) ? now : next, l.header);
   return l;
}

void gn_insert_counted_loop(gn_editor *editor, uint32_t blocks)
{
   loop l = insert_loop(editor, blocks, false);
   gn_sink_at_start(editor, l.tail, l.total);
   if (gn_chance(&editor->random, 15))
      gn_sink_at_start(editor, l.tail, l.counter);
}

void gn_insert_idle_loop(gn_editor *editor, uint32_t blocks)
{
   loop l = insert_loop(editor, blocks, true);
   if (l.exit_marks[0])
      gn_sink_at_start(editor, l.tail, l.exit_taken);
}
