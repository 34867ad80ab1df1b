/* The cases that a command is given, each with how it is to be run. */
#pragma once

#include "cli/options.h"

typedef struct {
   const char *name;
   const source *input; /* one case */
   /* What the user has named, or else what the case records. */
   const char *target;
   bool memory_sanitizer;
} recorded_case;

typedef void case_visitor(gn_context *scratch, const recorded_case *item, void *data);

/* `target` is the user's choice, or NULL. Returns an exit status, as visit_sources does. */
int visit_cases(void *owner, const shared_options *options, const char *target, case_visitor *visit,
                void *data);
/* Dies unless there is exactly one. `owner` owns its parts. */
recorded_case only_case(void *owner, const shared_options *options, const char *target);
