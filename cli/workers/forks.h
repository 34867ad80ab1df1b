/* Work that may crash, in a copy of the process. */
#pragma once

/* Returns the fork's wait status. SIGTERM ends the fork, and so does the end of this process. */
int run_in_fork(void (*work)(void *data), void *data);
