/* Reads the IR itself, so that a field which a clone or a format forgets is not forgotten here. */
#include "fuzz/oracles/portrait.h"

#include <string.h>
#include <xxhash.h>

static inline void mix_bytes(uint64_t *hash, const void *bytes, size_t size)
{
   *hash = XXH3_64bits_withSeed(bytes, size, *hash);
}

static inline void mix(uint64_t *hash, uint64_t number)
{
   mix_bytes(hash, &number, sizeof(number));
}

static void mix_text(uint64_t *hash, const char *text)
{
   mix_bytes(hash, text, text ? strlen(text) + 1 : 0);
}

static uint64_t type_code(gn_type type)
{
   return (uint64_t)type.bits << 8 | type.lanes;
}

static void portray_variables(gn_portrait *portrait, const gn_variables *variables)
{
   uint64_t *hash = &portrait->declarations;

   mix(hash, variables->count);
   for (uint32_t i = 0; i < variables->count; i++) {
      const gn_variable *variable = variables->items[i];
      uint32_t initial_count = variable->initializer ? gn_element_count(variable) : 0;
      mix_text(&portrait->names, variable->name);
      mix(hash, type_code(variable->type) << 1 | variable->shared);
      mix_bytes(hash, variable->lengths, variable->rank * sizeof(uint32_t));
      for (uint32_t at = 0; at < initial_count; at++)
         mix_bytes(hash, gn_initial_value(variable, at), variable->type.lanes * sizeof(uint64_t));
   }
}

/* `places` numbers the instructions in their order. */
static void portray_instr(gn_portrait *portrait, const gn_instr *instr, const uint32_t *places)
{
   uint64_t *hash = &portrait->instructions;
   uint64_t flags = (uint64_t)instr->variant << 1 | instr->exact;

   mix(hash,
       (uint64_t)instr->immediate << 32 | type_code(instr->type) << 16 | flags << 8 | instr->op);
   if (instr->name) {
      mix(&portrait->names, places[instr->index]);
      mix_text(&portrait->names, instr->name);
   }
   for (unsigned lane = 0; instr->op == GN_OP_CONST && lane < instr->type.lanes; lane++)
      mix(hash, gn_const_lane(instr, lane));
   gn_foreach_operand(use, instr) {
      uint64_t code = places[use->value->index];
      for (unsigned lane = gn_lanes_read(instr, use->position); lane-- > 0;)
         code = code << 8 | use->swizzle[lane];
      mix(hash, code);
   }
}

static void portray_code(gn_portrait *portrait, const gn_function *function, gn_context *scratch)
{
   const gn_graph *graph = function->graph;
   uint32_t *places = gn_array_unset(scratch, uint32_t, function->index_count), count = 0;

   mix_bytes(&portrait->flow, graph->first_edge, (graph->block_count + 1) * sizeof(uint32_t));
   mix_bytes(&portrait->flow, graph->target, graph->edge_count * sizeof(uint32_t));
   if (function->outline)
      mix_bytes(&portrait->flow, function->outline->marks, function->outline->count);
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block)
         places[instr->index] = count++;
      mix(&portrait->flow, block->hint);
      mix(&portrait->instructions, count);
   }
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block)
         portray_instr(portrait, instr, places);
   }
   gn_free(places);
}

static void portray_function(gn_portrait *portrait, const gn_function *function,
                             gn_context *scratch)
{
   mix_text(&portrait->names, function->name);
   mix(&portrait->declarations, type_code(function->result));
   portray_variables(portrait, &function->parameters);
   portray_variables(portrait, &function->locals);
   for (uint32_t i = 0; i < function->register_count; i++)
      mix(&portrait->declarations,
          type_code(function->registers[i].type) << 16 | function->registers[i].length);
   portray_code(portrait, function, scratch);
}

gn_portrait gn_portray(const gn_shader *shader, gn_context *scratch)
{
   const gn_info *info = shader->info;
   gn_portrait portrait = {0};
   uint64_t *hash = &portrait.declarations;

   mix_text(&portrait.names, info->name);
   mix_text(&portrait.names, info->label);
   mix(hash, (uint64_t)info->buffer_count << 32 | info->uniform_words);
   mix_bytes(hash, info->threads, sizeof(info->threads));
   mix_bytes(hash, info->groups, sizeof(info->groups));
   mix_bytes(hash, &info->usage, sizeof(info->usage));
   mix_bytes(hash, shader->constant_data, shader->constant_words * sizeof(uint32_t));
   for (uint32_t i = 0; i < shader->format_count; i++) {
      mix_text(hash, shader->formats[i]->text);
      for (uint32_t at = 0; at < shader->formats[i]->argument_count; at++)
         mix(hash, type_code(shader->formats[i]->arguments[at]));
   }
   portray_variables(&portrait, &shader->globals);
   gn_foreach_function(function, shader)
      portray_function(&portrait, function, scratch);
   return portrait;
}

const char *gn_differing_part(gn_portrait a, gn_portrait b)
{
   return a.declarations != b.declarations   ? "declarations"
          : a.flow != b.flow                 ? "blocks and edges"
          : a.instructions != b.instructions ? "instructions"
          : a.names != b.names               ? "names"
                                             : NULL;
}
