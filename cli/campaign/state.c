#include "cli/campaign/state.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "cli/system/message.h"
#include "cli/system/output.h"

#define VERSION_LINE "gnarl state 1"

static char *marker_of(void *owner, const char *path)
{
   return text_of(owner, "%s/gnarl.lock", path);
}

state_folder *view_state(void *owner, const char *path)
{
   state_folder *state = gn_new(owner, state_folder);
   /* A command would take a leading dash for an option. */
   state->path = text_of(state, "%s%s", *path == '-' ? "./" : "", path);
   char *marker = marker_of(state, state->path);
   if (!exists(marker))
      die("%s is not the state folder of a 'gnarl fuzz'", path);

   /* It is empty if its first run ended at once. */
   char *version = read_file(state, marker).bytes;
   version[strcspn(version, "\r\n")] = 0;
   if (*version && strcmp(version, VERSION_LINE) != 0)
      die("%s says '%.40s', but this gnarl reads only '" VERSION_LINE "'", marker, version);
   return state;
}

/* What a run that was killed was writing. */
static void remove_drafts(const char *folder)
{
   char *roots[] = {(char *)folder, NULL};
   FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
   if (!walk)
      die_of_errno("read", folder);
   for (FTSENT *entry; (entry = fts_read(walk));) {
      if (strncmp(entry->fts_name, DRAFT_PREFIX, strlen(DRAFT_PREFIX)) == 0)
         unlink(entry->fts_path);
   }
   fts_close(walk);
}

state_folder *open_state(void *owner, const char *path)
{
   make_folder(owner, path);
   char *marker = marker_of(owner, path);
   if (list_folder(marker, path).count > 0 && !exists(marker))
      die("%s holds other files; --state takes a new or empty folder, or that of an earlier run",
          path);
   int lock = open(marker, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
   if (lock < 0)
      die_of_errno("write", marker);
   if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
      if (errno == EWOULDBLOCK)
         die("another gnarl is using %s; wait for it, or choose another --state", path);
      die_of_errno("lock", marker);
   }

   state_folder *state = view_state(owner, path);
   remove_folder(text_of(state, "%s/work", path));
   remove_drafts(path);
   if (lseek(lock, 0, SEEK_END) == 0 && dprintf(lock, VERSION_LINE "\n") < 0)
      die_of_errno("write", marker);
   return state;
}

strings list_state(void *owner, const state_folder *state, const char *name)
{
   char *folder = text_of(owner, "%s/%s", state->path, name);
   return is_folder(folder) ? list_folder(owner, folder) : (strings){0};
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

json_t *read_json(const char *path)
{
   json_error_t error;
   json_t *value = json_load_file(path, 0, &error);
   if (!value)
      die("%s:%d: %s", path, error.line, error.text);
   return value;
}

void write_json(void *owner, const char *path, const json_t *value)
{
   if (!value)
      die("out of memory");
   output *out = open_output(owner, path);
   json_dumpf(value, out->stream, JSON_REAL_PRECISION(6));
   fputc('\n', out->stream);
   close_output(out);
}
