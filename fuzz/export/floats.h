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

/* A bit for each lane of the event's result that the exported SPIR-V does not pin down, table
 * functions apart. */
unsigned gn_lanes_open_in_spirv(const gn_event *event);

/* Hardware and libraries approximate these, each in its own way. */
bool gn_is_table_function(gn_op op);
