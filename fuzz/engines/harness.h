/* What a fuzzing program does with an input, whichever engine it came from. See protocol.h. */
#pragma once

#include "fuzz/run.h"

/* Both engines call these: libFuzzer itself, and AFL++ through its driver, which supplies the
 * persistent loop and the input in shared memory. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Each program defines its target. */
extern const gn_target *const gn_harness_target;

/* Edge coverage stops growing long before the shapes of programs do. Each engine's adapter defines
 * this, to tell its engine of a case that has run. */
void gn_harness_feed_back(const gn_shape *shape);
/* Likewise, to tell it that the case reached nothing. */
void gn_harness_hide_coverage(void);
