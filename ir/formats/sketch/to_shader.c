#include <string.h>

#include "ir/formats/sketch.h"

static void build_variables(void *owner, gn_variables *list, const gn_sketch_variables *sources)
{
   gn_foreach(source, sources) {
      gn_variable *variable = gn_variable_create(owner, list, source->type, source->name);
      variable->shared = source->shared;
      variable->rank = source->rank;
      memcpy(variable->lengths, source->lengths, source->rank * sizeof(uint32_t));
      if (source->initial.count)
         gn_initializer_create(variable);
      for (uint32_t i = 0, lanes = source->type.lanes; i < source->initial.count; i++)
         gn_initial_value(variable, i / lanes)->lanes[i % lanes] = source->initial.items[i];
   }
}

static gn_instr *build_instr(gn_function *function, const gn_sketch_instr *source)
{
   gn_type type = gn_sketch_result_type(source);
   gn_instr *instr = source->op == GN_OP_CONST
                        ? gn_const_create_lanes(function, type, &source->constant)
                        : gn_instr_create(function, source->op, type, source->operand_count);
   instr->immediate = source->immediate;
   instr->variant = gn_op_is(source->op, GN_REDUCES) ? source->any.lanes : source->variant;
   instr->exact = source->exact;
   if (source->name)
      gn_instr_set_name(instr, source->name);
   gn_instr_insert(instr, function->blocks[source->block], NULL);
   return instr;
}

static void build_code(gn_function *function, const gn_sketch_function *source)
{
   gn_instr **built = gn_array_unset(function, gn_instr *, source->instr_count);
   gn_foreach_sketch_block(block, source) {
      function->blocks[block->index]->hint = block->hint;
      gn_foreach_sketch_instr(instr, block)
         built[instr->index] = build_instr(function, instr);
   }
   gn_foreach_sketch_block(block, source) {
      gn_foreach_sketch_instr(instr, block) {
         gn_foreach_operand(use, built[instr->index]) {
            const gn_sketch_operand *operand = &instr->operands[use->position];
            gn_use_set(use, built[operand->value->index]);
            for (unsigned lane = 0; operand->swizzle && lane < GN_MAX_LANES; lane++)
               use->swizzle[lane] = gn_sketch_lane(operand->swizzle, lane);
         }
      }
   }
   gn_free(built);
}

static void build_function(gn_function *function, const gn_sketch_function *source)
{
   const gn_graph *graph = source->graph;
   const gn_outline *outline = source->outline;
   function->result = source->result;
   build_variables(function, &function->parameters, &source->parameters);
   build_variables(function, &function->locals, &source->locals);
   gn_foreach(reg, &source->registers) {
      uint32_t number = gn_register_create(function, reg->type);
      function->registers[number].length = (uint16_t)gn_sketch_element_count(reg);
   }
   gn_function_set_flow(
      function, gn_graph_create(function, graph->block_count, graph->first_edge, graph->target),
      outline ? gn_outline_create(function, outline->marks, outline->count) : NULL, NULL);
   build_code(function, source);
}

gn_shader *gn_sketch_to_shader(void *owner, const gn_sketch *sketch)
{
   gn_info info = sketch->info;
   gn_shader *shader = gn_shader_create(owner, info.name, info.buffer_count);
   info.name = shader->info->name;
   if (info.label)
      info.label = gn_copy_string(shader->info, GN_KIND_NAME, info.label, strlen(info.label));
   *shader->info = info;

   gn_shader_set_constant_data(shader, sketch->data.items, sketch->data.count);
   gn_foreach(format, &sketch->formats) {
      gn_type types[GN_MAX_ARGUMENTS] = {0};
      for (uint32_t i = 0; i < format->arguments.count; i++)
         types[i] = format->arguments.items[i].type;
      gn_print_format_create(shader, format->text, types, format->arguments.count);
   }
   build_variables(shader, &shader->globals, &sketch->globals);
   gn_foreach_sketch_function(source, sketch) build_function(
      source->number ? gn_function_create(shader, source->name) : shader->main, source);
   return shader;
}
