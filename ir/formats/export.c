#include "ir/formats/export.h"

#include <string.h>
#include <strings.h>
#include <xxhash.h>

#include "ir/formats/identifier.h"
#include "ir/memory/map.h"

const gn_export_format *const gn_export_formats[] = {&gn_export_c, &gn_export_llvm, &gn_export_dot};
const uint32_t gn_export_format_count = GN_COUNT_OF(gn_export_formats);

struct gn_exporter {
   const gn_export_format *format;
   FILE *out;
   gn_map *taken; /* by the hash of a symbol: the last number put behind it to make another */
};

const gn_export_format *gn_export_format_named(const char *name)
{
   for (uint32_t i = 0; i < gn_export_format_count; i++) {
      if (strcasecmp(gn_export_formats[i]->name, name) == 0)
         return gn_export_formats[i];
   }
   return NULL;
}

gn_exporter *gn_exporter_create(void *owner, const gn_export_format *format, FILE *out)
{
   gn_exporter *exporter = gn_new(owner, gn_exporter);
   *exporter = (gn_exporter){format, out, gn_map_create(exporter)};
   fputs(format->preamble, out);
   return exporter;
}

static uint32_t *slot_of(gn_exporter *exporter, const char *symbol, size_t length)
{
   return gn_map_slot(exporter->taken, XXH3_64bits(symbol, length));
}

static const char *take_symbol(gn_exporter *exporter, const char *name)
{
   char *symbol = gn_safe_identifier(exporter, name);
   size_t length = strlen(symbol), room = sizeof("_4294967295");
   symbol = gn_resize(symbol, length + room);
   while (*slot_of(exporter, symbol, strlen(symbol)) != GN_NONE)
      snprintf(symbol + length, room, "_%u", ++*slot_of(exporter, symbol, length));
   *slot_of(exporter, symbol, strlen(symbol)) = 1;
   return symbol;
}

const char *gn_export(gn_exporter *exporter, const gn_shader *shader, gn_context *scratch)
{
   const char *symbol = take_symbol(exporter, shader->info->name);
   gn_context *working = gn_context_create(scratch);
   exporter->format->write(exporter->out, shader, symbol, working);
   gn_free(working);
   return symbol;
}
