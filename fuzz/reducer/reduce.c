/* Tries every kind of cut, round after round, until none helps.
 *
 * A candidate is tested only if it weighs less than the best case. Weights are well ordered, so a
 * reduction ends whatever the cuts do.
 */
#include "fuzz/reducer/reduce.h"

#include <string.h>
#include <xxhash.h>

#include "fuzz/reducer/cut.h"

/* Each counts only if all ahead of it are equal. Last comes the text itself. */
enum {
   PARTS,      /* functions, blocks, edges and instructions */
   OPERANDS,   /* and phis and reads, which are harder to follow than constants */
   ODD_TYPES,  /* lanes beyond the first, and widths other than a word's */
   BACK_EDGES, /* in the order of the text */
   CHARACTERS,
   MEASURE_COUNT
};

typedef struct {
   gn_context *home; /* owns the rest */
   const gn_case *fuzz_case;
   gn_text text;
   uint64_t weight[MEASURE_COUNT];
} candidate;

typedef struct {
   gn_case_test *test;
   void *data;
   gn_context *scratch;
   gn_map *tested; /* by the hash of the text */
   candidate best;

   /* What is being tried. */
   const gn_cutter *cutter;
   uint32_t way;
   bool tidy;
} reducer;

static void weigh_function(uint64_t *weight, const gn_function *function)
{
   const gn_graph *graph = function->graph;
   weight[PARTS] += 1 + graph->block_count + graph->edge_count;
   gn_foreach_block(block, function) {
      gn_foreach_successor(successor, graph, block->index)
         weight[BACK_EDGES] += successor <= block->index;
      gn_foreach_instr(instr, block) {
         weight[PARTS]++;
         weight[OPERANDS] += instr->operand_count + (instr->op != GN_OP_CONST);
         if (gn_has_result(instr))
            weight[ODD_TYPES] +=
               instr->type.lanes - 1 + (instr->type.bits > 1 && instr->type.bits != GN_WORD.bits);
      }
   }
}

static candidate weighed(gn_context *home, const gn_case *fuzz_case)
{
   candidate result = {home, fuzz_case, .text = gn_case_as_text(home, fuzz_case)};
   gn_foreach_function(function, fuzz_case->shader)
      weigh_function(result.weight, function);
   result.weight[CHARACTERS] = result.text.size;
   return result;
}

static bool is_lighter(const candidate *a, const candidate *b)
{
   for (unsigned i = 0; i < MEASURE_COUNT; i++) {
      if (a->weight[i] != b->weight[i])
         return a->weight[i] < b->weight[i];
   }
   return strcmp(a->text.chars, b->text.chars) < 0;
}

static bool is_new(reducer *state, gn_text text)
{
   uint32_t *seen = gn_map_slot(state->tested, XXH3_64bits(text.chars, text.size));
   bool fresh = *seen == GN_NONE;
   *seen = 0;
   return fresh;
}

/* With no cutter, GN_FAILS_ALIKE also stands for a best case that is tidy already. */
static gn_answer attempt(gn_places *places, void *data)
{
   reducer *state = data;
   gn_cut cut = {.original = state->best.fuzz_case,
                 .scratch = gn_context_create(state->scratch),
                 .places = places,
                 .way = state->way};
   const gn_case *made = gn_make_cut(&cut, state->cutter, state->tidy);
   candidate next = made ? weighed(cut.scratch, made) : (candidate){.home = cut.scratch};
   gn_answer answer = state->cutter ? GN_DIFFERS : GN_FAILS_ALIKE;
   if (made && is_lighter(&next, &state->best)) {
      answer = is_new(state, next.text) ? state->test(made, next.text, state->data) : GN_DIFFERS;
      if (answer == GN_FAILS_ALIKE) {
         gn_free(state->best.home);
         state->best = next;
         return answer;
      }
   }
   gn_free(next.home);
   return answer;
}

static gn_answer try_every_cut(reducer *state)
{
   gn_answer result = GN_DIFFERS;
   for (uint32_t i = 0; i < gn_cutter_count; i++) {
      state->cutter = &gn_cutters[i];
      for (state->way = 0; state->way <= state->cutter->more_ways;) {
         gn_answer answer = gn_try_by_halves(attempt, state->cutter->singly, state);
         if (answer == GN_STOP_REDUCING)
            return answer;
         if (answer == GN_FAILS_ALIKE)
            result = answer;
         state->way += answer == GN_DIFFERS || !state->cutter->repeats;
      }
   }
   return result;
}

/* Cuts gain most if what they leave unused goes with them. But some failures need unused code, and
 * some need less code if part of it may be unused. */
static gn_answer run_round(reducer *state)
{
   state->cutter = NULL;
   state->tidy = true;
   gn_answer answer = attempt(NULL, state);
   if (answer == GN_FAILS_ALIKE)
      answer = try_every_cut(state);
   state->tidy = false;
   return answer == GN_DIFFERS ? try_every_cut(state) : answer;
}

void gn_reduce_case(const gn_case *failing, gn_case_test *test, void *data, gn_context *scratch)
{
   gn_case bare = {failing->shader, failing->inputs, .schedule = failing->schedule};
   reducer state = {.test = test,
                    .data = data,
                    .scratch = scratch,
                    .tested = gn_map_create(scratch),
                    .best = weighed(gn_context_create(scratch), &bare)};
   while (run_round(&state) == GN_FAILS_ALIKE)
      continue;
}
