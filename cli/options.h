/* Options that several commands share, and the reading of their values. A bad value ends the
 * command with a message that names the option. */
#pragma once

#include <argp.h>
#include <stdio.h>

#include "cli/sources.h"
#include "cli/workers/pool.h"

enum {
   KEY_OUTPUT = 'o',
   KEY_JSON = 0x100,
   KEY_FROM,
   KEY_TIMEOUT,
   KEY_MEMORY,
   KEY_JOBS,
   KEY_SANITIZER,
   KEY_STATE,
   FIRST_OWN_KEY,
};

#define DEFAULT_STATE "gnarl-state"
#define DEFAULT_MEGABYTES 2560
#define SPELLED(number) #number
#define AS_TEXT(number) SPELLED(number)

/* A command lists the ones that it takes among its own. */
#define JSON_OPTION(what)                                                 \
   {                                                                      \
      "json", KEY_JSON, NULL, 0, "Print one JSON object a line: " what, 0 \
   }
#define OUTPUT_OPTION(name, what)            \
   {                                         \
      "output", KEY_OUTPUT, name, 0, what, 0 \
   }
#define FROM_OPTION                                                         \
   {                                                                        \
      "from", KEY_FROM, "FORMAT", 0,                                        \
         "Read every file as cfg, text, spirv or raw, whatever its name", 0 \
   }
#define SANITIZER_OPTION(otherwise)                                               \
   {                                                                              \
      "sanitizer", KEY_SANITIZER, "NAME", 0,                                      \
         ADDRESS_SANITIZER " or " MEMORY_SANITIZER " (default: " otherwise ")", 0 \
   }
#define STATE_OPTION(what)                                                 \
   {                                                                       \
      "state", KEY_STATE, "DIR", 0, what " (default " DEFAULT_STATE ")", 0 \
   }
#define TIMEOUT_OPTION(timeout)                                     \
   {                                                                \
      "timeout", KEY_TIMEOUT, "SECONDS", 0,                         \
         "Time limit of one case (default " AS_TEXT(timeout) ")", 0 \
   }
#define MEMORY_OPTION                                                           \
   {                                                                            \
      "memory", KEY_MEMORY, "MB", 0,                                            \
         "Memory limit of one case (default " AS_TEXT(DEFAULT_MEGABYTES) ")", 0 \
   }
#define JOBS_OPTION                                                                        \
   {                                                                                       \
      "jobs", KEY_JOBS, "N", 0, "Processes to run at once (default: one for each core)", 0 \
   }
#define LIMIT_OPTIONS(timeout) TIMEOUT_OPTION(timeout), MEMORY_OPTION, JOBS_OPTION

#define PATH_HELP                                                                              \
   "A PATH is a .cfg, .gnarl or .spv file, an engine's raw input, a folder of them, or - for " \
   "text, .cfg or SPIR-V on standard input."

typedef struct {
   bool takes_no_paths;
   source_request sources;
   const char *output, *state;
   bool json, names_sanitizer;
   run_limits limits;
} shared_options;

/* Handles the options above and the paths. */
error_t parse_shared(shared_options *options, int key, char *argument, struct argp_state *state);
/* The parser of a command that has no option of its own. */
error_t parse_only_shared(int key, char *argument, struct argp_state *state);

run_limits default_limits(double timeout);

uint64_t number_value(const struct argp_state *state, const char *option, const char *text,
                      uint64_t least, uint64_t most);
/* Above zero. It may have a fraction. */
double seconds_value(const struct argp_state *state, const char *option, const char *text);
const char *path_value(const struct argp_state *state, const char *option, const char *text);
const char *target_value(const struct argp_state *state, const char *text);

typedef void lister(FILE *out);
void list_entry(FILE *out, const char *name, const char *summary);
void list_passes(FILE *out);
void list_targets(FILE *out);

/* Defines an argp help filter that puts a list ahead of the closing text. */
#define HELP_FILTER(name, list)                                                    \
   static char *name(int key, const char *text, void *input)                       \
   {                                                                               \
      (void)input;                                                                 \
      return key == ARGP_KEY_HELP_POST_DOC ? with_list(list, text) : (char *)text; \
   }

/* For argp to free. */
char *with_list(lister *list, const char *text);
