/* Plain searches of a graph, for the oracles that are naive on purpose. */
#pragma once

#include <stdbool.h>

#include "ir/graph.h"

/* Above this many blocks, a function's analyses are not computed naively. */
#define GN_MAX_NAIVE_BLOCKS 2048

typedef struct {
   const gn_graph *graph;
   bool *wet;        /* by block */
   uint32_t *blocks; /* those that are wet, in the order in which they became so */
   uint32_t count;
} gn_flood;

/* With no block wet. */
gn_flood gn_flood_create(void *owner, const gn_graph *graph);
void gn_flood_dry(gn_flood *flood);
void gn_flood_wet(gn_flood *flood, uint32_t block);

/* Wets all that the entry leads to without entering `barred`, which may be GN_NONE. */
void gn_flood_from_entry(gn_flood *flood, uint32_t barred);
/* Wets all of `within` that leads to a wet block without entering `barred`. */
void gn_flood_backwards(gn_flood *flood, const gn_flood *within, uint32_t barred);
