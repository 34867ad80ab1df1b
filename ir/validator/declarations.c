#include <string.h>

#include "ir/validator/validator.h"

static bool is_within(const uint32_t *extent, uint32_t axes, uint32_t limit)
{
   uint64_t volume = 1;
   for (uint32_t axis = 0; axis < axes && volume <= limit; axis++)
      volume *= extent[axis];
   return volume >= 1 && volume <= limit;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than GN_MAX_RANK */
static bool fits(const gn_initializer *node, const gn_variable *variable, uint32_t axis)
{
   bool is_leaf = axis == variable->rank;
   bool fine =
      node && node->count == (is_leaf ? 0 : variable->lengths[axis]) && !node->elements == is_leaf;
   for (uint32_t i = 0; fine && i < node->count; i++)
      fine = fits(node->elements[i], variable, axis + 1);
   for (unsigned lane = 0; fine && is_leaf && lane < GN_MAX_LANES; lane++)
      fine = node->value.lanes[lane] <=
             (lane < variable->type.lanes ? gn_lane_mask(variable->type.bits) : 0);
   return fine;
}

static void check_variables(const validator *v, const gn_variables *list, gn_space space)
{
   for (uint32_t i = 0; i < list->count; i++) {
      const gn_variable *variable = list->items[i];
      REQUIRE(v, gn_type_name(variable->type), NULL, "variable", "variable %u has no type", i);
      REQUIRE(v,
              variable->rank <= GN_MAX_RANK &&
                 is_within(variable->lengths, variable->rank, GN_MAX_ELEMENTS),
              NULL, "variable", "a variable has 1 to %u elements, on at most %u axes",
              GN_MAX_ELEMENTS, GN_MAX_RANK);
      REQUIRE(v, !variable->initializer || fits(variable->initializer, variable, 0), NULL,
              "variable", "the initializer of variable %u does not fit it", i);
      REQUIRE(v, !variable->shared || space == GN_SPACE_GLOBAL, NULL, "variable",
              "only a global can be shared");
      REQUIRE(v, space != GN_SPACE_PARAMETER || (variable->rank == 0 && !variable->initializer),
              NULL, "variable", "a parameter is no array, and has no initializer");
   }
}

static void check_function(const validator *v, const gn_function *function)
{
   REQUIRE(v,
           function->shader == v->shader && function->name && function->graph &&
              function->graph->block_count > 0,
           NULL, "function", "a function has no name or no blocks, or belongs to another shader");
   REQUIRE(v, function->parameters.count <= GN_MAX_PARAMETERS, NULL, "function",
           "a function is limited to %u parameters", GN_MAX_PARAMETERS);
   REQUIRE(v, gn_same_type(function->result, GN_VOID) || gn_type_name(function->result), NULL,
           "type", "a function's result has no type");
   for (uint32_t i = 0; i < function->register_count; i++)
      REQUIRE(v, gn_type_name(function->registers[i].type) && function->registers[i].length > 0,
              NULL, "type", "register %u has no type or no length", i);
   check_variables(v, &function->parameters, GN_SPACE_PARAMETER);
   check_variables(v, &function->locals, GN_SPACE_LOCAL);
}

static void check_info(const validator *v, const gn_info *info)
{
   REQUIRE(v,
           info && info->name && info->buffer_count <= GN_MAX_BUFFERS &&
              info->uniform_words <= GN_MAX_UNIFORM_WORDS,
           NULL, "info", "the info record is missing or damaged");
   REQUIRE(v,
           is_within(info->threads, GN_AXES, GN_MAX_THREADS) &&
              is_within(info->groups, GN_AXES, GN_MAX_GROUPS),
           NULL, "info", "a shader has 1 to %u workgroups of 1 to %u threads", GN_MAX_GROUPS,
           GN_MAX_THREADS);
}

void gn_check_declarations(const validator *v)
{
   const gn_shader *shader = v->shader;
   const gn_function *main = shader->main;
   check_info(v, shader->info);
   REQUIRE(v, !shader->constant_data == (shader->constant_words == 0), NULL, "data",
           "the constant data and its size disagree");
   for (uint32_t i = 0; i < shader->format_count; i++) {
      const gn_print_format *format = shader->formats[i];
      bool fine = format->text && format->argument_count <= GN_MAX_ARGUMENTS;
      for (uint32_t argument = 0; fine && argument < format->argument_count; argument++)
         fine = gn_type_name(format->arguments[argument]);
      REQUIRE(v, fine, NULL, "format", "format %u is damaged", i);
   }
   check_variables(v, &shader->globals, GN_SPACE_GLOBAL);
   gn_foreach_function(function, shader)
      check_function(v, function);
   REQUIRE(v,
           shader->function_count > 0 && main == shader->functions[0] &&
              strcmp(main->name, "main") == 0 && main->parameters.count == 0 &&
              main->result.bits == 0,
           NULL, "function", "the first function must be main, with no parameters and no result");
}
