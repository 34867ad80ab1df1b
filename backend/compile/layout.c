/* Puts the blocks in an order in which few need a jump, and settles the branches.
 *
 * Blocks are linked into chains, each falling into the next. Those for which a jump would cost a
 * quadword choose first. Branches all start in the long form, and become compact where they reach.
 * That only shortens other distances, so they still reach afterwards.
 */
#include "backend/compile/bundle.h"

typedef struct {
   uint32_t destination; /* the first block with code on the way from here: see skip_empty_blocks */
   uint32_t exits[2];    /* the destinations of its edges */
   uint32_t previous, next;
   uint32_t other_end; /* for the first or last of a chain */
   uint32_t entries;   /* edges that lead here */
} place;

typedef struct {
   const mir_code *code;
   const mir_schedule *schedule;
   place *places; /* by block, and one more for the end of the program */
   uint32_t end;
   mir_layout *result;
} planner;

static uint32_t target_of(const planner *p, uint32_t block, unsigned edge)
{
   uint32_t target = p->code->blocks.items[block].edges[edge].target;
   return target == GN_NONE ? p->end : target;
}

static bool is_empty(const planner *p, uint32_t block)
{
   return block != p->end && p->schedule->first[block] == p->schedule->first[block + 1];
}

static bool is_kept(const planner *p, uint32_t block)
{
   return p->places[block].destination == block;
}

/* Of a cycle of empty blocks, one is kept, to jump to itself. */
static void skip_empty_blocks(const planner *p)
{
   for (uint32_t start = 0; start <= p->end; start++) {
      uint32_t block = start;
      while (p->places[block].destination == GN_NONE) {
         p->places[block].destination = block;
         if (is_empty(p, block))
            block = target_of(p, block, 0);
      }
      uint32_t destination = p->places[block].destination;
      for (uint32_t passed = start; passed != block; passed = target_of(p, passed, 0))
         p->places[passed].destination = destination;
      if (is_empty(p, block) && destination == block) {
         for (block = target_of(p, block, 0); p->places[block].destination != destination;
              block = target_of(p, block, 0))
            p->places[block].destination = destination;
      }
   }
}

static void find_exits(const planner *p)
{
   for (uint32_t block = 0; block < p->end; block++) {
      uint32_t count = p->code->blocks.items[block].edge_count;
      for (unsigned i = 0; i < 2 && is_kept(p, block); i++) {
         uint32_t exit = p->places[target_of(p, block, i % count)].destination;
         p->places[block].exits[i] = exit;
         p->places[exit].entries += i < count;
      }
   }
}

static void link(const planner *p, uint32_t from, uint32_t to)
{
   place *places = p->places;

   if (places[from].next != GN_NONE || places[to].previous != GN_NONE ||
       places[from].other_end == to)
      return;
   uint32_t head = places[from].other_end, tail = places[to].other_end;
   places[from].next = to;
   places[to].previous = from;
   places[head].other_end = tail;
   places[tail].other_end = head;
}

static bool can_take_jump(const mir_bundle *bundle)
{
   return bundle->kind == MIR_ALU && !bundle->branch;
}

static bool jump_is_free(const planner *p, uint32_t block)
{
   if (is_empty(p, block))
      return false;
   const mir_bundle *last = &p->schedule->bundles.items[p->schedule->first[block + 1] - 1];
   mir_bundle jumping = *last;
   jumping.branch = GN_BRANCH_ALWAYS;
   return can_take_jump(last) && mir_quadwords(&jumping) == mir_quadwords(last);
}

typedef enum {
   ROUND_UNCONTESTED, /* to a block that nothing else leads to */
   ROUND_COSTLY,
   ROUND_REST,
   ROUND_COUNT,
} chain_round;

static void build_chains(const planner *p)
{
   /* With the end ahead of the entry, nothing else can get on the wrong side of either. */
   link(p, p->end, p->places[0].destination);
   for (chain_round round = 0; round < ROUND_COUNT; round++) {
      for (uint32_t block = 0; block < p->end; block++) {
         if (!is_kept(p, block) || p->places[block].next != GN_NONE ||
             (round == ROUND_COSTLY && jump_is_free(p, block)))
            continue;
         for (unsigned i = 0; i < 2; i++) {
            uint32_t exit = p->places[block].exits[i];
            if (round != ROUND_UNCONTESTED || p->places[exit].entries == 1)
               link(p, block, exit);
         }
      }
   }
}

static void append_chain(const planner *p, gn_indices *order, uint32_t block)
{
   for (; block != GN_NONE && block != p->end; block = p->places[block].next)
      gn_push(p->result, order, block);
}

/* The chain through the end and the entry is cut there, and the others go between its halves. */
static gn_indices order_blocks(const planner *p)
{
   gn_indices order = {0};
   uint32_t last_head = p->end;

   while (p->places[last_head].previous != GN_NONE)
      last_head = p->places[last_head].previous;
   mir_reserve(p->result, &order, p->end);
   append_chain(p, &order, p->places[0].destination);
   for (uint32_t block = 0; block < p->end; block++) {
      if (is_kept(p, block) && p->places[block].previous == GN_NONE && block != last_head)
         append_chain(p, &order, block);
   }
   append_chain(p, &order, last_head);
   return order;
}

/* Targets are blocks at first. */
static void append_block(const planner *p, uint32_t block, uint32_t following)
{
   mir_bundles *bundles = &p->result->bundles;
   const uint32_t *exits = p->places[block].exits;
   uint32_t onward = exits[0];

   p->result->starts[block] = bundles->count;
   for (uint32_t i = p->schedule->first[block]; i < p->schedule->first[block + 1]; i++)
      gn_push(p->result, bundles, p->schedule->bundles.items[i]);

   if (p->code->blocks.items[block].edge_count == 2) {
      bool inverted = exits[0] == following;
      gn_last(bundles).branch = inverted ? GN_BRANCH_IF_FALSE : GN_BRANCH_IF_TRUE;
      gn_last(bundles).target = exits[inverted];
      onward = exits[!inverted];
   }
   if (onward == following)
      return;
   if (is_empty(p, block) || !can_take_jump(&gn_last(bundles)))
      gn_push(p->result, bundles, (mir_bundle){0});
   gn_last(bundles).branch = GN_BRANCH_ALWAYS;
   gn_last(bundles).target = onward;
}

static void assign_addresses(const mir_layout *layout)
{
   for (uint32_t i = 0; i < layout->bundles.count; i++)
      layout->addresses[i + 1] = layout->addresses[i] + mir_quadwords(&layout->bundles.items[i]);
}

static void settle_branches(const planner *p)
{
   mir_layout *layout = p->result;

   p->result->starts[p->end] = layout->bundles.count;
   gn_foreach(bundle, &layout->bundles) {
      bundle->far_branch = bundle->branch;
      bundle->target = p->result->starts[bundle->target];
   }
   layout->addresses = gn_array(layout, uint32_t, layout->bundles.count + 1);
   assign_addresses(layout);
   for (uint32_t i = 0; i < layout->bundles.count; i++) {
      if (mir_fits_signed(mir_branch_offset(layout, i), GN_COMPACT_OFFSET.width))
         layout->bundles.items[i].far_branch = false;
   }
   assign_addresses(layout);
}

mir_layout *gn_mir_lay_out(gn_context *scratch, const mir_code *code, const mir_schedule *schedule)
{
   planner p = {
      .code = code,
      .schedule = schedule,
      .places = gn_array_unset(scratch, place, code->blocks.count + 1),
      .end = code->blocks.count,
      .result = gn_new(scratch, mir_layout),
   };

   mir_reserve(p.result, &p.result->bundles, schedule->bundles.count + p.end / 2);
   p.result->starts = gn_array(p.result, uint32_t, p.end + 1);
   for (uint32_t block = 0; block <= p.end; block++)
      p.places[block] =
         (place){.destination = GN_NONE, .previous = GN_NONE, .next = GN_NONE, .other_end = block};
   skip_empty_blocks(&p);
   find_exits(&p);
   build_chains(&p);

   gn_indices order = order_blocks(&p);
   for (uint32_t i = 0; i < order.count; i++)
      append_block(&p, order.items[i], i + 1 < order.count ? order.items[i + 1] : p.end);
   settle_branches(&p);
   return p.result;
}
