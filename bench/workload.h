/* What the programs that time the library share. */
#pragma once

#include "ir/ir.h"
#include "ir/memory/heap.h"

#define WORKLOAD_PIECE_INSTRUCTIONS 29

/* A valid program in goto form, of `pieces` pieces in a row that each have work for every pass.
 * It runs through all of them if word 0 of buffer 0 is not zero. Only its phis have names. */
gn_shader *workload_create(void *owner, uint32_t pieces, gn_context *scratch);

uint32_t count_instructions(const gn_shader *shader);

/* Of processor time, in this process so far. */
double nanoseconds(void);

/* Runs a task in a new heap, and ends the process if it fails. */
void run_in_heap(gn_heap_mode mode, gn_task *task, void *data);
