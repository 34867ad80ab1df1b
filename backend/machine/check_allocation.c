/* A read is a *demand*: that a place holds a name. One pass forwards through each block reduces the
 * contents of every place to a definition in the block, or to what some place held at its start.
 * That settles a demand, or moves it to the start of the block. From there it goes backwards along
 * every edge, changing its name at a phi and its place at a move, until it meets its definition or
 * the entry. A demand that comes round to where it has been is true by induction on the path.
 */
#include <stdio.h>

#include "backend/machine/allocation.h"
#include "backend/machine/bits.h"
#include "ir/memory/map.h"

/* What a place holds after some steps of a block. */
typedef struct {
   uint32_t block, bundle; /* of the write; in any other block the place has yet to be written */
   uint32_t step;          /* that defined it, or GN_NONE if it is older than the block */
   uint32_t source;        /* the name that the step defined, or else the place at the start */
} contents;

typedef struct {
   uint32_t block, place, name;
   uint32_t reader; /* a step, for the message */
} demand;

typedef struct {
   uint32_t source, next; /* a block; the next way into the same block */
} way_in;

typedef struct {
   const gn_code *code;
   const gn_intent *intent;
   gn_context *scratch;

   contents *places;
   GN_VECTOR(contents) results;
   gn_map *result_of;     /* by block and place: among `results`, what the block leaves there */
   gn_map *definition_of; /* by block and name: the last step so far that defines it */

   uint32_t *first_way_in; /* by block */
   GN_VECTOR(way_in) ways_in;
   gn_map *renaming_of; /* by way in and name */

   GN_VECTOR(demand) open; /* each at the start of its block */
   gn_map *holding_numbers, *seen;
   uint32_t holding_count;
} prover;

gn_place_name gn_name_place(uint32_t place)
{
   gn_place_name name;
   if (place >= GN_FIRST_SLOT_PLACE)
      snprintf(name.text, sizeof(name.text), "spill slot %u", place - GN_FIRST_SLOT_PLACE);
   else
      snprintf(name.text, sizeof(name.text), "r%u.%c", place / GN_LANES, "xyzw"[place % GN_LANES]);
   return name;
}

static gn_site site_of(const prover *proof, uint32_t step)
{
   return (gn_site){proof->code, &proof->code->bundles[proof->intent->steps.items[step].bundle]};
}

__attribute__((noreturn)) static void fail_demand(const prover *proof, demand wanted,
                                                  const char *rule, const char *cause,
                                                  uint32_t culprit)
{
   gn_fail_at(site_of(proof, wanted.reader), rule,
              "slot %u needs lane %c of value %u, by way of %s, but %s @%x",
              proof->intent->steps.items[wanted.reader].slot, "xyzw"[wanted.name % GN_LANES],
              wanted.name / GN_LANES, gn_name_place(wanted.place).text, cause,
              culprit == GN_NONE ? 0 : site_of(proof, culprit).bundle->quadword);
}

static void open_demand(prover *proof, demand wanted)
{
   uint32_t *number = gn_map_slot(proof->holding_numbers, gn_pair_key(wanted.place, wanted.name));
   if (*number == GN_NONE)
      *number = proof->holding_count++;
   uint32_t *seen = gn_map_slot(proof->seen, gn_pair_key(wanted.block, *number));
   if (*seen != GN_NONE)
      return;
   *seen = 0;
   gn_push(proof->scratch, &proof->open, wanted);
}

/* The demand is made at a point of its block at which its place has these contents. */
static void settle(prover *proof, demand wanted, contents held)
{
   uint32_t definition = gn_map_get(proof->definition_of, gn_pair_key(wanted.block, wanted.name));
   if (held.step != GN_NONE && held.source != wanted.name)
      fail_demand(proof, wanted, "allocation/overwritten", "gets what is computed at", held.step);
   if (held.step != definition)
      fail_demand(proof, wanted, "allocation/stale", "misses its definition at", definition);
   if (definition == GN_NONE)
      open_demand(proof, (demand){wanted.block, held.source, wanted.name, wanted.reader});
}

static contents untouched(uint32_t place)
{
   return (contents){GN_NONE, GN_NONE, GN_NONE, place};
}

static contents contents_of(const prover *proof, uint32_t block, uint32_t place)
{
   return proof->places[place].block == block ? proof->places[place] : untouched(place);
}

static void read_step(prover *proof, uint32_t block, uint32_t index, contents *results)
{
   const gn_intent_step *step = &proof->intent->steps.items[index];
   for (unsigned i = 0; i < step->read_count; i++) {
      gn_holding read = step->reads[i];
      contents held = contents_of(proof, block, read.place);
      bool moved = step->moves && i < step->write_count;
      if (is_pipeline(read.place / GN_LANES) && held.bundle != step->bundle &&
          (moved || read.name != GN_NONE))
         gn_fail_at(site_of(proof, index), "allocation/pipeline",
                    "slot %u reads %s, which its bundle does not write", step->slot,
                    gn_name_place(read.place).text);
      if (read.name != GN_NONE)
         settle(proof, (demand){block, read.place, read.name, index}, held);
      if (moved)
         results[i] = (contents){block, step->bundle, held.step, held.source};
   }
   for (unsigned i = 0; !step->moves && i < step->write_count; i++)
      results[i] = (contents){block, step->bundle, index, step->writes[i].name};
}

static void write_step(prover *proof, uint32_t block, uint32_t index, const contents *results)
{
   const gn_intent_step *step = &proof->intent->steps.items[index];
   for (unsigned i = 0; i < step->write_count; i++) {
      proof->places[step->writes[i].place] = results[i];
      if (!step->moves)
         *gn_map_slot(proof->definition_of, gn_pair_key(block, step->writes[i].name)) = index;
   }
}

static void walk_block(prover *proof, uint32_t block)
{
   const gn_intent_step *steps = proof->intent->steps.items;
   uint32_t first = proof->intent->blocks.items[block].first_step;
   uint32_t end = proof->intent->blocks.items[block].end_step;

   for (uint32_t stage = first, next = first; stage < end; stage = next) {
      contents results[GN_ARITHMETIC_UNITS][GN_LANES];
      for (; next < end && steps[next].bundle == steps[stage].bundle &&
             steps[next].stage == steps[stage].stage;
           next++)
         read_step(proof, block, next, results[next - stage]);
      for (uint32_t i = stage; i < next; i++)
         write_step(proof, block, i, results[i - stage]);
   }

   for (uint32_t i = first; i < end; i++) {
      for (unsigned j = 0; j < steps[i].write_count; j++) {
         uint32_t place = steps[i].writes[j].place;
         *gn_map_slot(proof->result_of, gn_pair_key(block, place)) = proof->results.count;
         gn_push(proof->scratch, &proof->results, proof->places[place]);
      }
   }
}

static void add_ways_out(prover *proof, uint32_t source)
{
   const gn_intent_block *block = &proof->intent->blocks.items[source];
   for (const gn_intent_edge *edge = block->edges; edge < block->edges + block->edge_count;
        edge++) {
      uint32_t way = proof->ways_in.count;
      if (edge->target == GN_NONE)
         continue;
      gn_push(proof->scratch, &proof->ways_in, (way_in){source, proof->first_way_in[edge->target]});
      proof->first_way_in[edge->target] = way;
      for (uint32_t i = edge->first_renaming; i < edge->end_renaming; i++)
         *gn_map_slot(proof->renaming_of, gn_pair_key(way, proof->intent->renamings.items[i].to)) =
            i;
   }
}

static void follow_way_in(prover *proof, demand wanted, uint32_t way)
{
   uint32_t renaming = gn_map_get(proof->renaming_of, gn_pair_key(way, wanted.name));
   if (renaming != GN_NONE)
      wanted.name = proof->intent->renamings.items[renaming].from;
   if (wanted.name == GN_NONE)
      return;

   wanted.block = proof->ways_in.items[way].source;
   uint32_t result = gn_map_get(proof->result_of, gn_pair_key(wanted.block, wanted.place));
   settle(proof, wanted,
          result == GN_NONE ? untouched(wanted.place) : proof->results.items[result]);
}

static bool holds_at_start(const prover *proof, demand wanted)
{
   uint32_t uniform = wanted.name / GN_LANES;
   return uniform < proof->code->program->uniform_registers &&
          wanted.place == (GN_REG_UNIFORM_0 - uniform) * GN_LANES + wanted.name % GN_LANES;
}

static bool follow_demands(prover *proof)
{
   for (uint32_t work = 0; proof->open.count > 0;) {
      demand wanted = gn_pop(&proof->open);
      if (wanted.block == 0 && !holds_at_start(proof, wanted))
         fail_demand(proof, wanted, "allocation/unset", "nothing puts it there on a path from",
                     GN_NONE);
      for (uint32_t way = proof->first_way_in[wanted.block]; way != GN_NONE;
           way = proof->ways_in.items[way].next) {
         if (++work > GN_ALLOCATION_CHECK_CAP)
            return false;
         follow_way_in(proof, wanted, way);
      }
   }
   return true;
}

bool gn_check_allocation(const gn_code *code, const gn_intent *intent, gn_context *scratch)
{
   gn_context *working = gn_context_create(scratch);
   gn_check_intent(code, intent, working);

   uint32_t place_count = GN_FIRST_SLOT_PLACE + code->program->tls_size / sizeof(uint32_t);
   prover proof = {
      .code = code,
      .intent = intent,
      .scratch = working,
      .places = gn_array_unset(working, contents, place_count),
      .result_of = gn_map_create(working),
      .definition_of = gn_map_create(working),
      .first_way_in = gn_array_of_none(working, intent->blocks.count),
      .renaming_of = gn_map_create(working),
      .holding_numbers = gn_map_create(working),
      .seen = gn_map_create(working),
   };
   for (uint32_t place = 0; place < place_count; place++)
      proof.places[place] = untouched(place);
   for (uint32_t block = 0; block < intent->blocks.count; block++) {
      walk_block(&proof, block);
      add_ways_out(&proof, block);
   }

   bool complete = follow_demands(&proof);
   gn_free(working);
   return complete;
}
