/* What gnarl and a sanitized worker say to each other.
 *
 * gnarl sends a request and its input down a socket, and the worker sends a reply. The worker
 * runs cases in a fork of itself, so a crash costs one more fork and not a new start. What must
 * outlive a crash, the step that was reached, is kept in shared memory.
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

/* What to do besides running a case as usual. */
typedef struct {
   double processor_seconds; /* if not 0, SIGPROF ends the case after so long */
   /* If not 0, there is no verdict. The output is the sections below, for a failure in the step
    * that has this number among those that began. */
   uint32_t explained_step;
   bool step_is_endless; /* so it is not taken */
} errand;

/* Each is ended by SECTION_END, and may be empty. If the output is cut short, so are the last. */
typedef enum {
   TEXT_BEFORE,
   DOT_BEFORE,
   TEXT_AFTER,
   DOT_AFTER,
   BLAMED_PLACE, /* in TEXT_AFTER: the numbers of a function, a block, and an instruction in it */
   NODE_KIND,
   STACK_WHEN_MADE,
   STACK_WHEN_FREED,
   SECTION_COUNT
} section;

#define SECTION_END "\f\n"

typedef struct {
   size_t size; /* of the input that follows */
   gn_format format;
   char target[32]; /* empty for the case's own schedule */
   errand errand;
} worker_request;

typedef struct {
   bool died; /* and so there is a wait status, and no verdict */
   int wait_status;
   gn_verdict verdict;
} worker_reply;

typedef struct {
   pid_t runner;        /* the fork */
   char step[32];       /* empty until it has taken the request */
   uint32_t step_count; /* how many have begun, from "start" on */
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
