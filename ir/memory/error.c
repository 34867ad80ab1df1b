#include <stdio.h>
#include <stdlib.h>

#include "ir/memory/node.h"

bool gn_try(void *owner, gn_task *task, void *data, gn_error *error)
{
   gn_heap *heap = gn_heap_of(gn_node_of(owner));
   gn_handler handler = {.error = error}, *outer = heap->handler;
   gn_context *volatile scratch = NULL;
   volatile bool succeeded = false;

   heap->handler = &handler;
   if (setjmp(handler.target) == 0) {
      scratch = gn_context_create(owner);
      task(scratch, data);
      succeeded = true;
   }
   heap->handler = outer;
   gn_free(scratch);
   return succeeded;
}

void gn_raise(const void *node, const gn_error *error)
{
   gn_handler *handler = gn_heap_of(gn_node_of(node))->handler;
   if (!handler) {
      fprintf(stderr, "gnarl: %s\n", error->message);
      abort();
   }
   *handler->error = *error;
   longjmp(handler->target, 1);
}

/* A macro, because only a variadic function can start its own argument list. */
#define RAISE_WITH_MESSAGE(node, format, ...)                             \
   do {                                                                   \
      gn_error error = {__VA_ARGS__};                                     \
      va_list arguments;                                                  \
      va_start(arguments, format);                                        \
      vsnprintf(error.message, sizeof(error.message), format, arguments); \
      va_end(arguments);                                                  \
      gn_raise(node, &error);                                             \
   } while (0)

void gn_fail(const void *node, gn_failure failure, const char *format, ...)
{
   RAISE_WITH_MESSAGE(node, format, .failure = failure);
}

void gn_fail_input(const void *node, gn_position position, const char *format, ...)
{
   RAISE_WITH_MESSAGE(node, format, .failure = GN_BAD_INPUT, .position = position);
}

void gn_fail_rule(const void *node, const char *rule, const char *format, ...)
{
   RAISE_WITH_MESSAGE(node, format, .failure = GN_BROKEN_RULE, .rule = rule);
}
