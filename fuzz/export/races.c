/* Nothing orders two workgroups, or two threads in one round. So each place keeps a summary of its
 * accesses by workgroup, and one of the latest round's by thread. If a summary has several parties
 * and several kinds of access, then some two accesses differ in both.
 */
#include "fuzz/export/races.h"

#include <xxhash.h>

#include "ir/memory/map.h"

typedef struct {
   uint64_t kind; /* accesses of one kind commute */
   uint32_t party;
   bool used, several_parties, several_kinds;
} summary;

typedef struct {
   summary of_groups, of_threads;
   uint64_t round;
} place;

struct gn_races {
   const gn_shader *shader;
   gn_map *numbers; /* of places: bytes of buffers, and elements of shared variables */
   GN_VECTOR(place) places;
   bool found;
};

gn_races *gn_races_create(void *owner, const gn_shader *shader)
{
   gn_races *races = gn_new(owner, gn_races);
   races->shader = shader;
   races->numbers = gn_map_create(races);
   return races;
}

bool gn_has_race(const gn_races *races)
{
   return races->found;
}

static void add_to(gn_races *races, summary *all, uint32_t party, uint64_t kind)
{
   if (!all->used)
      *all = (summary){.kind = kind, .party = party, .used = true};
   all->several_parties |= party != all->party;
   all->several_kinds |= kind != all->kind;
   races->found |= all->several_parties && all->several_kinds;
}

/* `area` is a buffer, GN_MAILBOX, or above that a global. */
static void record(gn_races *races, const gn_event *event, uint32_t area, uint32_t offset,
                   uint64_t kind)
{
   uint32_t *number = gn_map_slot(races->numbers, gn_pair_key(area, offset));
   if (*number == GN_NONE) {
      *number = races->places.count;
      gn_push(races, &races->places, (place){0});
   }
   place *at = &races->places.items[*number];
   if (at->round != event->round)
      at->of_threads.used = false;
   at->round = event->round;
   add_to(races, &at->of_threads, event->thread, kind);
   if (area <= GN_MAILBOX)
      add_to(races, &at->of_groups, event->group, kind);
}

static const gn_lanes *operand(const gn_event *event, uint32_t position)
{
   return &event->values[gn_operand(event->instr, position)->index].bits;
}

/* A store's kind is a hash of all that it stores, and of where that begins. */
static uint64_t kind_of(const gn_event *event, uint64_t start)
{
   const gn_instr *instr = event->instr;
   if (instr->op != GN_OP_PRINT && instr->operand_count == 1)
      return GN_OP_LOAD;
   if (gn_op_is(instr->op, GN_COMBINES) && instr->variant != GN_OP_MOV)
      return instr->variant;

   uint64_t hash = start;
   for (uint32_t i = instr->op != GN_OP_PRINT; i < instr->operand_count; i++)
      hash = XXH64(operand(event, i), sizeof(gn_lanes), hash + gn_operand(instr, i)->type.bits);
   return XXH64(&instr->immediate, sizeof(instr->immediate), hash);
}

void gn_record_access(gn_races *races, const gn_event *event)
{
   const gn_instr *instr = event->instr;
   gn_space space = gn_ops[instr->op].space;

   if (space == GN_SPACE_FORMAT) {
      record(races, event, GN_MAILBOX, 0, kind_of(event, 0));
   } else if (space == GN_SPACE_BUFFER) {
      gn_type type = instr->operand_count > 1 ? gn_operand(instr, 1)->type : instr->type;
      uint32_t start = (uint32_t)operand(event, 0)->lanes[0] * (type.bits / 8);
      uint64_t kind = kind_of(event, start);
      for (uint32_t byte = 0; byte < type.lanes * type.bits / 8U; byte++)
         record(races, event, instr->immediate, start + byte, kind);
   } else if (space == GN_SPACE_GLOBAL && races->shader->globals.items[instr->immediate]->shared) {
      record(races, event, GN_MAILBOX + 1 + instr->immediate, (uint32_t)operand(event, 0)->lanes[0],
             kind_of(event, 0));
   } else {
      return;
   }
   if (gn_op_is(instr->op, GN_COMBINES))
      event->values[instr->index].undefined = 1;
}
