/* Numbers the distinct spellings in a text, such as labels or values. */
#pragma once

#include "ir/formats/lexer.h"
#include "ir/memory/map.h"

typedef struct {
   gn_token token;   /* where it first appeared */
   void *definition; /* the caller's; NULL at first */
} gn_symbol;

typedef struct {
   gn_map *by_hash;
   GN_VECTOR(gn_symbol) list;
} gn_symbols;

gn_symbols *gn_symbols_create(void *owner);
/* The token's place in `list`, which gains an entry if the spelling is new. */
uint32_t gn_symbol_number(gn_symbols *symbols, gn_token token);
/* Fails as bad input if the token has a definition already. `what` is for the message. */
void gn_symbol_define(gn_symbols *symbols, gn_token token, void *definition, const char *what);
/* Fails as bad input at the first symbol that has none. */
void gn_symbols_require_defined(const gn_symbols *symbols, const char *what);
