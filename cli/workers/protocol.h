/* What gnarl and a sanitized worker say to each other.
 *
 * gnarl sends a request and its input down a socket, and the worker answers with a gn_verdict.
 * What must outlive a crash, the step that it has reached, the worker keeps in shared memory.
 */
#pragma once

#include <sys/socket.h>

#include "cli/system/process.h"
#include "fuzz/load.h"
#include "fuzz/run.h"

enum {
   WORKER_SOCKET = FIRST_HANDED_DESCRIPTOR,
   WORKER_PROGRESS,
};

/* The step of a finding that came before the case could run. */
#define LOADING_STEP "load"

typedef struct {
   size_t size; /* of the input that follows */
   gn_format format;
   char target[32]; /* empty for the case's own schedule */
   /* In place of running the case, print it to stdout as the reproducer of `finding`. */
   bool print;
   gn_finding finding;
} worker_request;

typedef struct {
   char step[32]; /* empty until the worker has taken the request */
} worker_progress;

/* Whether all of it arrived. */
static inline bool receive_all(int socket, void *bytes, size_t size)
{
   for (ssize_t got = 0; size > 0; size -= (size_t)got, bytes = (char *)bytes + got) {
      if ((got = recv(socket, bytes, size, 0)) <= 0)
         return false;
   }
   return true;
}

/* A receiver that has gone is noticed when its answer is due. */
static inline void send_all(int socket, const void *bytes, size_t size)
{
   for (ssize_t sent = 0; size > 0; size -= (size_t)sent, bytes = (const char *)bytes + sent) {
      if ((sent = send(socket, bytes, size, MSG_NOSIGNAL)) < 0)
         return;
   }
}
