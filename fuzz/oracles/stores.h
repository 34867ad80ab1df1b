/* Whether two runs did the same. */
#pragma once

#include "ir/interpret.h"

typedef struct {
   const gn_store *items;
   uint32_t count;
   bool finished; /* or else more might have followed */
} gn_store_log;

/* Each byte must get the same values in the same order, as far as both runs went. So stores may be
 * split or merged, and those to different bytes may pass each other. Fails with `rule`, and names
 * input number `input`. */
void gn_compare_stores(gn_store_log original, gn_store_log later, const char *rule, uint32_t input,
                       gn_context *scratch);
