#include "ir/formats/cfg.h"

#include "ir/memory/map.h"

typedef struct {
   gn_context *scratch;
   gn_indices numbers, first_edge, targets;
   gn_map *misplaced; /* number to block, for those not listed in numerical order */
} reader;

static uint32_t block_numbered(const reader *r, uint32_t number)
{
   bool in_place = number < r->numbers.count && r->numbers.items[number] == number;
   return in_place ? number : gn_map_get(r->misplaced, number);
}

static uint32_t read_number(gn_lexer *lexer)
{
   return (uint32_t)gn_lex_number(lexer, UINT32_MAX, "a block number");
}

static void read_block(reader *r, gn_lexer *lexer)
{
   gn_position position = gn_lex_position(lexer);
   uint32_t number = read_number(lexer), block = r->numbers.count;
   if (block == GN_CFG_MAX_BLOCKS)
      gn_fail_input(r->scratch, position, "a .cfg graph is limited to %u blocks", block);
   if (block_numbered(r, number) != GN_NONE)
      gn_fail_input(r->scratch, position, "block %u is listed twice", number);
   if (number != block)
      *gn_map_slot(r->misplaced, number) = block;
   gn_push(r->scratch, &r->numbers, number);
   gn_push(r->scratch, &r->first_edge, r->targets.count);

   gn_lex_symbol(lexer, ':');
   while (!gn_lex_at_line_end(lexer)) {
      if (r->targets.count == GN_CFG_MAX_EDGES)
         gn_fail_input(r->scratch, position, "a .cfg graph is limited to %u edges",
                       GN_CFG_MAX_EDGES);
      gn_push(r->scratch, &r->targets, read_number(lexer));
   }
   gn_lex_end_line(lexer);
}

/* Reads the graph again up to the edge, which is cheaper than keeping every edge's position. */
static gn_position position_of_edge(gn_lexer lexer, uint32_t edge)
{
   for (;; gn_lex_end_line(&lexer)) {
      read_number(&lexer);
      gn_lex_symbol(&lexer, ':');
      for (; !gn_lex_at_line_end(&lexer); read_number(&lexer)) {
         if (edge-- == 0)
            return gn_lex_position(&lexer);
      }
   }
}

static bool at_next_graph(gn_lexer lookahead)
{
   return gn_lex_at_end(&lookahead) || gn_lex_take_keyword(&lookahead, "cfg");
}

static char *read_name(gn_cfg *cfg, gn_lexer *lexer)
{
   gn_lex_keyword(lexer, "cfg");
   gn_token name = gn_lex_rest_of_line(lexer);
   if (name.length == 0)
      gn_lex_expected(lexer, "the graph's name");
   for (uint32_t i = 0; i < name.length; i++) {
      if (name.text[i] == ':' || name.text[i] == '\0')
         gn_fail_input(cfg, (gn_position){name.position.line, name.position.column + i},
                       "a graph's name may not hold %s",
                       name.text[i] ? "':'; each block needs a line of its own" : "a zero byte");
   }
   gn_lex_end_line(lexer);
   return gn_copy_string(cfg, GN_KIND_STRING, name.text, name.length);
}

gn_cfg *gn_parse_cfg(void *owner, gn_lexer *lexer)
{
   gn_cfg *cfg = gn_new(lexer->scratch, gn_cfg);
   reader r = {.scratch = gn_context_create(lexer->scratch)};
   r.misplaced = gn_map_create(r.scratch);

   gn_position heading = gn_lex_position(lexer);
   cfg->name = read_name(cfg, lexer);
   gn_lexer first_block = *lexer;
   while (!at_next_graph(*lexer))
      read_block(&r, lexer);
   if (r.numbers.count == 0)
      gn_fail_input(cfg, heading, "the graph has no blocks");
   gn_push(r.scratch, &r.first_edge, r.targets.count);

   for (uint32_t edge = 0; edge < r.targets.count; edge++) {
      uint32_t number = r.targets.items[edge];
      if ((r.targets.items[edge] = block_numbered(&r, number)) == GN_NONE)
         gn_fail_input(cfg, position_of_edge(first_block, edge), "there is no block %u", number);
   }
   cfg->graph = gn_graph_create(cfg, r.numbers.count, r.first_edge.items, r.targets.items);
   cfg->numbers = gn_give(cfg, r.numbers.items);
   gn_free(r.scratch);
   return gn_give(owner, cfg);
}
