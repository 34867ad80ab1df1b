/* The stages that turn a graph into a structure. docs/structurizer.md tells how they fit. */
#pragma once

#include "ir/analysis/dominance.h"
#include "passes/structurizer/structure.h"

typedef struct {
   uint32_t to;
   uint32_t successor; /* its number in the block that it leaves; GN_NONE between tests */
   uint32_t entry;     /* where `to` is a hub: which of the hub's members is meant */
} gn_way;

/* A block, one of the tests that a switch became, or one of a hub's tests. */
typedef struct {
   gn_way ways[2];
   uint32_t way_count;
   uint32_t block; /* whose choice it tests; GN_NONE in a hub */
   uint32_t bound; /* the first way is for choices, or hub entries, below this */
   uint32_t hub;   /* in a hub: its first test */
} gn_fork;

/* A graph with at most two ways out of each node. The blocks keep their numbers. */
typedef struct {
   GN_VECTOR(gn_fork) forks;
   uint32_t block_count;
   gn_graph *graph;
   gn_dominance *dominance;
} gn_forks;

/* Makes `graph` and `dominance` match the forks. */
void gn_forks_analyse(gn_forks *forks);

/* Where a range of choices or entries begins, and where it leads. */
typedef struct {
   uint32_t first;
   gn_way way;
} gn_range;

/* Makes fork `root` the top of a balanced tree of tests among one or more ranges. The tests that
 * it adds are like the root. */
void gn_forks_divide(gn_forks *forks, uint32_t root, const gn_range *ranges, uint32_t count);

/* Stage 1. */
gn_forks *gn_lower_switches(void *owner, const gn_graph *graph);

/* Stage 2 makes the graph reducible, in one of two ways. */
void gn_add_hubs(gn_forks *forks);
void gn_add_one_hub_for_all(gn_forks *forks);

/* Where a fork goes, and the values of `next` that mean it. */
typedef struct {
   uint32_t parent;       /* the fork in whose arms or sequences it stands */
   uint32_t first_merge;  /* the sequence that follows its ifs, inside its loop if it has one */
   uint32_t first_behind; /* the sequence that follows its loop */
   uint32_t following;    /* in the sequence that it belongs to */
   uint32_t first_route, end_route;
   bool heads_loop;
   bool moved;  /* it stands behind its parent's loop */
   bool nested; /* it stands at the end of the one way that leads to it, in no sequence */
} gn_place;

/* Stage 3. By fork. A loop that holds `max_guards` nested loops with several places to leave for
 * keeps its best exit inside, which spends tests to save phis. GN_NONE sets no limit. */
gn_place *gn_place_forks(void *owner, const gn_forks *forks, uint32_t max_guards);
/* Completes the places with their sequences and routes. */
void gn_order_forks(gn_place *places, const gn_forks *forks);

/* Stage 4. The items belong to `owner`. */
gn_structure gn_emit_structure(void *owner, const gn_forks *forks, const gn_place *places);

/* All four stages. */
gn_structure gn_plan_structure(void *owner, const gn_graph *graph, void (*add_hubs)(gn_forks *),
                               uint32_t max_guards);
