/* The proof that each read of a register or spill slot sees the value it should, on all paths.
 *
 * The compiler's record says which value each operand is. Everything else in it is a claim, which
 * gn_check_intent compares with the bytes. Both functions need code that gn_check_code accepts.
 */
#pragma once

#include "backend/intent.h"
#include "backend/machine/site.h"

/* How often values may be followed along edges. It takes about the sum of what is live on each. */
#define GN_ALLOCATION_CHECK_CAP (1u << 21)

/* The record has the code's instructions, stages, places, moves and control flow. Fails with a rule
 * named "intent/...". */
void gn_check_intent(const gn_code *code, const gn_intent *intent, gn_context *scratch);

/* Does gn_check_intent, and then the proof. Fails with a rule named "allocation/...". Returns false
 * if it had to give up at the cap. */
bool gn_check_allocation(const gn_code *code, const gn_intent *intent, gn_context *scratch);

typedef struct {
   char text[sizeof("spill slot 4294967295")];
} gn_place_name;

/* For messages. */
gn_place_name gn_name_place(uint32_t place);
