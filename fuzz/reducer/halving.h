/* The order in which to try an edit that has many places: all at once, then halves, quarters and
 * so on. A huge input thus shrinks in few trials. */
#pragma once

#include "fuzz/reducer/reduce.h"

typedef struct {
   uint32_t first, end; /* the places to edit */
   uint32_t count;      /* how many the edit has come to */
} gn_places;

/* An edit calls this at each of its places in turn, and acts if it says so. */
static inline bool gn_take_place(gn_places *places)
{
   uint32_t place = places->count++;
   return place >= places->first && place < places->end;
}

/* Edits the best input at those places, counts them all, and keeps the result if it fails alike. */
typedef gn_answer gn_attempt(gn_places *places, void *data);

/* `singly` is for an edit whose places exclude each other. Returns GN_FAILS_ALIKE if some attempt
 * did, unless one said to stop. */
gn_answer gn_try_by_halves(gn_attempt *attempt, bool singly, void *data);
