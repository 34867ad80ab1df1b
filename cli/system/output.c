#include "cli/system/output.h"

#include <limits.h>
#include <signal.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/system/message.h"
#include "ir/memory/vector.h"

static char stdout_buffer[256 << 10];
/* At most one draft is open at a time. */
static char unfinished_draft[PATH_MAX];

static void discard_draft(void)
{
   if (*unfinished_draft)
      unlink(unfinished_draft);
}

static void discard_draft_and_end(int signal_number)
{
   discard_draft();
   signal(signal_number, SIG_DFL);
   raise(signal_number);
}

void prepare_output(void)
{
   static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
   for (size_t i = 0; i < GN_COUNT_OF(endings); i++) {
      if (signal(endings[i], discard_draft_and_end) == SIG_IGN)
         signal(endings[i], SIG_IGN);
   }
   signal(SIGPIPE, SIG_IGN);
   signal(SIGXFSZ, SIG_IGN);
   atexit(discard_draft);
   __fsetlocking(stdout, FSETLOCKING_BYCALLER);
   setvbuf(stdout, stdout_buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof(stdout_buffer));
}

/* A hidden file beside the real one, so that renaming replaces that and not a link to it. */
static void name_draft(output *out)
{
   char real[PATH_MAX];
   if (realpath(out->path, real))
      out->path = text_of(out, "%s", real);
   int folder_length = (int)(basename(out->path) - out->path);
   out->draft = text_of(out, "%.*s" DRAFT_PREFIX "%d", folder_length, out->path, (int)getpid());
   snprintf(unfinished_draft, sizeof(unfinished_draft), "%s", out->draft);
}

static bool is_stdout(const char *path)
{
   return !path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool is_replaceable(const char *path)
{
   struct stat old;
   return !is_stdout(path) && (stat(path, &old) != 0 || S_ISREG(old.st_mode));
}

output *open_output(void *owner, const char *path)
{
   output *out = gn_new(owner, output);
   if (is_stdout(path)) {
      *out = (output){.stream = stdout, .path = "standard output"};
      return out;
   }
   struct stat old;
   bool replaces = stat(path, &old) == 0;
   out->path = path;
   if (is_replaceable(path))
      name_draft(out);
   if ((replaces && access(path, W_OK) != 0) ||
       !(out->stream = fopen(out->draft ? out->draft : path, "we")))
      die_of_errno("write", path);
   if (replaces && out->draft)
      fchmod(fileno(out->stream), old.st_mode & ACCESSPERMS);
   __fsetlocking(out->stream, FSETLOCKING_BYCALLER);
   return out;
}

void check_output(const output *out)
{
   if (ferror(out->stream))
      die_of_errno("write", out->path);
}

void close_output(output *out)
{
   fflush(out->stream);
   check_output(out);
   if ((out->stream != stdout && fclose(out->stream) != 0) ||
       (out->draft && rename(out->draft, out->path) != 0))
      die_of_errno("write", out->path);
   *unfinished_draft = 0;
   gn_free(out);
}

void check_stdout(void)
{
   if (ferror(stdout))
      die_of_errno("write", "standard output");
}

json_t *json_text(const char *text)
{
   json_t *string = json_string(text);
   char *ascii = string ? NULL : strdup(text);
   for (char *at = ascii; at && *at; at++) {
      if (*at & 0x80)
         *at = '?';
   }
   if (ascii)
      string = json_string(ascii);
   free(ascii);
   return string;
}

/* XML has no way to write control characters, bytes that are no UTF-8, U+FFFE or U+FFFF. */
void print_as_markup(FILE *out, const char *text, void *owner)
{
   char *visible = without_controls(owner, text);
   json_t *unicode = json_text(visible);
   for (const char *at = json_string_value(unicode); *at; at++) {
      if (strncmp(at, "\xef\xbf\xbe", 3) == 0 || strncmp(at, "\xef\xbf\xbf", 3) == 0) {
         fputc('?', out);
         at += 2;
      } else if (strchr("<>&\"", *at)) {
         fprintf(out, "&#%d;", *at);
      } else {
         fputc(*at, out);
      }
   }
   json_decref(unicode);
   gn_free(visible);
}

void print_json(json_t *object)
{
   if (!object)
      die("out of memory");
   json_dumpf(object, stdout, JSON_REAL_PRECISION(6));
   putchar('\n');
   json_decref(object);
}
