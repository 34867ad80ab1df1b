/* What the fuzzing programs and whoever starts them agree on.
 *
 * A build with -Dengine=libfuzzer or -Dengine=afl holds fuzz/engines/fuzz-TARGET for each target,
 * raw ones too. A build with no engine holds fuzz/engines/afl-mutator.so. All are part of
 * the ninja target `programs`. Given files as arguments, either kind of program runs each once.
 *
 * libFuzzer needs -max_len=GN_MAX_INPUT_SIZE, or it takes its limit from the corpus, and is
 * faster with -entropic=0.
 *
 * afl-fuzz needs one seed that is not empty, no `@@`, a time limit (-t; its own guess is some
 * 20 ms), and for every target of cases:
 *
 *    AFL_CUSTOM_MUTATOR_LIBRARY=.../afl-mutator.so AFL_CUSTOM_MUTATOR_ONLY=1 AFL_DISABLE_TRIM=1
 *
 * The input of a raw target, such as `formats`, is plain bytes, and its seeds are in
 * corpus/TARGET/. That of the others is a case (fuzz/case_bytes.h), and their seeds are in
 * corpus/cases/.
 *
 * On a finding a program writes these lines to stderr, and aborts:
 *
 *    gnarl finding: SIGNATURE
 *    MESSAGE
 *
 * A sanitizer's report ends it too.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>
#include <xxhash.h>

#include "fuzz/finding.h"

#define GN_MAX_INPUT_SIZE 16384
#define GN_FINDING_PREFIX "gnarl finding: "

/* If set, a target of cases calls no oracle. `./run faults` compares with that. */
#define GN_NO_ORACLES_VARIABLE "GNARL_NO_ORACLES"

/* If set, names a file that holds a gn_counts. A program maps it shared and only ever adds to it,
 * so that any number of programs, at once or in turn, can use one file. It is made, with zeros,
 * if it is missing or empty. */
#define GN_COUNTS_VARIABLE "GNARL_COUNTS"

/* If set as well, names a folder. A program then goes on after a finding of an oracle: it writes
 * the first input of each signature there, and counts the others. Programs that share a gn_counts
 * must then run in turn.
 *
 * A sanitizer's report still ends the program, but is sighted first, under a signature that holds a
 * hash of its top frames. So the same crash need not be replayed again and again to be named. */
#define GN_FAILURES_VARIABLE "GNARL_FAILURES"
#define GN_SIGHTING_PREFIX "sighting-" /* and its index: the name of such a file */

enum {
   GN_MAX_SIGHTINGS = 256, /* further signatures end the program */
   GN_RECENT_CRASHES = 1024,
   GN_BUCKETS = 16,
};

typedef struct {
   gn_finding finding;
   _Atomic uint64_t repeats;
} gn_sighting;

/* Cases by some measure. The last bucket also takes all above it. */
typedef _Atomic uint64_t gn_histogram[GN_BUCKETS];

typedef struct {
   _Atomic uint64_t executions; /* begun, so one that crashes counts */
   _Atomic uint64_t rejected;   /* for a stated limit, or for lack of memory */
   _Atomic uint64_t cases;      /* executions whose input was a case; the rest sum over these */
   _Atomic uint64_t irreducible;
   _Atomic uint64_t blocks;
   _Atomic uint64_t instructions;
   _Atomic uint64_t out_of_fuel; /* cases in which some input ran out */
   _Atomic uint64_t no_verdict;  /* cases in which no input could be compared */
   gn_histogram by_loop_depth;
   gn_histogram by_blocks, by_instructions, by_spills; /* by the number of bits of the count */
   _Atomic uint32_t sighting_count;
   gn_sighting sightings[GN_MAX_SIGHTINGS];
   /* The hashes of the last inputs that ended the program, and were sighted. */
   _Atomic uint32_t crash_count;
   _Atomic uint64_t recent_crashes[GN_RECENT_CRASHES];
} gn_counts;

static inline uint64_t gn_input_hash(const void *bytes, size_t size)
{
   return XXH64(bytes, size, 0);
}
