#include <inttypes.h>

#include "ir/formats/text/declarations.h"
#include "ir/formats/text/syntax.h"

enum {
   DATA_WORDS_A_LINE = 8
};

void gn_print_lanes(FILE *out, gn_type type, const gn_lanes *value)
{
   for (unsigned lane = 0; lane < type.lanes; lane++) {
      uint64_t bits = value->lanes[lane];
      if (type.lanes > 1)
         fputs(lane == 0 ? "(" : ", ", out);
      if (type.bits == 1)
         fputs(bits ? "true" : "false", out);
      else
         fprintf(out, bits <= UINT16_MAX ? "%" PRIu64 : "0x%" PRIx64, bits);
   }
   if (type.lanes > 1)
      fputc(')', out);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than GN_MAX_RANK */
static void print_initializer(FILE *out, gn_type type, const gn_initializer *node)
{
   if (!node->elements) {
      gn_print_lanes(out, type, &node->value);
      return;
   }
   for (uint32_t i = 0; i < node->count; i++) {
      fputs(i == 0 ? "{" : ", ", out);
      print_initializer(out, type, node->elements[i]);
   }
   fputc('}', out);
}

static void print_variables(FILE *out, const char *keyword, gn_space space,
                            const gn_variables *list)
{
   for (uint32_t i = 0; i < list->count; i++) {
      const gn_variable *variable = list->items[i];
      fprintf(out, "%s %s%u %s", variable->shared ? "shared" : keyword, gn_space_prefixes[space], i,
              gn_type_name(variable->type));
      for (uint32_t axis = 0; axis < variable->rank; axis++)
         fprintf(out, "[%u]", variable->lengths[axis]);
      if (variable->name) {
         fputc(' ', out);
         gn_print_string(out, variable->name);
      }
      if (variable->initializer) {
         fputs(" = ", out);
         print_initializer(out, variable->type, variable->initializer);
      }
      fputc('\n', out);
   }
}

static void print_triple(FILE *out, const char *keyword, const uint32_t *numbers, uint32_t usual)
{
   if (numbers[0] != usual || numbers[1] != usual || numbers[2] != usual)
      fprintf(out, "%s %u %u %u\n", keyword, numbers[0], numbers[1], numbers[2]);
}

static void print_info(FILE *out, const gn_info *info)
{
   fputs("shader ", out);
   gn_print_string(out, info->name);
   if (info->label) {
      fputs("\nlabel ", out);
      gn_print_string(out, info->label);
   }
   fprintf(out, "\nbuffers %u\n", info->buffer_count);
   if (info->uniform_words > 0)
      fprintf(out, "uniforms %u\n", info->uniform_words);
   print_triple(out, "threads", info->threads, 1);
   print_triple(out, "groups", info->groups, 1);
   gn_usage usage = info->usage;
   print_triple(out, "usage",
                (uint32_t[]){usage.buffers_read, usage.buffers_written, usage.features}, 0);
}

void gn_print_heading(FILE *out, const gn_shader *shader)
{
   print_info(out, shader->info);
   for (uint32_t i = 0; i < shader->constant_words; i++) {
      bool ends_line = (i + 1) % DATA_WORDS_A_LINE == 0 || i + 1 == shader->constant_words;
      fprintf(out, "%s 0x%x%s", i % DATA_WORDS_A_LINE ? "" : "data", shader->constant_data[i],
              ends_line ? "\n" : "");
   }
   for (uint32_t i = 0; i < shader->format_count; i++) {
      const gn_print_format *format = shader->formats[i];
      fprintf(out, "format %s%u ", gn_space_prefixes[GN_SPACE_FORMAT], i);
      gn_print_string(out, format->text);
      for (uint32_t argument = 0; argument < format->argument_count; argument++)
         fprintf(out, ", %s", gn_type_name(format->arguments[argument]));
      fputc('\n', out);
   }
   print_variables(out, "private", GN_SPACE_GLOBAL, &shader->globals);
}

void gn_print_declarations(FILE *out, const gn_function *function)
{
   if (function->result.bits != 0)
      fprintf(out, "   returns %s\n", gn_type_name(function->result));
   print_variables(out, "   parameter", GN_SPACE_PARAMETER, &function->parameters);
   print_variables(out, "   local", GN_SPACE_LOCAL, &function->locals);
   for (uint32_t i = 0; i < function->register_count; i++) {
      gn_register reg = function->registers[i];
      fprintf(out, "   register %s%u %s", gn_space_prefixes[GN_SPACE_REGISTER], i,
              gn_type_name(reg.type));
      if (reg.length > 1)
         fprintf(out, "[%u]", reg.length);
      fputc('\n', out);
   }
}
