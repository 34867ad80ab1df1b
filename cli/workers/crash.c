#include "cli/workers/crash.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "cli/system/message.h"
#include "passes/own.h"

enum {
   SIGNATURE_FRAMES = 2
};

static void add_options(void *owner, launch *child, const char *variable, const char *common,
                        const char *own)
{
   const char *users = getenv(variable);
   gn_push(owner, &child->environment,
           text_of(owner, "%s=%s:%s:%s", variable, users ? users : "", common, own));
}

void set_sanitizer_options(void *owner, launch *child, bool symbolize, const char *address_options)
{
   char *common =
      text_of(owner, "symbolize=%d:color=never:print_summary=1:log_path=stderr", symbolize);
   /* Freed nodes stay poisoned in their pools, so a short quarantine loses little. */
   add_options(owner, child, "ASAN_OPTIONS", common,
               text_of(owner, "quarantine_size_mb=16:print_legend=0:%s", address_options));
   /* AFL++ takes this status for a crash, and insists on it. */
   add_options(owner, child, "MSAN_OPTIONS", common, "exit_code=86:handle_sigill=1");
   add_options(owner, child, "UBSAN_OPTIONS", common,
               "halt_on_error=1:print_stacktrace=1:report_error_type=1");
}

static char *line_at(void *owner, const char *start)
{
   return gn_copy_string(owner, GN_KIND_STRING, start, strcspn(start, "\n"));
}

static bool is_own_source(const char *place)
{
   static const char *const layers[] = {"/ir/", "/passes/", "/backend/", "/fuzz/"};
   bool in_layer = false;
   for (size_t i = 0; i < GN_COUNT_OF(layers); i++)
      in_layer |= strstr(place, layers[i]) != NULL;
   bool in_users_pass =
      &gn_pass_own && *place == '/' && !strstr(place, "/compiler-rt/") && !strstr(place, "/glibc");
   /* A frame with no source names its module in brackets. */
   return (in_layer && *place != '(') || in_users_pass;
}

/* From lines like "#0 0x1234 in top ir/ir.c:1:2". */
stack_frames own_frames(void *owner, const char *report)
{
   stack_frames frames = {0};
   char function[64];
   int place = 0;
   for (const char *line = strstr(report, " #0 "); line; line = strchr(line + 1, '\n')) {
      char *frame = line_at(owner, line + 1);
      if (frame[strspn(frame, " ")] != '#')
         break;
      if (sscanf(frame, " #%*s %*s in %63s %n", function, &place) == 1 &&
          is_own_source(frame + place))
         gn_push(owner, &frames, (stack_frame){text_of(owner, "%s", function), frame + place});
   }
   return frames;
}

/* Such as "/top/next". */
static char *top_frames(void *owner, const char *report)
{
   stack_frames frames = own_frames(owner, report);
   char *names = "";
   for (uint32_t i = 0; i < GN_MIN(frames.count, SIGNATURE_FRAMES); i++)
      names = text_of(owner, "%s/%s", names, frames.items[i].function);
   return names;
}

gn_finding crash_finding(void *owner, const char *step, const char *report, int wait_status)
{
   char fault[64];
   const char *summary = strstr(report, "SUMMARY: ");
   if (!summary || sscanf(summary, "SUMMARY: %*s %63s", fault) != 1) {
      const char *how = WIFSIGNALED(wait_status) ? sigabbrev_np(WTERMSIG(wait_status)) : "exit";
      return gn_make_finding(step, text_of(owner, "crash/%s", how ? how : "signal"),
                             text_of(owner, "the process %s", describe_ending(owner, wait_status)));
   }

   /* The summary of a leak begins with its size. Where a stack overflows is a matter of chance. */
   const char *what = isdigit((unsigned char)*fault) ? "leak" : fault;
   const char *frames = strcmp(fault, "stack-overflow") == 0 ? "" : top_frames(owner, report);
   return gn_make_finding(
      step, text_of(owner, "sanitizer/%s%s", what, frames),
      text_of(owner, "%s%s%s", what, *frames ? " in " : "", frames + !!*frames));
}
