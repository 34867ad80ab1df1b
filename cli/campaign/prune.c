/* libFuzzer's merge has two halves. The inner one runs the inputs that a control file lists, in
 * order, and appends a line "FT INDEX FEATURE..." for each, with the features that no earlier one
 * had. Only that half is used here. An input with no such feature can go whatever follows it, so a
 * run that is cut short still prunes what it has seen; and it starts no process of its own.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/campaign/corpus.h"
#include "cli/campaign/engine.h"
#include "cli/system/output.h"

#define CONTROL_FILE "control"

enum {
   HASH_DIGITS = 32
};

/* The name of an input ends in its size. */
static int by_size(const void *first, const void *second)
{
   const char *a = basename(*(char *const *)first), *b = basename(*(char *const *)second);
   int order = strcmp(a + strnlen(a, HASH_DIGITS), b + strnlen(b, HASH_DIGITS));
   return order ? order : strcmp(a, b);
}

static strings seeds_in_order(void *owner, const engine_run *run)
{
   strings seeds = list_folder(owner, text_of(owner, "%s/" SEEDS_FOLDER, run->folder));
   qsort(seeds.items, seeds.count, sizeof(char *), by_size);
   return seeds;
}

static void prepare(void *owner, const engine_run *run, const char *program, launch *child)
{
   strings seeds = seeds_in_order(owner, run);
   output *control = open_output(owner, text_of(owner, "%s/" CONTROL_FILE, run->folder));
   fprintf(control->stream, "%u\n0\n", seeds.count);
   gn_foreach(path, &seeds)
      fprintf(control->stream, SEEDS_FOLDER "/%s\n", basename(*path));
   close_output(control);

   prepare_libfuzzer(owner, run, program, child);
   const char *arguments[] = {"-merge_inner=1", "-merge_control_file=" CONTROL_FILE};
   add_strings(owner, &child->arguments, arguments, GN_COUNT_OF(arguments));
}

static void conclude(void *owner, const engine_run *run, const state_folder *state)
{
   strings seeds = seeds_in_order(owner, run);
   char *corpus = corpus_folder(owner, state, run->target);
   char *path = text_of(owner, "%s/" CONTROL_FILE, run->folder), *line = NULL, *end;
   FILE *control = fopen(path, "re");
   if (!control)
      die_of_errno("read", path);

   uint32_t seen = 0, kept = 0;
   for (size_t room = 0; getline(&line, &room, control) > 0;) {
      uint64_t index = strncmp(line, "FT ", 3) == 0 ? strtoull(line + 3, &end, 10) : UINT64_MAX;
      if (index >= seeds.count)
         continue;
      seen++;
      if (*end == '\n')
         unlink(text_of(owner, "%s/%s", corpus, basename(seeds.items[index])));
      else
         kept++;
   }
   free(line);
   fclose(control);
   if (run->has_whole_corpus && seen == seeds.count)
      note_pruning(owner, state, run->target, kept);
}

const engine pruning_engine = {
   .name = "pruning",
   .build = "libfuzzer",
   .runs_per_seed = 0.25, /* it has nothing else to do with its turn */
   .prepare = prepare,
   .ends_on_failure = true,
   .conclude = conclude,
};
