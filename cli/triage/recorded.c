#include "cli/triage/recorded.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "cli/system/isolation.h"
#include "cli/targets.h"

/* The least that the reader gets for one case. A short limit is meant for running it. */
static const double READING_SECONDS = 60;

typedef struct {
   const shared_options *options;
   const char *target;
   case_visitor *visit;
   void *data;
} case_walk;

/* What the fork that reads a file says of each case. Its name follows, with a zero. */
typedef struct {
   size_t start, size;
   const char *target; /* it is older than the fork */
   bool memory_sanitizer;
} case_place;

typedef struct {
   const case_walk *walk;
   const source *file;
   FILE *out;
} file_survey;

static bool needs_memory_sanitizer(const case_walk *walk, const char *recorded)
{
   return walk->options->names_sanitizer ? walk->options->limits.memory_sanitizer
                                         : recorded && strcmp(recorded, MEMORY_SANITIZER) == 0;
}

static void place_program(gn_context *scratch, const program *item, void *data)
{
   const file_survey *survey = data;
   const case_walk *walk = survey->walk;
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
   case_place place = {(size_t)(item->text.input.bytes - survey->file->input.bytes),
                       item->text.input.size, target,
                       needs_memory_sanitizer(walk, record->sanitizer)};
   fwrite(&place, sizeof(place), 1, survey->out);
   fwrite(item->name, strlen(item->name) + 1, 1, survey->out);
   fflush(survey->out);
}

static int survey_file(gn_context *scratch, FILE *out, void *data)
{
   file_survey *survey = data;
   tally seen = {0};
   survey->out = out;
   visit_programs_in(scratch, survey->file, &seen, place_program, survey);
   return seen.status;
}

static void visit_place(gn_context *scratch, const case_walk *walk, const source *file,
                        const char *name, case_place place)
{
   source part = *file;
   part.input = (contents){file->input.bytes + place.start, place.size};
   walk->visit(scratch, &(recorded_case){name, &part, place.target, place.memory_sanitizer},
               walk->data);
}

/* The readers are code under test, so a fork finds where the cases are. Returns where the rest
 * begins if it crashed or hung, and else the file's size. */
static size_t visit_parsed(gn_context *scratch, const case_walk *walk, const source *file,
                           tally *seen)
{
   isolated_run run =
      run_isolated(scratch, file->path, survey_file, &(file_survey){walk, .file = file},
                   GN_MAX(walk->options->limits.seconds, READING_SECONDS));
   case_place place = {0};
   for (size_t at = 0; at + sizeof(place) < run.output.size; seen->items++) {
      const char *name = run.output.bytes + at + sizeof(place);
      memcpy(&place, run.output.bytes + at, sizeof(place));
      visit_place(scratch, walk, file, name, place);
      at += sizeof(place) + strlen(name) + 1;
   }

   bool ended = WIFEXITED(run.wait_status);
   int status = ended ? WEXITSTATUS(run.wait_status) : STATUS_FINDINGS;
   seen->status = GN_MAX(seen->status, status);
   seen->items += status != STATUS_CLEAN;
   if (!ended)
      note("the reader of %s %s; any case after the one that it was at is left out", file->path,
           describe_ending(scratch, run.wait_status));
   return ended ? file->input.size : place.start + place.size;
}

/* A raw input goes to the worker undecoded, since decoding it may be what fails. So does text that
 * has crashed its reader, for a sanitizer to say why. */
static void visit_file(gn_context *scratch, const source *file, tally *seen, void *data)
{
   const case_walk *walk = data;
   const char *target = walk->target ? walk->target : file->target;
   bool is_raw = file->format == GN_FORMAT_RAW || !takes_cases(target);
   size_t start = is_raw ? 0 : visit_parsed(scratch, walk, file, seen);
   if (!is_raw && start == file->input.size)
      return;
   seen->items++;
   visit_place(
      scratch, walk, file, basename(file->path),
      (case_place){start, file->input.size - start, target, needs_memory_sanitizer(walk, NULL)});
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
   if (visit_cases(owner, options, target, keep_only_case, only) == STATUS_TROUBLE || !only->input)
      exit(STATUS_TROUBLE);
   return *only;
}
