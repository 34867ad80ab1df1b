/* Ends the program as soon as a step has clearly hung. An engine waits far longer, since it goes by
 * the clock, and has to allow for the largest input and for the oracles. */
#pragma once

#include <stdint.h>

/* Takes SIGVTALRM and its timer, in this process and in those that it forks. */
void gn_start_watchdog(void);

/* For gn_run_options. A step may use a second of processor time, and more if it is given much. */
void gn_watch_work(const char *step, uint64_t size);
