#include "cli/triage/explanation.h"

#include <stdlib.h>
#include <string.h>

#include "cli/targets.h"
#include "cli/triage/marking.h"
#include "cli/workers/crash.h"

enum {
   SHOWN_FRAMES = 8
};

/* One that is missing or cut short is empty. */
static void split_sections(void *owner, const char *output, const char **sections)
{
   for (section i = 0; i < SECTION_COUNT; i++) {
      const char *end = strstr(output, SECTION_END);
      sections[i] = gn_copy_string(owner, GN_KIND_STRING, output, end ? (size_t)(end - output) : 0);
      output = end ? end + strlen(SECTION_END) : "";
   }
}

static const char *copy_unless_empty(void *owner, const char *text)
{
   return *text ? text_of(owner, "%s", text) : NULL;
}

static void show_programs(explanation *result, const char *const *sections, gn_context *scratch)
{
   listing before = unmarked_listing(scratch, sections[TEXT_BEFORE]);
   listing after = unmarked_listing(scratch, sections[TEXT_AFTER]);
   /* Machine code has no line in common with the IR. */
   if (strncmp(sections[TEXT_AFTER], "shader ", strlen("shader ")) == 0)
      mark_changes(&before, &after, scratch);
   if (*sections[BLAMED_PLACE]) {
      char *at = (char *)sections[BLAMED_PLACE];
      uint32_t function = strtoul(at, &at, 10), block = strtoul(at, &at, 10);
      mark_place(&after, function, block, strtoul(at, &at, 10));
   }
   result->before = (program_view){copy_unless_empty(result, marked_text(scratch, &before)),
                                   copy_unless_empty(result, sections[DOT_BEFORE])};
   result->after = (program_view){copy_unless_empty(result, marked_text(scratch, &after)),
                                  copy_unless_empty(result, sections[DOT_AFTER])};
}

/* The compiler was given each source by a path that climbs out of the build folder. */
static const char *from_top_of_tree(const char *place)
{
   for (const char *up; (up = strstr(place, "../"));)
      place = up + strlen("../");
   return place;
}

/* The frames from the allocator's caller on. */
static char *describe_stack(gn_context *scratch, const char *kind, const char *event,
                            const char *stack)
{
   stack_frames frames = own_frames(scratch, stack);
   char *lines = "";
   uint32_t shown = 0;
   gn_foreach(frame, &frames) {
      if ((shown || !strstr(frame->place, "ir/memory/")) && shown++ < SHOWN_FRAMES)
         lines = text_of(scratch, "%s  %s  %s\n", lines, frame->function,
                         from_top_of_tree(frame->place));
   }
   return shown ? text_of(scratch, "The %s was %s in\n%s", kind, event, lines) : "";
}

explanation *explain_failure(void *owner, worker_pool *pool, const source *failing,
                             const trial *failure)
{
   explanation *result = gn_new(owner, explanation);
   if (!takes_cases(failure->target) || failure->step_count == 0)
      return result;

   gn_context *scratch = gn_context_create(result);
   errand task = {.explained_step = failure->step_count,
                  .step_is_endless = breaks_limit(&failure->verdict.finding)};
   const char *sections[SECTION_COUNT];
   split_sections(scratch, run_errand(scratch, pool, failing, failure->target, task)->output,
                  sections);
   show_programs(result, sections, scratch);
   result->node_history = copy_unless_empty(
      result,
      text_of(scratch, "%s%s",
              describe_stack(scratch, sections[NODE_KIND], "made", sections[STACK_WHEN_MADE]),
              describe_stack(scratch, sections[NODE_KIND], "freed", sections[STACK_WHEN_FREED])));
   gn_free(scratch);
   return result;
}

explanation *show_program(void *owner, const source *failing)
{
   explanation *result = gn_new(owner, explanation);
   gn_context *scratch = gn_context_create(result);
   const gn_shader *shader = load_case(scratch, failing)->shader;
   listing lines = unmarked_listing(scratch, gn_shader_as_text(scratch, shader).bytes);
   result->before =
      (program_view){marked_text(result, &lines), gn_printed(result, gn_print_dot, shader).chars};
   gn_free(scratch);
   return result;
}
