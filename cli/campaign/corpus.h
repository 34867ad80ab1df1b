/* A target's corpus. Only the campaign writes to it: an engine gets a sample, in a folder of its
 * own, so that none can leave half a file there or spend its turn on loading. */
#pragma once

#include "cli/campaign/state.h"

/* Adds the files of the folder `seeds`, and gives gnarl's name to any that was put there by hand.
 */
void stock_corpus(void *owner, const state_folder *state, const char *target, const char *seeds);
uint32_t corpus_size(void *owner, const state_folder *state, const char *target);

/* Keeps an input of the corpus from the engines for the rest of this run, because it ends them. */
void shun_input(void *owner, const state_folder *state, const char *target, contents input);
/* Makes a folder of at most `count` inputs, chosen by `seed`, and the simplest one. Returns whether
 * that is all there are. */
bool sample_corpus(void *owner, const state_folder *state, const char *target, const char *folder,
                   uint32_t count, uint32_t seed);

/* Whether it is not small, and has doubled since it was last pruned. */
bool needs_pruning(void *owner, const state_folder *state, const char *target);
void note_pruning(void *owner, const state_folder *state, const char *target, uint32_t kept);
