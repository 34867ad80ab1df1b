/* Child processes, the clock, and being asked to stop. */
#pragma once

#include <sys/types.h>

#include "cli/system/files.h"

/* Where a child finds the descriptors that it is handed. */
enum {
   FIRST_HANDED_DESCRIPTOR = 3
};

typedef struct {
   strings arguments;   /* the first names the program, as a shell would look for it */
   strings environment; /* NAME=VALUE, over this process's own */
   const char *folder;  /* to run in; NULL for this process's own */
   int log;             /* takes its stdout and stderr */
   int errors;          /* if not 0, takes its stderr instead */
   const int *handed;
   int handed_count;
   int parting_signal; /* what it gets if this process dies, however that happens */
} launch;

/* Appends to a launch's arguments or environment, without copying the strings. */
void add_strings(void *owner, strings *list, const char *const *items, size_t count);

/* The child is in a process group of its own, so that a Ctrl-C reaches only this process.
 * One that cannot be started says why in its log, and exits. */
pid_t start_process(void *owner, const launch *child);
/* Sends the signal, and SIGKILL if the child is slow to obey. Returns its wait status. */
int end_process(pid_t child, int signal_number);
/* Such as "exited with status 1". */
char *describe_ending(void *owner, int wait_status);

/* In seconds, from an arbitrary start. */
double now(void);
void pause_for(double seconds);

/* From now on SIGINT, SIGTERM and SIGHUP only ask for a stop. */
void catch_stop_signals(void);
/* Asks for one by the clock. */
void request_stop_at(double time);
bool stop_requested(void);
/* Whether the moment allowed for finishing work after such a request is over. */
bool stop_overdue(void);
