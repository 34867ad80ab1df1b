#include "cli/campaign/state.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "cli/system/message.h"

state_folder *open_state(void *owner, const char *path)
{
   state_folder *state = gn_new(owner, state_folder);
   /* An engine would take a leading dash for an option. */
   state->path = text_of(state, "%s%s", *path == '-' ? "./" : "", path);
   make_folder(state, path);

   char *marker = text_of(state, "%s/gnarl.lock", path);
   if (!exists(marker) && list_folder(state, path).count > 0)
      die("%s holds other files; --state takes a new or empty folder, or that of an earlier run",
          path);
   int lock = open(marker, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
   if (lock < 0)
      die_of_errno("write", marker);
   if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
      if (errno == EWOULDBLOCK)
         die("another 'gnarl fuzz' is using %s; wait for it, or choose another --state", path);
      die_of_errno("lock", marker);
   }
   remove_folder(text_of(state, "%s/work", path));
   return state;
}

static char *made(char *folder)
{
   make_folder(folder, folder);
   return folder;
}

char *corpus_folder(void *owner, const state_folder *state, const char *target)
{
   return made(text_of(owner, "%s/corpus/%s", state->path, target));
}

char *held_folder(void *owner, const state_folder *state, const char *target)
{
   return made(text_of(owner, "%s/held/%s", state->path, target));
}

char *findings_folder(void *owner, const state_folder *state)
{
   return made(text_of(owner, "%s/findings", state->path));
}

char *work_folder(void *owner, const state_folder *state, const char *name)
{
   return made(text_of(owner, "%s/work/%s", state->path, name));
}

/* As long as the digests by which libFuzzer names its inputs. */
char *input_name(void *owner, contents input)
{
   XXH128_hash_t hash = XXH3_128bits(input.bytes, input.size);
   return text_of(owner, "%016jx%016jx%08x", hash.high64, hash.low64, (uint32_t)input.size);
}

char *store_input(void *owner, const char *folder, contents input)
{
   char *path = text_of(owner, "%s/%s", folder, input_name(owner, input));
   if (!exists(path))
      write_file(owner, path, input.bytes, input.size);
   return path;
}

/* libFuzzer removes an input when it finds a smaller one that does as much. */
char *copy_input(void *owner, const char *folder, const char *path)
{
   int descriptor = open(path, O_RDONLY);
   if (descriptor < 0 && errno == ENOENT)
      return NULL;
   if (descriptor < 0)
      die_of_errno("read", path);
   contents input = read_descriptor(owner, descriptor, path);
   close(descriptor);
   char *copy = store_input(owner, folder, input);
   gn_free(input.bytes);
   return copy;
}

strings stock_corpus(void *owner, const state_folder *state, const char *target, const char *seeds)
{
   gn_context *scratch = gn_context_create(owner);
   char *corpus = corpus_folder(scratch, state, target);
   strings held = list_folder(owner, held_folder(scratch, state, target));
   gn_foreach(path, &held) {
      char *moved = text_of(owner, "%s/%s", corpus, basename(*path));
      move_file(*path, moved);
      *path = moved;
   }

   strings files = is_folder(seeds) ? list_folder(scratch, seeds) : (strings){0};
   gn_foreach(path, &files)
      copy_input(scratch, corpus, *path);
   gn_free(scratch);
   return held;
}
