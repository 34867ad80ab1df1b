#include "cli/system/message.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool live_line_shown;

bool has_live_line(void)
{
   const char *terminal = getenv("TERM");
   return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

/* With wrapping off, so that it stays one line in a narrow window. */
void show_live_line(const char *text)
{
   if ((live_line_shown = has_live_line()))
      fprintf(stderr, "\r\033[K\033[?7l%s\033[?7h", text);
}

void clear_live_line(void)
{
   if (live_line_shown)
      fputs("\r\033[K", stderr);
   live_line_shown = false;
}

static void say(const char *format, va_list arguments)
{
   clear_live_line();
   fflush(stdout);
   fputs("gnarl: ", stderr);
   vfprintf(stderr, format, arguments);
   fputc('\n', stderr);
}

void note(const char *format, ...)
{
   va_list arguments;
   va_start(arguments, format);
   say(format, arguments);
   va_end(arguments);
}

void die(const char *format, ...)
{
   va_list arguments;
   va_start(arguments, format);
   say(format, arguments);
   va_end(arguments);
   exit(STATUS_TROUBLE);
}

void die_of_errno(const char *action, const char *path)
{
   die("cannot %s %s: %s", action, path, strerror(errno));
}

int report_error(const char *place, const gn_error *error)
{
   bool broken = error->failure == GN_BROKEN_RULE;
   fflush(stdout);
   fputs(place, stderr);
   if (error->position.line)
      fprintf(stderr, ":%u:%u", error->position.line, error->position.column);
   if (broken)
      fprintf(stderr, ": %s", error->rule);
   fprintf(stderr, ": %s\n", error->message);
   return broken ? STATUS_FINDINGS : STATUS_TROUBLE;
}

char *text_of(void *owner, const char *format, ...)
{
   va_list arguments;
   va_start(arguments, format);
   size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
   va_end(arguments);

   char *text = gn_alloc_unset(owner, GN_KIND_STRING, size);
   va_start(arguments, format);
   vsnprintf(text, size, format, arguments);
   va_end(arguments);
   return text;
}

char *shell_word(void *owner, const char *text)
{
   static const char plain[] =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+./:,@";
   if (*text && !text[strspn(text, plain)])
      return text_of(owner, "%s", text);

   char *word = gn_alloc(owner, GN_KIND_STRING, 4 * strlen(text) + 3), *end = word;
   *end++ = '\'';
   for (; *text; text++) {
      if (*text == '\'')
         end = stpcpy(end, "'\\'");
      *end++ = *text;
   }
   *end = '\'';
   return word;
}

char *without_controls(void *owner, const char *text)
{
   char *safe = gn_alloc(owner, GN_KIND_STRING, strlen("\\xNN") * strlen(text) + 1), *end = safe;
   for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
      if (iscntrl(*at) && *at != '\n' && *at != '\t')
         end += sprintf(end, "\\x%02x", *at);
      else
         *end++ = (char)*at;
   }
   return safe;
}

const char *plural(uint64_t count)
{
   return count == 1 ? "" : "s";
}
