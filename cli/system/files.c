#include "cli/system/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/system/message.h"
#include "cli/system/output.h"

enum {
   FIRST_READ_BYTES = 4096,
   OPEN_FOLDERS = 16,
};

contents read_descriptor(void *owner, int descriptor, const char *name)
{
   struct stat status = {0};
   fstat(descriptor, &status);
   /* With room to spare, so that meeting the end takes no growth. */
   size_t capacity = (size_t)status.st_size + FIRST_READ_BYTES;
   contents file = {gn_alloc_unset(owner, GN_KIND_STRING, capacity), 0};
   for (ssize_t got; (got = read(descriptor, file.bytes + file.size, capacity - file.size));) {
      if (got < 0)
         die_of_errno("read", name);
      file.size += (size_t)got;
      if (file.size == capacity)
         file.bytes = gn_resize(file.bytes, capacity += capacity / 2);
   }
   file.bytes[file.size] = 0;
   return file;
}

contents read_file(void *owner, const char *path)
{
   if (strcmp(path, "-") == 0)
      return read_descriptor(owner, STDIN_FILENO, "standard input");
   int descriptor = open(path, O_RDONLY);
   if (descriptor < 0)
      die_of_errno("read", path);
   contents file = read_descriptor(owner, descriptor, path);
   close(descriptor);
   return file;
}

char *read_tail(void *owner, const char *path, size_t size)
{
   int descriptor = open(path, O_RDONLY);
   if (descriptor < 0)
      die_of_errno("read", path);
   char *tail = gn_alloc(owner, GN_KIND_STRING, size + 1);
   /* This fails on a shorter file, and leaves the position at its start. */
   lseek(descriptor, -(off_t)size, SEEK_END);
   if (read(descriptor, tail, size) < 0)
      die_of_errno("read", path);
   close(descriptor);
   return tail;
}

int create_file(const char *path)
{
   int descriptor = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE);
   if (descriptor < 0)
      die_of_errno("write", path);
   return descriptor;
}

void write_file(void *owner, const char *path, const void *bytes, size_t size)
{
   output *out = open_output(owner, path);
   fwrite(bytes, 1, size, out->stream);
   close_output(out);
}

void move_file(const char *from, const char *to)
{
   if (rename(from, to) != 0)
      die_of_errno("write", to);
}

void remove_file(const char *path)
{
   if (remove(path) != 0)
      die_of_errno("remove", path);
}

bool exists(const char *path)
{
   return access(path, F_OK) == 0;
}

bool is_folder(const char *path)
{
   struct stat status;
   return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

void make_folder(void *owner, const char *path)
{
   char *prefix = text_of(owner, "%s/", path);
   for (char *slash = prefix; (slash = strchr(slash + 1, '/'));) {
      *slash = 0;
      if (mkdir(prefix, ACCESSPERMS) != 0 && errno != EEXIST)
         die_of_errno("make the folder", prefix);
      *slash = '/';
   }
   gn_free(prefix);
   if (!is_folder(path))
      die("'%s' is not a folder", path);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
   (void)status, (void)type, (void)place;
   return remove(path);
}

void remove_folder(const char *path)
{
   if (nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
      die_of_errno("remove", path);
}

strings list_folder(void *owner, const char *path)
{
   struct dirent **entries;
   int count = scandir(path, &entries, NULL, alphasort);
   if (count < 0)
      die_of_errno("read", path);
   const char *slash = path[strlen(path) - 1] == '/' ? "" : "/";
   strings paths = {0};
   for (int i = 0; i < count; i++) {
      if (entries[i]->d_name[0] != '.')
         gn_push(owner, &paths, text_of(owner, "%s%s%s", path, slash, entries[i]->d_name));
      free(entries[i]);
   }
   free(entries);
   return paths;
}
