#include "ir/formats/text/symbols.h"

#include <string.h>
#include <xxhash.h>

gn_symbols *gn_symbols_create(void *owner)
{
   gn_symbols *symbols = gn_new(owner, gn_symbols);
   symbols->by_hash = gn_map_create(symbols);
   return symbols;
}

uint32_t gn_symbol_number(gn_symbols *symbols, gn_token token)
{
   /* Spellings whose hashes collide take the following keys. */
   for (uint64_t key = XXH3_64bits(token.text, token.length);; key++) {
      uint32_t *number = gn_map_slot(symbols->by_hash, key);
      if (*number == GN_NONE) {
         *number = symbols->list.count;
         gn_push(symbols, &symbols->list, (gn_symbol){token, NULL});
      }
      gn_token known = symbols->list.items[*number].token;
      if (known.length == token.length && memcmp(known.text, token.text, token.length) == 0)
         return *number;
   }
}

void gn_symbol_define(gn_symbols *symbols, gn_token token, void *definition, const char *what)
{
   uint32_t number = gn_symbol_number(symbols, token);
   if (symbols->list.items[number].definition)
      gn_fail_input(symbols, token.position, "%s %.*s is defined twice", what,
                    GN_TOKEN_ARGS(token));
   symbols->list.items[number].definition = definition;
}

void gn_symbols_require_defined(const gn_symbols *symbols, const char *what)
{
   gn_foreach(symbol, &symbols->list) {
      if (!symbol->definition)
         gn_fail_input(symbols, symbol->token.position, "%s %.*s is not defined", what,
                       GN_TOKEN_ARGS(symbol->token));
   }
}
