/* A value's live set is a few runs of numbered points, found without visiting each point.
 *
 * The points are the starts and ends of blocks, numbered in postorder of a search against the flow.
 * All of a point's subtree leads to it. So where a value is live it is live in the whole subtree,
 * less the subtree at the start of the value's own block: at most two runs. What remains is to
 * follow the edges that come into those runs from elsewhere. A segment tree finds them, since each
 * of its nodes knows the span of points that lead into it.
 *
 * The search takes the longest way first, so that a main line of code is one subtree, and a value
 * crosses any length of it in logarithmic time. At worst it costs that for each point that it is
 * live at.
 */
#include "ir/analysis/liveness.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
   uint32_t first, end;
} run;

struct gn_liveness {
   uint32_t *number;    /* by point; GN_NONE if it is unreachable */
   uint32_t *first_run; /* by value, and one more */
   run *runs;           /* those of one value ascend, and do not touch */
   uint32_t value_count;
};

typedef struct {
   run sources;    /* spans the numbers of all points that lead directly to one of its own */
   uint32_t value; /* the last that was found live in all of it */
} segment;

typedef struct {
   const gn_function *function;
   const gn_dominance *dominance;
   gn_context *scratch;
   uint32_t *number;          /* by point */
   uint32_t *point, *subtree; /* by number: the point, and the first number in its subtree */
   segment *segments;         /* a heap from 1, whose leaves are the numbers */
   uint32_t count, leaf_count;
   gn_indices pending; /* numbers at which the value in hand is live */
   GN_VECTOR(run) runs;
} solver;

static uint32_t start_of(uint32_t block)
{
   return 2 * block;
}

static uint32_t end_of(uint32_t block)
{
   return 2 * block + 1;
}

/* ---- Numbering ---- */

/* By block: its predecessor on the longest way from the entry. Returns the farthest block. */
static uint32_t find_longest_ways(const solver *s, uint32_t *previous)
{
   const gn_graph *graph = s->function->graph;
   uint32_t *length = gn_array(s->scratch, uint32_t, graph->block_count), farthest = 0;
   for (uint32_t rank = 1; rank < s->dominance->reachable_count; rank++) {
      uint32_t block = s->dominance->order[rank];
      gn_foreach_predecessor(source, graph, block) {
         if (s->dominance->rank[source] < rank && length[source] >= length[block]) {
            length[block] = length[source] + 1;
            previous[block] = source;
         }
      }
      farthest = length[block] > length[farthest] ? block : farthest;
   }
   return farthest;
}

typedef struct {
   uint32_t block, tried, first_number;
} visit;

/* `previous` becomes GN_NONE for each block that is met. */
static void number_from(solver *s, uint32_t block, uint32_t *previous, visit *path)
{
   const gn_graph *graph = s->function->graph;
   uint32_t depth = 0;
   do {
      if (previous[block] != GN_NONE) {
         path[depth++] = (visit){block, 0, s->count};
         block = previous[block];
         previous[path[depth - 1].block] = GN_NONE;
      } else if (depth > 0) {
         visit *top = &path[depth - 1];
         if (top->tried < gn_predecessor_count(graph, top->block)) {
            block = gn_predecessors(graph, top->block)[top->tried++];
            continue;
         }
         for (uint32_t point = start_of(top->block); point <= end_of(top->block); point++) {
            s->point[s->count] = point;
            s->subtree[s->count] = top->first_number;
            s->number[point] = s->count++;
         }
         depth--;
      }
   } while (depth > 0);
}

static void number_points(solver *s)
{
   uint32_t block_count = s->function->graph->block_count;
   uint32_t *previous = gn_array_of_none(s->scratch, block_count);
   visit *path = gn_array_unset(s->scratch, visit, block_count);
   s->number = gn_array_of_none(s->scratch, 2 * block_count);
   s->point = gn_array_unset(s->scratch, uint32_t, 2 * block_count);
   s->subtree = gn_array_unset(s->scratch, uint32_t, 2 * block_count);
   previous[0] = 0;
   number_from(s, find_longest_ways(s, previous), previous, path);
   for (uint32_t rank = s->dominance->reachable_count; rank-- > 0;)
      number_from(s, s->dominance->order[rank], previous, path);
}

/* ---- The segment tree ---- */

static void add_sources_to_pending(solver *s, uint32_t number)
{
   uint32_t block = s->point[number] / 2;
   if (s->point[number] == end_of(block)) {
      gn_push(s->scratch, &s->pending, s->number[start_of(block)]);
      return;
   }
   gn_foreach_predecessor(source, s->function->graph, block) {
      if (s->number[end_of(source)] != GN_NONE)
         gn_push(s->scratch, &s->pending, s->number[end_of(source)]);
   }
}

static run span_of(run a, run b)
{
   return (run){GN_MIN(a.first, b.first), GN_MAX(a.end, b.end)};
}

static void build_segments(solver *s)
{
   for (s->leaf_count = 1; s->leaf_count < s->count;)
      s->leaf_count *= 2;
   segment *segments = s->segments = gn_array_unset(s->scratch, segment, 2 * s->leaf_count);
   for (uint32_t node = 2 * s->leaf_count; node-- > 1;) {
      run sources = {GN_NONE, 0};
      if (node < s->leaf_count)
         sources = span_of(segments[2 * node].sources, segments[2 * node + 1].sources);
      else if (node - s->leaf_count < s->count)
         add_sources_to_pending(s, node - s->leaf_count);
      while (s->pending.count) {
         uint32_t source = gn_pop(&s->pending);
         sources = span_of(sources, (run){source, source + 1});
      }
      segments[node] = (segment){sources, GN_NONE};
   }
}

static bool is_within(run inner, run outer)
{
   return inner.first >= outer.first && inner.end <= outer.end;
}

/* Notes that the value is live in `live`, as far as that lies in `own`, the numbers of `node`. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the logarithm of GN_MAX_BLOCKS */
static void cover(solver *s, uint32_t value, run live, uint32_t node, run own)
{
   segment *self = &s->segments[node];
   if (self->value == value)
      return;
   if (is_within(own, live)) {
      self->value = value;
      bool is_closed = is_within(self->sources, live);
      if (is_closed || node >= s->leaf_count) {
         gn_push(s->scratch, &s->runs, own);
         if (!is_closed)
            add_sources_to_pending(s, own.first);
         return;
      }
   }
   uint32_t middle = (own.first + own.end) / 2;
   if (live.first < middle)
      cover(s, value, live, 2 * node, (run){own.first, middle});
   if (live.end > middle)
      cover(s, value, live, 2 * node + 1, (run){middle, own.end});
}

static void cover_run(solver *s, uint32_t value, uint32_t first, uint32_t end)
{
   if (first == end)
      return;
   /* Most runs are short, so begin at the lowest node that holds this one. */
   unsigned height = end - first == 1 ? 0 : 32 - __builtin_clz(first ^ (end - 1));
   uint32_t node = (s->leaf_count + first) >> height, start = first >> height << height;
   for (uint32_t above = node; above > 0; above /= 2) {
      if (s->segments[above].value == value)
         return;
   }
   cover(s, value, (run){first, end}, node, (run){start, start + (1u << height)});
}

/* ---- Values ---- */

static int by_first(const void *a, const void *b)
{
   uint32_t left = ((const run *)a)->first, right = ((const run *)b)->first;
   return (left > right) - (left < right);
}

static void join_runs(solver *s, uint32_t from)
{
   run *runs = s->runs.items, *last = runs + from;
   qsort(last, s->runs.count - from, sizeof(run), by_first);
   for (const run *next = last + 1; next < runs + s->runs.count; next++) {
      if (next->first <= last->end)
         *last = span_of(*last, *next);
      else
         *++last = *next;
   }
   s->runs.count = (uint32_t)(last + 1 - runs);
}

static void find_runs(solver *s, const gn_instr *value)
{
   uint32_t home = s->number[start_of(value->block->index)], from = s->runs.count;
   gn_foreach_use(use, value) {
      uint32_t block = gn_use_block(s->function, use);
      uint32_t at = s->number[gn_use_instr(use)->op == GN_OP_PHI ? end_of(block) : start_of(block)];
      if (at != home && at != GN_NONE)
         gn_push(s->scratch, &s->pending, at);
   }
   while (s->pending.count) {
      uint32_t at = gn_pop(&s->pending);
      if (home > at || home < s->subtree[at]) {
         cover_run(s, value->index, s->subtree[at], at + 1);
      } else {
         cover_run(s, value->index, s->subtree[at], s->subtree[home]);
         cover_run(s, value->index, home + 1, at + 1);
      }
   }
   if (s->runs.count > from)
      join_runs(s, from);
}

static gn_liveness *pack(void *owner, const solver *s, const uint32_t *first_run)
{
   size_t points = 2 * (size_t)s->function->graph->block_count, values = s->function->index_count;
   size_t size = s->runs.count * sizeof(run) + (points + values + 1) * sizeof(uint32_t);
   gn_liveness *liveness = gn_alloc(owner, GN_KIND_LIVENESS, sizeof(gn_liveness) + size);
   liveness->value_count = s->function->index_count;
   liveness->runs = (run *)(liveness + 1);
   liveness->number = (uint32_t *)(liveness->runs + s->runs.count);
   liveness->first_run = liveness->number + points;
   if (s->runs.count)
      memcpy(liveness->runs, s->runs.items, s->runs.count * sizeof(run));
   memcpy(liveness->number, s->number, points * sizeof(uint32_t));
   memcpy(liveness->first_run, first_run, (values + 1) * sizeof(uint32_t));
   return liveness;
}

static gn_liveness *solve(gn_function *function)
{
   solver s = {function, gn_dominance_of(function), .scratch = gn_context_create(function)};
   number_points(&s);
   build_segments(&s);

   const gn_instr **values = gn_array(s.scratch, const gn_instr *, function->index_count);
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block)
         values[instr->index] = instr;
   }
   uint32_t *first_run = gn_array(s.scratch, uint32_t, (size_t)function->index_count + 1);
   for (uint32_t index = 0; index < function->index_count; index++) {
      if (values[index])
         find_runs(&s, values[index]);
      first_run[index + 1] = s.runs.count;
   }
   gn_liveness *liveness = pack(function, &s, first_run);
   gn_free(s.scratch);
   return liveness;
}

const gn_liveness *gn_liveness_of(gn_function *function)
{
   if (!(gn_valid_analyses(function) & GN_ANALYSIS_LIVENESS)) {
      function->liveness = solve(function);
      function->valid_analyses |= GN_ANALYSIS_LIVENESS;
   }
   return function->liveness;
}

static bool is_live_at(const gn_liveness *liveness, uint32_t value, uint32_t point)
{
   if (value >= liveness->value_count)
      return false;
   uint32_t number = liveness->number[point];
   for (uint32_t low = liveness->first_run[value], high = liveness->first_run[value + 1];
        low < high;) {
      uint32_t middle = low + (high - low) / 2;
      if (number < liveness->runs[middle].first)
         high = middle;
      else if (number >= liveness->runs[middle].end)
         low = middle + 1;
      else
         return true;
   }
   return false;
}

bool gn_is_live_in(const gn_liveness *liveness, uint32_t value, uint32_t block)
{
   return is_live_at(liveness, value, start_of(block));
}

bool gn_is_live_out(const gn_liveness *liveness, uint32_t value, uint32_t block)
{
   return is_live_at(liveness, value, end_of(block));
}
