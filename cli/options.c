#include "cli/options.h"

#include <ctype.h>
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "cli/targets.h"

enum {
   MOST_MEGABYTES = 1 << 24,
   MOST_SECONDS = 1000000000,
   NAME_WIDTH = 21,
   SUMMARY_WIDTH = 54,
};

run_limits default_limits(double timeout)
{
   cpu_set_t cores;
   int count = sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
   return (run_limits){timeout, DEFAULT_MEGABYTES, (uint32_t)GN_MIN(count, MOST_JOBS), false};
}

uint64_t number_value(const struct argp_state *state, const char *option, const char *text,
                      uint64_t least, uint64_t most)
{
   char *end;
   errno = 0;
   uint64_t value = strtoull(text, &end, 10);
   if (!isdigit((unsigned char)*text) || *end || errno || value < least || value > most)
      argp_error(state, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", option,
                 least, most, text);
   return value;
}

double seconds_value(const struct argp_state *state, const char *option, const char *text)
{
   char *end;
   double value = strtod(text, &end);
   if (*end || !(value > 0 && value <= MOST_SECONDS))
      argp_error(state, "%s takes a number of seconds above 0, not '%s'", option, text);
   return value;
}

const char *path_value(const struct argp_state *state, const char *option, const char *text)
{
   if (!*text)
      argp_error(state, "%s takes a path, not an empty word", option);
   return text;
}

const char *target_value(const struct argp_state *state, const char *text)
{
   if (!target_called(text))
      argp_error(state, "there is no target '%s'\n%s", text, with_list(list_targets, NULL));
   return text;
}

static gn_format format_value(const struct argp_state *state, const char *text)
{
   if (strcmp(text, "cfg") == 0)
      return GN_FORMAT_CFG;
   if (strcmp(text, "raw") == 0)
      return GN_FORMAT_RAW;
   if (strcmp(text, "spirv") == 0 || strcmp(text, "spv") == 0)
      return GN_FORMAT_SPIRV;
   if (strcmp(text, "text") != 0 && strcmp(text, "gnarl") != 0)
      argp_error(state, "--from takes cfg, text, spirv or raw, not '%s'", text);
   return GN_FORMAT_TEXT;
}

error_t parse_shared(shared_options *options, int key, char *argument, struct argp_state *state)
{
   switch (key) {
   case KEY_JSON: options->json = true; break;
   case KEY_FROM: options->sources.format = format_value(state, argument); break;
   case KEY_TIMEOUT: options->limits.seconds = seconds_value(state, "--timeout", argument); break;
   case KEY_OUTPUT: options->output = path_value(state, "--output", argument); break;
   case KEY_STATE: options->state = path_value(state, "--state", argument); break;
   case KEY_MEMORY:
      options->limits.megabytes = number_value(state, "--memory", argument, 1, MOST_MEGABYTES);
      break;
   case KEY_JOBS:
      options->limits.jobs = number_value(state, "--jobs", argument, 1, MOST_JOBS);
      break;
   case KEY_SANITIZER:
      options->names_sanitizer = true;
      options->limits.memory_sanitizer = strcmp(argument, MEMORY_SANITIZER) == 0;
      if (!options->limits.memory_sanitizer && strcmp(argument, ADDRESS_SANITIZER) != 0)
         argp_error(state,
                    "--sanitizer takes " ADDRESS_SANITIZER " or " MEMORY_SANITIZER ", not '%s'",
                    argument);
      break;
   case ARGP_KEY_ARGS:
      if (options->takes_no_paths)
         argp_error(state, "unexpected argument '%s'", state->argv[state->next]);
      options->sources.paths = &state->argv[state->next];
      options->sources.path_count = (uint32_t)(state->argc - state->next);
      break;
   case ARGP_KEY_NO_ARGS:
      if (!options->takes_no_paths)
         argp_error(state, "name a file or a folder, or - for standard input");
      break;
   case ARGP_KEY_END:
      if (options->json && options->output && strcmp(options->output, "-") == 0)
         argp_error(state, "--json and '-o -' cannot share standard output");
      break;
   default: return ARGP_ERR_UNKNOWN;
   }
   return 0;
}

error_t parse_only_shared(int key, char *argument, struct argp_state *state)
{
   return parse_shared(state->input, key, argument, state);
}

/* Breaks lines itself, since argp would not indent them. */
void list_entry(FILE *out, const char *name, const char *summary)
{
   for (; *summary; name = "") {
      size_t length = strlen(summary);
      const char *space = length > SUMMARY_WIDTH ? memrchr(summary, ' ', SUMMARY_WIDTH) : NULL;
      length = space ? (size_t)(space - summary) : length;
      fprintf(out, "  %-*s %.*s\n", NAME_WIDTH, name, (int)length, summary);
      summary += length + (space != NULL);
   }
}

void list_passes(FILE *out)
{
   fputs("Passes:\n", out);
   for (uint32_t i = 0; i < gn_pass_count; i++) {
      if (gn_passes[i])
         list_entry(out, gn_passes[i]->name, gn_passes[i]->summary);
   }
}

void list_targets(FILE *out)
{
   fputs("Targets:\n", out);
   for (uint32_t i = 0; i < gn_target_count; i++)
      list_entry(out, gn_targets[i]->name, gn_targets[i]->summary);
}

char *with_list(lister *list, const char *text)
{
   char *whole = NULL;
   size_t size;
   FILE *out = open_memstream(&whole, &size);
   if (!out)
      die("out of memory");
   list(out);
   if (text)
      fprintf(out, "\n%s", text);
   fclose(out);
   return whole;
}
