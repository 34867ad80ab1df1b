/* Floats as an unknown GPU might compute them. */
#pragma once

#include "ir/interpret.h"

typedef struct {
   /* What becomes of an inexact result: 0 leaves it, 1 raises it, 2 lowers it, and each higher
    * number is another mixture of the two. */
   unsigned trial;
   bool met_inexact;
} gn_float_model;

/* Makes the lanes of the event's result undefined where nothing is known of them, and moves those
 * that are known only roughly. */
void gn_disturb_floats(gn_float_model *model, const gn_event *event);
