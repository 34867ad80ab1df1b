#include "cli/check/symptom.h"

#include <ctype.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "cli/system/message.h"

enum {
   SHELL_SIGNAL_BASE = 128, /* a shell adds it to the signal that ended its command */
   TELLING_WORDS = 8,
};

/* Such as "/Assertion `use->value' failed.", if the program has said which of its checks failed.
 * Paths, numbers and names of values would split one fault into many groups. */
static const char *telling_words(void *owner, const char *errors)
{
   static const char *const leads[] = {"assert",     "internal compiler error",
                                       "LLVM ERROR", "unreachable executed",
                                       "panic",      "SUMMARY: "};
   const char *at = NULL;
   for (size_t i = 0; i < GN_COUNT_OF(leads) && !at; i++)
      at = strcasestr(errors, leads[i]);

   char *words = "";
   for (unsigned count = 0; at && *at && *at != '\n' && count < TELLING_WORDS;) {
      size_t length = strcspn(at, " \n");
      if (length > 0 && strcspn(at, "/%0123456789") >= length) {
         for (words = text_of(owner, "%s%s", words, count++ ? " " : "/"); length; length--, at++)
            words = isalpha((unsigned char)*at) ? text_of(owner, "%s%c", words, *at) : words;
      }
      at += length + (at[length] == ' ');
   }
   return words;
}

symptom symptom_of(void *owner, const bounded_run *run, double seconds, uint64_t megabytes)
{
   if (run->ending == RUN_TIMED_OUT)
      return (symptom){"timeout/limit", text_of(owner, "took more than %g s", seconds), false};
   if (run->ending == RUN_BLOATED)
      return (symptom){"memory/limit", text_of(owner, "took more than %ju MB", megabytes), false};
   if (run->ending == RUN_FLOODED)
      return (symptom){"outside/endless-output", "printed without end", false};

   int status = run->wait_status, code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
   int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : code - SHELL_SIGNAL_BASE;
   const char *name = signal_number > 0 ? sigabbrev_np(signal_number) : NULL;
   const char *words = telling_words(owner, run->errors.bytes);
   if (name)
      return (symptom){text_of(owner, "crash/%s%s", name, words),
                       text_of(owner, "was ended by SIG%s", name), false};
   return (symptom){status ? text_of(owner, "outside/status-%d%s", code, words) : NULL,
                    describe_ending(owner, status), true};
}
