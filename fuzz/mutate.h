/* The structure-aware mutator that both engines use. */
#pragma once

#include "ir/formats/bytes.h"

typedef struct {
   const uint8_t *bytes; /* any bytes */
   size_t size;
   const uint8_t *donor; /* another case to take parts from, or NULL */
   size_t donor_size;
   size_t max_size; /* of the result; at least 1 */
   uint64_t seed;
} gn_mutation;

/* The bytes of a related case: at least one, and in canonical form unless `max_size` cuts them
 * short. They depend on `mutation` alone. `owner` owns the items. */
gn_bytes gn_mutate(void *owner, const gn_mutation *mutation);
