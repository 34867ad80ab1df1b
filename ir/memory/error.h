/* Failure is one jump back to the nearest gn_try.
 *
 * Since every node has an owner, nothing on the way needs to clean up, and no caller checks a
 * result. Code under gn_try must therefore hold no other resource, such as an open file.
 */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#include "ir/memory/tree.h"

typedef enum {
   GN_BAD_INPUT,
   GN_OVER_LIMIT,
   GN_OUT_OF_MEMORY,
   GN_BROKEN_RULE, /* a fault in the compiler: a finding */
} gn_failure;

typedef struct {
   uint32_t line, column; /* from 1; line 0 if there is no position */
} gn_position;

typedef struct {
   gn_failure failure;
   /* For a broken rule: "checker/rule", a literal that is the same in every run and build. */
   const char *rule;
   gn_position position;
   char message[320];
} gn_error;

typedef void gn_task(gn_context *scratch, void *data);

/* Runs `task` with a new context under `owner`, and frees that context however the task ends.
 * A task keeps a result by giving it to another owner. Returns false and fills `error` if the
 * task failed. A shader that it was changing may then only be freed. */
bool gn_try(void *owner, gn_task *task, void *data, gn_error *error);

/* `node` is any node of the heap in use. With no gn_try in progress these print and abort. */
#define GN_FAILS(format_index) \
   __attribute__((noreturn, format(printf, format_index, format_index + 1)))
GN_FAILS(3) void gn_fail(const void *node, gn_failure failure, const char *format, ...);
GN_FAILS(3) void gn_fail_input(const void *node, gn_position position, const char *format, ...);
GN_FAILS(3) void gn_fail_rule(const void *node, const char *rule, const char *format, ...);
__attribute__((noreturn)) void gn_raise(const void *node, const gn_error *error);
