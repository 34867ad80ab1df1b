#include "fuzz/engines/watchdog.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "fuzz/engines/protocol.h"

enum {
   TICKS_A_SECOND = 4,
   /* The slowest step gets through many times as many, even under the sanitizers. */
   UNITS_A_TICK = 1000,
};

static const char *_Atomic watched_step;
static _Atomic uint64_t ticks_left;

static void say(const char *text)
{
   if (write(STDERR_FILENO, text, strlen(text)) < 0)
      abort();
}

static void tick(int signal_number)
{
   (void)signal_number;
   if (!watched_step || ticks_left-- > 0)
      return;
   say(GN_FINDING_PREFIX);
   say(watched_step);
   say(".timeout\nthe step took far more processor time than its input calls for\n");
   abort();
}

/* It runs all the time, so that a step costs no system call. */
static void start_timer(void)
{
   struct timeval period = {.tv_usec = 1000000 / TICKS_A_SECOND};
   setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}

void gn_start_watchdog(void)
{
   sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, NULL);
   pthread_atfork(NULL, NULL, start_timer);
   start_timer();
}

void gn_watch_work(const char *step, uint64_t size)
{
   ticks_left = TICKS_A_SECOND + size / UNITS_A_TICK;
   watched_step = step;
}
