#include "cli/triage/recorded.h"

#include <stdlib.h>
#include <string.h>

#include "cli/targets.h"

typedef struct {
   const shared_options *options;
   const char *target;
   case_visitor *visit;
   void *data;
} case_walk;

static bool needs_memory_sanitizer(const case_walk *walk, const char *recorded)
{
   return walk->options->names_sanitizer ? walk->options->limits.memory_sanitizer
                                         : recorded && strcmp(recorded, MEMORY_SANITIZER) == 0;
}

static void visit_program(gn_context *scratch, const program *item, void *data)
{
   const case_walk *walk = data;
   const gn_record *record = &item->loaded.fuzz_case->record;
   const char *target = walk->target;
   if (!target && record->target) {
      if (strncmp(record->target, CHECK_TARGET, strlen(CHECK_TARGET)) == 0)
         gn_fail(
            scratch, GN_BAD_INPUT,
            "this is a finding in another compiler; give it to 'gnarl check' or 'gnarl reduce', "
            "with --via and --with");
      if (!(target = target_called(record->target)) || !takes_cases(target))
         gn_fail(scratch, GN_BAD_INPUT,
                 "there is no target '%s' for cases; choose one with --target", record->target);
   }
   walk->visit(scratch,
               &(recorded_case){item->name, &item->text, target,
                                needs_memory_sanitizer(walk, record->sanitizer)},
               walk->data);
}

/* A raw input goes to the worker undecoded, since decoding it may be what fails. */
static void visit_file(gn_context *scratch, const source *file, tally *seen, void *data)
{
   case_walk *walk = data;
   const char *target = walk->target ? walk->target : file->target;
   if (file->format != GN_FORMAT_RAW && takes_cases(target)) {
      visit_programs_in(scratch, file, seen, visit_program, walk);
      return;
   }
   seen->items++;
   walk->visit(
      scratch,
      &(recorded_case){basename(file->path), file, target, needs_memory_sanitizer(walk, NULL)},
      walk->data);
}

int visit_cases(void *owner, const shared_options *options, const char *target, case_visitor *visit,
                void *data)
{
   case_walk walk = {options, target, visit, data};
   return visit_sources(owner, &options->sources, visit_file, &walk);
}

static void keep_only_case(gn_context *scratch, const recorded_case *item, void *data)
{
   (void)scratch;
   recorded_case *only = data;
   if (only->input)
      die("this takes one case, and %s holds a second", item->input->path);
   source *copy = gn_new(only, source);
   *copy = copy_source(only, item->input);
   *only =
      (recorded_case){text_of(only, "%s", item->name), copy, item->target, item->memory_sanitizer};
}

recorded_case only_case(void *owner, const shared_options *options, const char *target)
{
   recorded_case *only = gn_new(owner, recorded_case);
   if (visit_cases(owner, options, target, keep_only_case, only) != STATUS_CLEAN)
      exit(STATUS_TROUBLE);
   return *only;
}
