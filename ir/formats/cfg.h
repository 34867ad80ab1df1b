/* Bare graphs in the .cfg format, and the standard body that makes programs of them.
 * See docs/ir.md. */
#pragma once

#include "ir/formats/lexer.h"
#include "ir/ir.h"

/* A quarter of a function's limits, which leaves room for structurization. */
#define GN_CFG_MAX_BLOCKS (GN_MAX_BLOCKS / 4)
#define GN_CFG_MAX_EDGES (GN_MAX_EDGES / 4)

/* The buffers of the standard body. */
enum {
   GN_CFG_IN,
   GN_CFG_OUT,
   GN_CFG_BUFFER_COUNT
};

typedef struct {
   char *name;
   gn_graph *graph;   /* blocks in the file's order; the entry may have predecessors */
   uint32_t *numbers; /* by block: its number in the file */
} gn_cfg;

/* Reads one graph, from its `cfg` line up to the next or the end. The result owns its parts. */
gn_cfg *gn_parse_cfg(void *owner, gn_lexer *lexer);

/* The graph with the standard body. An entry that has predecessors gets a new block before it. */
gn_shader *gn_cfg_shader(void *owner, const gn_cfg *cfg);
