/* An open result becomes an undefined value, which the interpreter follows to see if it matters. */
#include "fuzz/export/doubts.h"

#include <xxhash.h>

#include "fuzz/case.h"
#include "fuzz/export/floats.h"
#include "fuzz/export/races.h"

typedef struct {
   gn_doubting_run *run;
   bool is_spirv;
   gn_races *races; /* NULL unless the order of threads is open */
   /* By thread of the current workgroup: a hash of its branches. */
   uint64_t paths[GN_MAX_THREADS];
   uint32_t group, group_size;
   bool paths_differ;
} watch;

static void compare_paths(watch *w)
{
   for (uint32_t i = 1; i < w->group_size; i++)
      w->paths_differ |= w->paths[i] != w->paths[0];
}

static void watch_threads(watch *w, const gn_event *event)
{
   gn_record_access(w->races, event);
   if (event->group != w->group)
      compare_paths(w);
   w->group = event->group;
   if (gn_op_is(event->instr->op, GN_ENDS_BLOCK)) {
      uint64_t choice = event->values[gn_operand(event->instr, 0)->index].bits.lanes[0];
      w->paths[event->thread] = XXH64(&choice, sizeof(choice), w->paths[event->thread]);
   }
}

static void watch_event(const gn_event *event, void *data)
{
   watch *w = data;
   const gn_instr *instr = event->instr;
   unsigned open = gn_is_table_function(instr->op) ? (1U << instr->type.lanes) - 1
                   : w->is_spirv                   ? gn_lanes_open_in_spirv(event)
                                                   : 0;
   if (open) {
      event->values[instr->index].undefined |= open;
      gn_push(w->run, &w->run->open_floats, instr);
   }
   if (w->races)
      watch_threads(w, event);
}

/* SPIR-V asks more of a barrier than the interpreter: threads must reach it in the same trip of
 * every loop. They do if it is in the entry, or if all take the same path. */
static bool has_barrier_beyond_entry(const gn_shader *shader)
{
   gn_foreach_function(function, shader) {
      gn_foreach_block(block, function) {
         gn_foreach_instr(instr, block) {
            if (instr->op == GN_OP_BARRIER && block != shader->main->blocks[0])
               return true;
         }
      }
   }
   return false;
}

const char *gn_doubt_of_outcome(gn_outcome outcome)
{
   static const char *const reasons[] = {
      [GN_OUT_OF_FUEL] = "it does not finish",
      [GN_OUT_OF_BOUNDS] = "an index is out of range",
      [GN_USED_UNDEFINED] = "its result depends on a value that is not defined",
      [GN_DIVERGED] = "its threads may part at a barrier",
   };
   return reasons[outcome];
}

static const char *doubt_of(watch *w, const gn_shader *shader)
{
   if (w->run->execution->outcome != GN_FINISHED || !w->races)
      return gn_doubt_of_outcome(w->run->execution->outcome);
   if (gn_has_race(w->races))
      return "its threads race";
   compare_paths(w);
   return w->paths_differ && has_barrier_beyond_entry(shader) ? gn_doubt_of_outcome(GN_DIVERGED)
                                                              : NULL;
}

gn_doubting_run *gn_run_with_doubts(void *owner, const gn_export_format *format,
                                    const gn_shader *shader, const gn_memory *input)
{
   watch w = {gn_new(owner, gn_doubting_run), format == &gn_export_spirv,
              .group_size = gn_group_size(shader->info)};
   if (!format->one_thread && gn_thread_count(shader->info) > 1)
      w.races = gn_races_create(w.run, shader);
   w.run->execution =
      gn_interpret_watched(w.run, shader, input, gn_fuel_for_shader(shader), watch_event, &w);
   w.run->doubt = doubt_of(&w, shader);
   gn_free(w.races);
   return w.run;
}
