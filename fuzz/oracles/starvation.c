/* A step whose allocation fails returns an error, leaks nothing, and harms nothing that it was only
 * meant to read. */
#include <inttypes.h>

#include "fuzz/oracles/oracle.h"
#include "ir/clone.h"
#include "ir/memory/heap.h"
#include "ir/validate.h"

typedef struct {
   gn_subject subject;
   gn_step step;
   uint64_t number; /* among the step's allocations, of the first that fails */
   bool once;
} trial;

static void take_step_starved(gn_context *scratch, void *data)
{
   trial *t = data;
   gn_heap_probe *probe = gn_heap_probe_of(scratch);

   probe->first_failure = probe->allocations + t->number;
   probe->end_of_failures = t->once ? probe->first_failure + 1 : UINT64_MAX;
   gn_take_step(&t->subject, t->step, scratch);
}

/* Returns false if the step made too few allocations to come to the one that fails. */
static bool meets_failure(trial *t, gn_context *scratch)
{
   gn_heap_probe *probe = gn_heap_probe_of(scratch);
   gn_error error;
   bool succeeded = gn_try(scratch, take_step_starved, t, &error);

   probe->end_of_failures = 0;
   if (!succeeded && error.failure != GN_OUT_OF_MEMORY)
      gn_raise(scratch, &error);
   if (succeeded && probe->allocations > probe->first_failure)
      gn_fail_rule(scratch, "allocation-failure/ignored",
                   "allocation %" PRIu64 " failed, and the step reports success", t->number);
   return !succeeded;
}

/* Passes and the backend get `home` only to make a context in. To a copy it is the owner, and keeps
 * whatever was made of that. */
static void check_remains(const trial *t, gn_context *scratch)
{
   bool is_pass = gn_step_pass(t->step.number) != NULL;

   if (!is_pass)
      gn_validate(t->subject.shader, scratch, NULL);
   if (!is_pass && t->step.number != GN_STEP_MIDGARD)
      return;
   for (const void *node = gn_first_child(t->subject.home); node; node = gn_next_sibling(node)) {
      if (node != t->subject.shader && gn_kind_of(node) != GN_KIND_CONTEXT)
         gn_fail_rule(scratch, "allocation-failure/leak",
                      "allocation %" PRIu64 " failed, and a node (%s) is left beside the shader",
                      t->number, gn_kind_name(gn_kind_of(node)));
   }
}

static bool try_once(trial *t, const gn_shader *shader, gn_context *outer)
{
   size_t nodes = gn_heap_live_nodes(outer);
   gn_context *scratch = gn_context_create(outer);

   t->subject = gn_subject_create(scratch, shader);
   bool failed = meets_failure(t, scratch);
   if (failed)
      check_remains(t, scratch);
   gn_free(scratch);
   if (gn_heap_live_nodes(outer) != nodes)
      gn_fail_rule(outer, "allocation-failure/leak",
                   "allocation %" PRIu64
                   " failed, and not all went with the shader and its context",
                   t->number);
   return failed;
}

static void *copy_shader(const gn_turn *turn)
{
   return turn->failure ? gn_clone_shader(turn->scratch, turn->subject->shader, turn->scratch)
                        : NULL;
}

static void check(const gn_turn *turn, void *unchanged)
{
   trial t = {.step = turn->step, .once = turn->failure->number == GN_STEP_FAIL_ONCE};

   if (turn->failure->option != GN_EVERY_ALLOCATION) {
      t.number = turn->failure->option % GN_MAX(turn->cost.allocations, 1);
      try_once(&t, unchanged, turn->scratch);
      return;
   }
   while (try_once(&t, unchanged, turn->scratch))
      t.number++;
}

const gn_oracle gn_oracle_starvation = {copy_shader, check};
