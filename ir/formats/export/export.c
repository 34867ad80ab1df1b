#include "ir/formats/export.h"

#include <string.h>
#include <strings.h>
#include <xxhash.h>

#include "ir/clone.h"
#include "ir/formats/export/harness.h"
#include "ir/formats/export/identifier.h"
#include "ir/memory/map.h"

const gn_export_format *const gn_export_formats[] = {&gn_export_c, &gn_export_llvm,
                                                     &gn_export_spirv, &gn_export_dot};
const uint32_t gn_export_format_count = GN_COUNT_OF(gn_export_formats);

struct gn_exporter {
   const gn_export_format *format;
   FILE *out;
   gn_map *taken; /* by the hash of a symbol: the last number put behind it to make another */
   uint32_t run_count;
   bool has_support, has_program;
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
   *exporter = (gn_exporter){format, out, .taken = gn_map_create(exporter)};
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

const uint32_t *gn_number_values(void *owner, const gn_function *function)
{
   uint32_t *numbers = gn_array_unset(owner, uint32_t, function->index_count), count = 0;
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block)
         numbers[instr->index] = gn_has_result(instr) ? count++ : GN_NONE;
   }
   return numbers;
}

bool gn_is_undefined(const gn_shader *shader, const gn_instr *instr)
{
   return instr->op == GN_OP_UNDEF ||
          (instr->op == GN_OP_LOAD_UNIFORM && shader->info->uniform_words == 0) ||
          (instr->op == GN_OP_LOAD_DATA && shader->constant_words == 0);
}

static bool needs_support(const gn_shader *shader)
{
   gn_foreach_block(block, shader->main) {
      gn_foreach_instr(instr, block) {
         if (instr->op == GN_OP_CLZ || gn_op_is(instr->op, GN_READS_FLOAT | GN_MAKES_FLOAT))
            return true;
      }
   }
   return shader->function_count > 1;
}

/* The shader itself, or else a copy with only the operations that the format has. */
static const gn_shader *expanded(const gn_export_format *format, const gn_shader *shader,
                                 gn_context *scratch)
{
   if (!format->is_native || !gn_needs_expansion(shader, format->is_native))
      return shader;
   gn_shader *copy = gn_clone_shader(scratch, shader, scratch);
   gn_foreach_function(function, copy)
      gn_expand_operations(function, format->is_native);
   return copy;
}

const char *gn_export(gn_exporter *exporter, const gn_shader *shader, gn_context *scratch)
{
   const gn_export_format *format = exporter->format;
   if (format->one_thread && gn_thread_count(shader->info) > 1)
      gn_fail(scratch, GN_OVER_LIMIT, "it has %u threads, and the format '%s' can express only one",
              gn_thread_count(shader->info), format->name);
   if (format->one_program && exporter->has_program)
      gn_fail(scratch, GN_OVER_LIMIT, "a file of the format '%s' can hold only one program",
              format->name);

   gn_context *working = gn_context_create(scratch);
   shader = expanded(format, shader, working);
   if (format->support && !exporter->has_support && needs_support(shader)) {
      fputs(format->support, exporter->out);
      exporter->has_support = true;
   }

   const char *symbol = take_symbol(exporter, shader->info->name);
   format->write(exporter->out, shader, symbol, working);
   gn_free(working);
   exporter->has_program = true;
   return symbol;
}

void gn_export_runs(gn_exporter *exporter, const char *symbol, const gn_runs *runs)
{
   const gn_harness *harness = exporter->format->harness;
   gn_foreach(run, runs) {
      if (exporter->run_count == 0)
         fputs(harness->support, exporter->out);
      harness->write_run(exporter->out, symbol, run, exporter->run_count++);
   }
}

void gn_export_main(gn_exporter *exporter)
{
   exporter->format->harness->write_main(exporter->out, exporter->run_count);
}
