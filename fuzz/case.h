/* A case: a program, the inputs to run it on, and the steps to put it through. */
#pragma once

#include "fuzz/schedule.h"
#include "ir/interpret.h"

#define GN_MAX_DEFAULT_WORDS 524288

typedef GN_VECTOR(gn_memory) gn_inputs;

/* What a reproducer says about itself. Any of these may be NULL. */
typedef struct {
   const char *note; /* one line on what the case guards */
   const char *target, *kind, *step, *signature, *sanitizer;
   const char *version; /* of the gnarl that found it */
} gn_record;

/* It owns its shader, the items of its vectors and the words of its inputs. */
typedef struct {
   gn_shader *shader;
   gn_inputs inputs;     /* running needs at least one */
   gn_schedule schedule; /* may be empty */
   gn_record record;
   bool awaits_default_inputs; /* beside its own; only a loader that skips inputs leaves it set */
   uint32_t default_words;     /* in each buffer of those; 0 for the usual number */
} gn_case;

/* With no shader, input or step yet. */
gn_case *gn_case_create(void *owner);

/* Adds an input whose buffers are all empty. The next call may move it. */
gn_memory *gn_case_add_input(gn_case *fuzz_case);
/* Gives a buffer of the last input `count` words of zero, and returns them. */
uint32_t *gn_case_add_buffer(gn_case *fuzz_case, uint32_t buffer, uint32_t count);
/* The same for its uniforms. */
uint32_t *gn_case_add_uniforms(gn_case *fuzz_case, uint32_t count);

/* The fuel for one walk through a graph. */
uint64_t gn_fuel_for(const gn_graph *graph);
/* How many blocks a case's program may enter on one input, before any step has changed it: for each
 * thread, a walk through every function. */
uint64_t gn_fuel_for_shader(const gn_shader *shader);
/* The same, with what the step `fuel` adds. */
uint64_t gn_fuel_for_case(const gn_case *fuzz_case);
