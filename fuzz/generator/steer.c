/* Conditions that let a program run its loops a few times, and then end.
 *
 * A random condition is mostly the same in every iteration, so its loop runs once or for ever.
 * Instead, a branch on a cycle rolls dice: a variable that starts from the input, and takes a step
 * of a congruential generator at each roll. The further a successor is from a return, the less
 * often it is taken. Execution is then a random walk that drifts to a return, whatever the graph,
 * and each input walks another way.
 */
#include "fuzz/generator/editor.h"

enum {
   ODDS = 16, /* chances are in sixteenths: the top four bits of a roll */
   ODDS_SHIFT = 28,
   MAX_COUNTERS = 2,
   MAX_DELAYS = 2,
   FLAG_PERCENT = 10,
   /* A switch that can lose no more ground than this takes all its cases equally often. */
   HARMLESS_SETBACK = 4,
};

typedef struct {
   gn_editor *editor;
   uint32_t *distance; /* by block: to a return */
   int32_t *cycles;    /* by rank in reverse postorder: the retreating edges that span it */
   uint32_t dice;      /* a register, or GN_NONE */
   uint32_t counters, delays;
} steerer;

uint32_t *gn_distances_to_return(void *owner, const gn_graph *graph)
{
   uint32_t *distance = gn_array_of_none(owner, graph->block_count);
   uint32_t *queue = gn_array_unset(distance, uint32_t, graph->block_count), count = 0;
   for (uint32_t block = 0; block < graph->block_count; block++) {
      if (gn_successor_count(graph, block) == 0)
         distance[queue[count++] = block] = 0;
   }
   for (uint32_t i = 0; i < count; i++) {
      gn_foreach_predecessor(before, graph, queue[i]) {
         if (distance[before] == GN_NONE)
            distance[queue[count++] = before] = distance[queue[i]] + 1;
      }
   }
   return distance;
}

static void find_cycles(steerer *state, gn_context *scratch)
{
   const gn_graph *graph = state->editor->function->graph;
   const uint32_t *rank = state->editor->function->dominance->rank;
   state->cycles = gn_array(scratch, int32_t, graph->block_count + 1);
   for (uint32_t block = 0; block < graph->block_count; block++) {
      gn_foreach_successor(target, graph, block) {
         if (rank[target] <= rank[block]) {
            state->cycles[rank[target]]++;
            state->cycles[rank[block] + 1]--;
         }
      }
   }
   for (uint32_t i = 1; i < graph->block_count; i++)
      state->cycles[i] += state->cycles[i - 1];
}

static gn_value emit_zero(gn_editor *editor)
{
   return gn_emit_word(editor, 0);
}

/* It is the same for all threads only if they are in lockstep, and likewise for all calls. */
static gn_value emit_seed(gn_editor *editor)
{
   uint32_t size = gn_draft_buffer_size(editor->draft, GN_COMMON_BUFFER);
   gn_value index = gn_emit_word(editor, gn_below(&editor->random, size));
   gn_value seed = gn_emit(editor, GN_OP_LOAD, GN_WORD, index, NULL);
   seed->immediate = GN_COMMON_BUFFER;
   if (editor->function->parameters.count && !editor->style.lockstep) {
      gn_value parameter = gn_emit_access(editor, GN_OP_PARAMETER, GN_WORD, 0, NULL);
      seed = gn_emit_fold(editor, seed, gn_emit_use(editor, parameter, GN_WORD));
   }
   if (!gn_has_threads(editor) || editor->style.lockstep)
      return seed;
   return gn_emit_fold(editor, seed, gn_emit_thread_number(editor, true));
}

/* A new variable, which the entry sets. */
static uint32_t declare(gn_editor *editor, gn_value (*emit_initial)(gn_editor *editor))
{
   gn_sketch_block *block = editor->block;
   uint32_t reg = gn_add_variable(editor, GN_WORD);
   gn_move_to_end(editor, editor->function->blocks.items[0]);
   gn_emit_write(editor, reg, emit_initial(editor));
   gn_move_to_end(editor, block);
   return reg;
}

/* One constant is the multiplier, the increment and the threshold of a roll, which keeps
 * conditions from crowding out other code. Being 5 modulo 8, it gives the full period. */
static gn_value emit_odds(gn_editor *editor, uint32_t chance)
{
   uint32_t noise = gn_below(&editor->random, 1 << (ODDS_SHIFT - 5));
   return gn_emit_word(editor, chance << ODDS_SHIFT | noise << 3 | 5);
}

static gn_value roll(steerer *state, gn_value odds)
{
   gn_editor *editor = state->editor;
   if (state->dice == GN_NONE)
      state->dice = declare(editor, emit_seed);
   gn_value product = gn_emit_binary(editor, GN_OP_IMUL, gn_emit_read(editor, state->dice), odds);
   return gn_emit_write(editor, state->dice, gn_emit_binary(editor, GN_OP_IADD, product, odds));
}

/* Takes the way out from the nth time on. */
static gn_value count_up(steerer *state, uint32_t way_out)
{
   gn_editor *editor = state->editor;
   uint32_t counter = declare(editor, emit_zero);
   state->counters++;
   gn_value last = gn_emit_read(editor, counter);
   gn_value next = gn_emit_binary(editor, GN_OP_IADD, last, gn_emit_word(editor, 1));
   gn_emit_write(editor, counter, next);
   gn_value limit = gn_emit_word(editor, gn_between(&editor->random, 2, 6));
   return way_out == 0 ? gn_emit_binary(editor, GN_OP_ILE, limit, next)
                       : gn_emit_binary(editor, GN_OP_ILT, next, limit);
}

/* Decides by the condition of the last visit, which is then live beside that of this one. */
static gn_value delay(steerer *state, gn_value condition, uint32_t at_first)
{
   gn_editor *editor = state->editor;
   gn_sketch_block *block = editor->block;
   gn_type type = gn_sketch_result_type(condition);
   uint32_t reg = gn_add_variable(editor, type);
   state->delays++;
   gn_value last = gn_emit_read(editor, reg);
   gn_emit_write(editor, reg, condition);
   gn_move_to_end(editor, editor->function->blocks.items[0]);
   gn_emit_write(editor, reg, gn_emit_splat(editor, type, at_first));
   gn_move_to_end(editor, block);
   return last;
}

typedef struct {
   uint32_t way_out; /* the successor nearest to a return */
   uint32_t setback; /* how much further the furthest is */
   uint32_t chance;  /* of taking the way out */
   bool matters;     /* a wrong condition could keep the program from ending */
} prospect;

static prospect survey(const steerer *state, const gn_sketch_block *block)
{
   prospect ahead = {0};
   uint32_t nearest = GN_NONE, furthest = 0;
   for (uint32_t i = 0; i < block->successors.count; i++) {
      uint32_t distance = state->distance[block->successors.items[i]->index];
      if (distance < nearest) {
         nearest = distance;
         ahead.way_out = i;
      }
      furthest = GN_MAX(furthest, distance);
   }
   ahead.setback = furthest - nearest;
   uint32_t rank = state->editor->function->dominance->rank[block->index];
   ahead.matters = ahead.setback > 0 && (furthest == GN_NONE || state->cycles[rank] > 0);

   uint64_t patience = state->editor->style.patience;
   uint32_t straying = ODDS * patience / (patience + ahead.setback + 1);
   if (ahead.matters)
      ahead.chance = ODDS - GN_MAX(straying, 1);
   else /* a short cut would leave most of the program unrun */
      ahead.chance = GN_MAX(ODDS / (ahead.setback + 2), 1);
   return ahead;
}

/* Whether the condition is left to the program's data. */
static bool is_free(steerer *state, prospect ahead)
{
   return !ahead.matters && !state->editor->style.lockstep &&
          gn_chance(&state->editor->random, ahead.setback <= 1 ? 60 : 15);
}

/* Some were made in another block, and have to survive what is done to the way from there. */
static gn_value free_condition(gn_editor *editor)
{
   gn_value earlier = gn_chance(&editor->random, 30) ? gn_earlier_value(editor, 1) : NULL;
   if (earlier && gn_same_type(gn_sketch_result_type(earlier), GN_BOOL))
      return earlier;
   return (gn_chance(&editor->random, 30) ? gn_emit_above : gn_emit_expression)(editor, GN_BOOL);
}

static gn_value branch_condition(steerer *state, prospect ahead)
{
   gn_editor *editor = state->editor;
   if (editor->style.constant_branches && gn_chance(&editor->random, 30))
      return gn_emit_splat(editor, GN_BOOL,
                           ahead.matters ? ahead.way_out == 0 : gn_chance(&editor->random, 50));
   if (is_free(state, ahead))
      return free_condition(editor);
   bool ends = ahead.matters && ahead.setback <= GN_MAX_BLOCKS;
   /* A flag: it takes the way out from the second time on. */
   if (ends && state->delays < MAX_DELAYS && gn_chance(&editor->random, FLAG_PERCENT))
      return delay(state, gn_emit_splat(editor, GN_BOOL, ahead.way_out == 0), ahead.way_out != 0);
   if (ends && editor->style.counters && state->counters < MAX_COUNTERS)
      return count_up(state, ahead.way_out);
   gn_value odds = emit_odds(editor, ahead.way_out == 0 ? ahead.chance : ODDS - ahead.chance);
   gn_value condition = gn_emit_binary(editor, GN_OP_ULT, roll(state, odds), odds);
   return ends && state->delays < MAX_DELAYS &&
                gn_chance(&editor->random, editor->style.delay_percent)
             ? delay(state, condition, ahead.way_out != 0)
             : condition;
}

static gn_value switch_selector(steerer *state, prospect ahead, uint32_t cases)
{
   gn_editor *editor = state->editor;
   if (editor->style.constant_branches && gn_chance(&editor->random, 20))
      return gn_emit_word(editor,
                          ahead.matters ? ahead.way_out : gn_below(&editor->random, cases + 1));
   if (is_free(state, ahead))
      return gn_emit_expression(editor, GN_WORD);
   /* A state machine: any case at first, and then the way out. */
   if (ahead.matters && ahead.setback <= GN_MAX_BLOCKS && state->delays < MAX_DELAYS &&
       gn_chance(&editor->random, FLAG_PERCENT))
      return delay(state, gn_emit_word(editor, ahead.way_out), gn_below(&editor->random, cases));
   gn_value odds = emit_odds(editor, ahead.chance), rolled = roll(state, odds);
   gn_value shift = gn_emit_word(editor, (uint32_t)__builtin_clz(cases - 1));
   if (!ahead.matters || ahead.setback <= HARMLESS_SETBACK)
      return gn_emit_binary(editor, GN_OP_USHR, rolled, shift);

   /* The roll's top bits decide whether to stray, so its square decides where to. */
   gn_value square = gn_emit_binary(editor, GN_OP_IMUL, rolled, rolled);
   gn_value elsewhere = gn_emit_binary(editor, GN_OP_USHR, square, shift);
   gn_value leaves = gn_emit_binary(editor, GN_OP_ULT, rolled, odds);
   gn_value way_out = gn_emit_word(editor, ahead.way_out);
   gn_value selector = gn_emit(editor, GN_OP_SELECT, GN_WORD, leaves, way_out);
   selector->operands[2].value = elsewhere;
   return selector;
}

void gn_emit_branch(gn_editor *editor, gn_value condition)
{
   gn_value branch = gn_emit(editor, GN_OP_BRANCH, GN_WORD, condition, NULL);
   branch->variant = gn_random_hint(editor);
}

static void steer_block(steerer *state, gn_sketch_block *block)
{
   gn_editor *editor = state->editor;
   uint32_t cases = block->successors.count;
   gn_move_to_end(editor, block);
   prospect ahead = survey(state, block);
   bool is_switch = cases > 2 || (editor->style.switches && !editor->function->outline &&
                                  gn_chance(&editor->random, 10));
   if (is_switch)
      gn_emit(editor, GN_OP_SWITCH, GN_WORD, switch_selector(state, ahead, cases), NULL);
   else
      gn_emit_branch(editor, branch_condition(state, ahead));
}

static bool lacks_condition(const gn_sketch_block *block)
{
   return block->successors.count > 1 && !gn_has_condition(block);
}

void gn_steer(gn_editor *editor)
{
   bool needed = false;
   gn_foreach_sketch_block(block, editor->function)
      needed |= lacks_condition(block);
   if (!needed)
      return;

   gn_sketch_settle_flow(editor->function);
   steerer state = {.editor = editor, .dice = GN_NONE};
   gn_context *scratch = gn_context_create(editor->sketch);
   state.distance = gn_distances_to_return(scratch, editor->function->graph);
   find_cycles(&state, scratch);
   gn_foreach_sketch_block(block, editor->function) {
      if (lacks_condition(block))
         steer_block(&state, block);
   }
   gn_free(scratch);
}

void gn_unsteer(gn_sketch_block *block)
{
   block->instrs.count -= gn_has_condition(block);
}
