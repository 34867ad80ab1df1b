#include "cli/campaign/corpus.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/system/message.h"

enum {
   SMALL_CORPUS = 500,
   NAME_DIGITS = 40,
   SIZE_DIGITS = 8,
};

/* Without reading the file: such a name ends in the size. */
static bool needs_name(const char *path)
{
   struct stat status;
   const char *name = basename(path);
   return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
          (strlen(name) != NAME_DIGITS ||
           strtoll(name + NAME_DIGITS - SIZE_DIGITS, NULL, 16) != status.st_size);
}

void stock_corpus(void *owner, const state_folder *state, const char *target, const char *seeds)
{
   gn_context *scratch = gn_context_create(owner);
   char *corpus = corpus_folder(scratch, state, target);
   strings files = list_folder(scratch, corpus);
   gn_foreach(path, &files) {
      if (needs_name(*path) && copy_input(scratch, corpus, *path))
         remove_file(*path);
   }
   if (is_folder(seeds)) {
      files = list_folder(scratch, seeds);
      gn_foreach(path, &files)
         copy_input(scratch, corpus, *path);
   } else {
      note("there are no seeds in %s", seeds);
   }
   gn_free(scratch);
}

uint32_t corpus_size(void *owner, const state_folder *state, const char *target)
{
   char *path = corpus_folder(owner, state, target);
   DIR *folder = opendir(path);
   if (!folder)
      die_of_errno("read", path);
   uint32_t count = 0;
   for (const struct dirent *entry; (entry = readdir(folder));)
      count += entry->d_name[0] != '.';
   closedir(folder);
   gn_free(path);
   return count;
}

static char *shunned_folder(void *owner, const state_folder *state, const char *target)
{
   return work_folder(owner, state, text_of(owner, "shunned/%s", target));
}

void shun_input(void *owner, const state_folder *state, const char *target, contents input)
{
   char *name = input_name(owner, input);
   if (exists(text_of(owner, "%s/%s", corpus_folder(owner, state, target), name)))
      close(create_file(text_of(owner, "%s/%s", shunned_folder(owner, state, target), name)));
}

/* Names are hashes, so any stretch of them is a fair sample. */
bool sample_corpus(void *owner, const state_folder *state, const char *target, const char *folder,
                   uint32_t count, uint32_t seed)
{
   gn_context *scratch = gn_context_create(owner);
   char *shunned = shunned_folder(scratch, state, target);
   strings inputs = list_folder(scratch, corpus_folder(scratch, state, target));
   make_folder(scratch, folder);
   store_input(scratch, folder, SIMPLEST_INPUT);
   for (uint32_t i = 0; i < GN_MIN(count, inputs.count); i++) {
      const char *path = inputs.items[(seed + i) % inputs.count], *name = basename(path);
      if (!exists(text_of(scratch, "%s/%s", shunned, name)) && !is_folder(path) &&
          link(path, text_of(scratch, "%s/%s", folder, name)) != 0)
         copy_input(scratch, folder, path);
   }
   gn_free(scratch);
   return count >= inputs.count;
}

static char *pruning_record(void *owner, const state_folder *state, const char *target)
{
   return text_of(owner, "%s/%s.pruned", state->path, target);
}

bool needs_pruning(void *owner, const state_folder *state, const char *target)
{
   char *record = pruning_record(owner, state, target);
   uint64_t last = exists(record) ? strtoull(read_file(record, record).bytes, NULL, 10) : 0;
   gn_free(record);
   return corpus_size(owner, state, target) > GN_MAX(2 * last, SMALL_CORPUS);
}

void note_pruning(void *owner, const state_folder *state, const char *target, uint32_t kept)
{
   char *line = text_of(owner, "%u\n", kept);
   write_file(owner, pruning_record(owner, state, target), line, strlen(line));
}
