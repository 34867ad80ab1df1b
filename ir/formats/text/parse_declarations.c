#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "ir/evaluate.h"
#include "ir/formats/text/declarations.h"
#include "ir/formats/text/syntax.h"

gn_type gn_parse_type(gn_lexer *lexer)
{
   gn_lexer before = *lexer;
   gn_token word = gn_lex_word(lexer, "a type");
   gn_type type = gn_type_named(word.text, word.length);
   if (type.bits == 0)
      gn_lex_expected(&before, "a type");
   return type;
}

uint32_t gn_parse_reference(gn_lexer *lexer, gn_space space, uint32_t count)
{
   const char *prefix = gn_space_prefixes[space];
   size_t length = strlen(prefix);
   gn_lexer before = *lexer;
   gn_token word = gn_lex_word(lexer, prefix);
   if (word.length <= length || strncasecmp(word.text, prefix, length) != 0) {
      char what[32];
      snprintf(what, sizeof(what), "a name such as %s0", prefix);
      gn_lex_expected(&before, what);
   }
   lexer->at = word.text + length;
   uint64_t number = gn_lex_number(lexer, UINT32_MAX - 1, "a number");
   if (number >= count)
      gn_fail_input(lexer->scratch, word.position, "%.*s is not declared", GN_TOKEN_ARGS(word));
   return (uint32_t)number;
}

static void parse_next_number(gn_lexer *lexer, gn_space space, uint32_t next)
{
   gn_position position = gn_lex_position(lexer);
   if (gn_parse_reference(lexer, space, UINT32_MAX) != next)
      gn_fail_input(lexer->scratch, position, "the next to declare is %s%u",
                    gn_space_prefixes[space], next);
}

static uint64_t parse_float(gn_lexer *lexer, unsigned bits)
{
   gn_lexer before = *lexer;
   gn_token word = gn_lex_word(lexer, "a constant");
   char *text = gn_copy_string(lexer->scratch, GN_KIND_STRING, word.text, word.length), *end;
   double value = strtod(text, &end);
   if (*end || !(bits & GN_WIDTHS_FLOAT))
      gn_lex_expected(&before, bits & GN_WIDTHS_FLOAT ? "a constant" : "a whole number");
   gn_free(text);
   return gn_float_encode(bits, value);
}

static uint64_t parse_lane(gn_lexer *lexer, unsigned bits)
{
   if (bits == 1) {
      bool truth = gn_lex_take_keyword(lexer, "true");
      if (!truth && !gn_lex_take_keyword(lexer, "false"))
         gn_lex_expected(lexer, "true or false");
      return truth;
   }
   gn_lexer ahead = *lexer;
   gn_token word = gn_lex_word(&ahead, "a constant");
   if (memchr(word.text, '.', word.length))
      return parse_float(lexer, bits);
   uint64_t mask = gn_lane_mask(bits);
   if (gn_lex_take(lexer, '-'))
      return -gn_lex_number(lexer, mask / 2 + 1, "a negative constant") & mask;
   return gn_lex_number(lexer, mask, "a constant");
}

gn_lanes gn_parse_lanes(gn_lexer *lexer, gn_type type)
{
   gn_lanes value = {{0}};
   for (unsigned lane = 0; lane < type.lanes; lane++) {
      if (type.lanes > 1)
         gn_lex_symbol(lexer, lane == 0 ? '(' : ',');
      value.lanes[lane] = parse_lane(lexer, type.bits);
   }
   if (type.lanes > 1)
      gn_lex_symbol(lexer, ')');
   return value;
}

/* One factor of a product that may not exceed `limit`, which it then divides. */
static uint32_t parse_factor(gn_lexer *lexer, uint32_t *limit, const char *what)
{
   gn_position position = gn_lex_position(lexer);
   uint32_t factor = (uint32_t)gn_lex_number(lexer, *limit, what);
   if (factor == 0)
      gn_fail_input(lexer->scratch, position, "%s must be at least 1", what);
   *limit /= factor;
   return factor;
}

/* After its opening bracket. */
static uint32_t parse_length(gn_lexer *lexer, uint32_t *limit)
{
   uint32_t length = parse_factor(lexer, limit, "the length of this axis");
   gn_lex_symbol(lexer, ']');
   return length;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than GN_MAX_RANK */
static void parse_initializer(gn_lexer *lexer, gn_type type, gn_initializer *node)
{
   if (!node->elements) {
      node->value = gn_parse_lanes(lexer, type);
      return;
   }
   for (uint32_t i = 0; i < node->count; i++) {
      gn_lex_symbol(lexer, i == 0 ? '{' : ',');
      parse_initializer(lexer, type, node->elements[i]);
   }
   gn_lex_symbol(lexer, '}');
}

static gn_variable *parse_variable(gn_lexer *lexer, void *owner, gn_space space, gn_variables *list)
{
   parse_next_number(lexer, space, list->count);
   gn_variable shape = {.type = gn_parse_type(lexer)};
   bool is_parameter = space == GN_SPACE_PARAMETER;
   for (uint32_t limit = GN_MAX_ELEMENTS;
        !is_parameter && shape.rank < GN_MAX_RANK && gn_lex_take(lexer, '[');)
      shape.lengths[shape.rank++] = parse_length(lexer, &limit);
   if (!gn_lex_at_line_end(lexer) && *lexer->at != '=')
      shape.name = gn_lex_string(lexer, lexer->scratch, "a name");

   gn_variable *variable = gn_variable_copy(owner, list, &shape);
   gn_free(shape.name);
   if (!is_parameter && gn_lex_take(lexer, '=')) {
      gn_initializer_create(variable);
      parse_initializer(lexer, variable->type, variable->initializer);
   }
   return variable;
}

static void parse_register(gn_lexer *lexer, gn_function *function)
{
   parse_next_number(lexer, GN_SPACE_REGISTER, function->register_count);
   uint32_t number = gn_register_create(function, gn_parse_type(lexer)), limit = UINT16_MAX;
   if (gn_lex_take(lexer, '['))
      function->registers[number].length = (uint16_t)parse_length(lexer, &limit);
}

void gn_parse_declarations(gn_function *function, gn_lexer *lexer)
{
   for (;; gn_lex_end_line(lexer)) {
      if (function->result.bits == 0 && gn_lex_take_keyword(lexer, "returns"))
         function->result = gn_parse_type(lexer);
      else if (gn_lex_take_keyword(lexer, "parameter"))
         parse_variable(lexer, function, GN_SPACE_PARAMETER, &function->parameters);
      else if (gn_lex_take_keyword(lexer, "local"))
         parse_variable(lexer, function, GN_SPACE_LOCAL, &function->locals);
      else if (gn_lex_take_keyword(lexer, "register"))
         parse_register(lexer, function);
      else
         return;
   }
}

static void parse_format(gn_lexer *lexer, gn_shader *shader)
{
   parse_next_number(lexer, GN_SPACE_FORMAT, shader->format_count);
   char *text = gn_lex_string(lexer, lexer->scratch, "the format's text");
   gn_type arguments[GN_MAX_ARGUMENTS];
   uint32_t count = 0;
   while (gn_lex_take(lexer, ',')) {
      if (count == GN_MAX_ARGUMENTS)
         gn_fail_input(shader, gn_lex_position(lexer), "a format is limited to %u arguments",
                       count);
      arguments[count++] = gn_parse_type(lexer);
   }
   gn_print_format_create(shader, text, arguments, count);
   gn_free(text);
}

static uint32_t parse_word(gn_lexer *lexer)
{
   return (uint32_t)gn_lex_number(lexer, UINT32_MAX, "a word");
}

/* Takes a line that may stand once, and has not yet. */
static bool take_setting(gn_lexer *lexer, const char *keyword, bool *seen)
{
   gn_position position = gn_lex_position(lexer);
   if (!gn_lex_take_keyword(lexer, keyword))
      return false;
   if (*seen)
      gn_fail_input(lexer->scratch, position, "'%s' is given twice", keyword);
   return *seen = true;
}

static void parse_extent(gn_lexer *lexer, uint32_t *extent, uint32_t limit)
{
   for (unsigned axis = 0; axis < GN_AXES; axis++)
      extent[axis] = parse_factor(lexer, &limit, "the count on this axis");
}

typedef struct {
   bool label, buffers, uniforms, threads, groups, usage;
} settings;

static bool take_info_line(gn_lexer *lexer, gn_info *info, settings *seen)
{
   if (take_setting(lexer, "label", &seen->label)) {
      char *label = gn_lex_string(lexer, lexer->scratch, "the label");
      info->label = gn_copy_string(info, GN_KIND_NAME, label, strlen(label));
      gn_free(label);
   } else if (take_setting(lexer, "buffers", &seen->buffers)) {
      info->buffer_count = (uint32_t)gn_lex_number(lexer, GN_MAX_BUFFERS, "a count of buffers");
   } else if (take_setting(lexer, "uniforms", &seen->uniforms)) {
      info->uniform_words =
         (uint32_t)gn_lex_number(lexer, GN_MAX_UNIFORM_WORDS, "a count of words");
   } else if (take_setting(lexer, "threads", &seen->threads)) {
      parse_extent(lexer, info->threads, GN_MAX_THREADS);
   } else if (take_setting(lexer, "groups", &seen->groups)) {
      parse_extent(lexer, info->groups, GN_MAX_GROUPS);
   } else if (take_setting(lexer, "usage", &seen->usage)) {
      info->usage.buffers_read = parse_word(lexer);
      info->usage.buffers_written = parse_word(lexer);
      info->usage.features = parse_word(lexer);
   } else {
      return false;
   }
   return true;
}

gn_shader *gn_parse_heading(void *owner, gn_lexer *lexer)
{
   gn_lex_keyword(lexer, "shader");
   char *name = gn_lex_string(lexer, lexer->scratch, "the shader's name");
   gn_shader *shader = gn_shader_create(owner, name, 0);
   gn_free(name);

   settings seen = {0};
   gn_indices data = {0};
   for (bool more = true; more;) {
      gn_lex_end_line(lexer);
      if (gn_lex_take_keyword(lexer, "data")) {
         while (!gn_lex_at_line_end(lexer))
            gn_push(lexer->scratch, &data, parse_word(lexer));
      } else if (gn_lex_take_keyword(lexer, "format")) {
         parse_format(lexer, shader);
      } else if (gn_lex_take_keyword(lexer, "private")) {
         parse_variable(lexer, shader, GN_SPACE_GLOBAL, &shader->globals);
      } else if (gn_lex_take_keyword(lexer, "shared")) {
         parse_variable(lexer, shader, GN_SPACE_GLOBAL, &shader->globals)->shared = true;
      } else {
         more = take_info_line(lexer, shader->info, &seen);
      }
   }
   gn_shader_set_constant_data(shader, data.items, data.count);
   gn_free(data.items);
   return shader;
}
