/* Reads a function line by line. Labels and values may be used before their definitions, so the
 * graph is made, and operands are set, once the last line has been read.
 */
#include <stdlib.h>
#include <string.h>

#include "ir/formats/symbols.h"
#include "ir/formats/text.h"
#include "ir/validate.h"

typedef struct {
   gn_instr *instr;
   uint32_t value;
   uint32_t label; /* for a phi; for others, the operand's position */
} operand;

typedef struct {
   gn_lexer *lexer;
   gn_context *scratch;
   gn_function *function;
   bool structured;
   gn_block *open_block; /* the one that instructions go to, if any */
   gn_symbols *labels, *values;
   GN_VECTOR(gn_block *) blocks;
   GN_VECTOR(operand) operands;
   GN_VECTOR(gn_position) instr_positions; /* by index */
   gn_indices first_edge, targets;         /* goto form; the targets are labels at first */
   GN_VECTOR(uint8_t) marks;               /* structured form */
   GN_VECTOR(gn_position) mark_positions;
   GN_VECTOR(uint8_t) closers; /* for each open brace, the mark that will close it */
   gn_position line;           /* of the statement being read */
} parser;

static bool is_digit(char c)
{
   return c >= '0' && c <= '9';
}

/* ---- Instructions ---- */

/* %7, %name, %name.7 or %"any name".7. If `name` is not NULL it gets the name, or NULL. */
static gn_token read_value(parser *p, char **name)
{
   gn_lexer *lexer = p->lexer;
   gn_token token = {lexer->at, 0, gn_lex_position(lexer)};
   if (!gn_lex_take(lexer, '%'))
      gn_lex_expected(lexer, "a value such as %1");
   char *quoted = NULL;
   if (!gn_lex_at_end(lexer) && *lexer->at == '"')
      quoted = gn_lex_string(lexer, p->scratch, "a name");
   gn_token word = gn_lex_word(lexer, quoted ? "a number such as .1" : "a name or a number");
   token.length = (size_t)(word.text + word.length - token.text);
   if (!name)
      return token;

   size_t stem = word.length;
   while (stem > 0 && is_digit(word.text[stem - 1]))
      stem--;
   if (stem > 0)
      stem = stem < word.length && word.text[stem - 1] == '.' ? stem - 1 : word.length;
   *name =
      quoted || stem == 0 ? quoted : gn_copy_string(p->scratch, GN_KIND_STRING, word.text, stem);
   return token;
}

static uint32_t read_label(parser *p)
{
   return gn_symbol_number(p->labels, gn_lex_word(p->lexer, "a label"));
}

static gn_type read_type(parser *p)
{
   gn_lexer before = *p->lexer;
   gn_token word = gn_lex_word(p->lexer, "a type");
   gn_type type = gn_type_named(word.text, word.length);
   if (type.bits == 0)
      gn_lex_expected(&before, "a type");
   return type;
}

/* A word such as r3 or buffer0, whose number must be below `count`. */
static uint32_t read_numbered(parser *p, const char *prefix, uint32_t count, const char *what)
{
   gn_lexer *lexer = p->lexer, before = *lexer;
   gn_token word = gn_lex_word(lexer, what);
   size_t length = strlen(prefix);
   if (word.length <= length || strncasecmp(word.text, prefix, length) != 0)
      gn_lex_expected(&before, what);
   lexer->at = word.text + length;
   uint64_t number = gn_lex_number(lexer, UINT32_MAX, what);
   if (number >= count)
      gn_fail_input(p->scratch, word.position, "%.*s is not declared", GN_TOKEN_ARGS(word));
   return (uint32_t)number;
}

static uint64_t read_constant(parser *p, gn_type type)
{
   if (gn_same_type(type, GN_BOOL)) {
      bool truth = gn_lex_take_keyword(p->lexer, "true");
      if (!truth && !gn_lex_take_keyword(p->lexer, "false"))
         gn_lex_expected(p->lexer, "true or false");
      return truth;
   }
   uint64_t mask = UINT64_MAX >> (64 - type.bits);
   if (gn_lex_take(p->lexer, '-'))
      return -gn_lex_number(p->lexer, mask / 2 + 1, "a negative constant") & mask;
   return gn_lex_number(p->lexer, mask, "a constant");
}

static gn_instr *read_phi(parser *p, gn_type type)
{
   uint32_t first = p->operands.count;
   for (bool more = !gn_lex_at_line_end(p->lexer); more; more = gn_lex_take(p->lexer, ',')) {
      uint32_t label = read_label(p);
      gn_lex_symbol(p->lexer, ':');
      uint32_t value = gn_symbol_number(p->values, read_value(p, NULL));
      gn_push(p->scratch, &p->operands, (operand){NULL, value, label});
   }
   gn_instr *phi = gn_instr_create(p->function, GN_OP_PHI, type, p->operands.count - first);
   for (uint32_t i = first; i < p->operands.count; i++)
      p->operands.items[i].instr = phi;
   return phi;
}

static gn_instr *read_operands(parser *p, gn_op op, gn_type type)
{
   gn_function *function = p->function;
   gn_instr *instr = gn_instr_create(function, op, type, gn_ops[op].arity);
   if (gn_op_is(op, GN_ON_BUFFER))
      instr->immediate = read_numbered(p, "buffer", function->shader->info->buffer_count,
                                       "a buffer such as buffer0");
   if (gn_op_is(op, GN_ON_REGISTER))
      instr->immediate = read_numbered(p, "r", function->register_count, "a register such as r0");
   for (uint32_t i = 0; i < instr->operand_count; i++) {
      if (i > 0 || gn_op_is(op, GN_ON_BUFFER | GN_ON_REGISTER))
         gn_lex_symbol(p->lexer, ',');
      uint32_t value = gn_symbol_number(p->values, read_value(p, NULL));
      gn_push(p->scratch, &p->operands, (operand){instr, value, i});
   }
   return instr;
}

static void require_open_block(const parser *p)
{
   if (!p->open_block)
      gn_fail_input(p->scratch, p->line, "a new block begins here, and needs a label such as b1:");
}

static gn_instr *append(parser *p, gn_instr *instr)
{
   require_open_block(p);
   gn_instr_insert(instr, p->open_block, NULL);
   gn_push(p->scratch, &p->instr_positions, p->line);
   return instr;
}

static gn_instr *read_operation(parser *p, bool has_result)
{
   gn_token word = gn_lex_word(p->lexer, "an instruction");
   gn_op op = gn_op_named(word.text, word.length);
   if (op == GN_OP_COUNT)
      gn_fail_input(p->scratch, word.position, "there is no operation '%.*s'", GN_TOKEN_ARGS(word));
   if (has_result != (gn_ops[op].result != GN_SLOT_NONE))
      gn_fail_input(p->scratch, word.position,
                    has_result ? "%s has no result" : "%s needs a result", gn_ops[op].name);
   if (p->structured && gn_op_is(op, GN_ENDS_BLOCK))
      gn_fail_input(p->scratch, word.position, "a structured function has no %s", gn_ops[op].name);

   gn_type type = has_result ? read_type(p) : GN_VOID;
   return append(p, op == GN_OP_CONST ? gn_const_create(p->function, type, read_constant(p, type))
                    : op == GN_OP_PHI ? read_phi(p, type)
                                      : read_operands(p, op, type));
}

static void read_definition(parser *p)
{
   char *name;
   gn_token token = read_value(p, &name);
   gn_lex_symbol(p->lexer, '=');
   gn_instr *instr = read_operation(p, true);
   gn_symbol_define(p->values, token, instr, "the value");
   gn_instr_set_name(instr, name);
   gn_free(name);
}

/* ---- Control flow ---- */

static void add_mark(parser *p, gn_mark mark)
{
   gn_push(p->scratch, &p->marks, mark);
   gn_push(p->scratch, &p->mark_positions, p->line);
   p->open_block = NULL;
}

static void require_ended_block(const parser *p)
{
   if (p->open_block && !p->structured)
      gn_fail_input(p->scratch, p->line,
                    "the block above must end in jump, branch, switch or return");
}

static bool take_label(parser *p)
{
   gn_lexer ahead = *p->lexer;
   gn_token label = gn_lex_word(&ahead, "a label or an instruction");
   if (!gn_lex_take(&ahead, ':'))
      return false;
   *p->lexer = ahead;
   require_ended_block(p);
   if (p->blocks.count == GN_MAX_BLOCKS)
      gn_fail_input(p->scratch, p->line, "a function is limited to %u blocks", GN_MAX_BLOCKS);
   if (p->structured)
      add_mark(p, GN_MARK_BLOCK);
   p->open_block = gn_block_create(p->function);
   p->open_block->index = p->blocks.count;
   gn_symbol_define(p->labels, label, p->open_block, "the label");
   gn_push(p->scratch, &p->blocks, p->open_block);
   gn_push(p->scratch, &p->first_edge, p->targets.count);
   return true;
}

static void read_goto_statement(parser *p)
{
   require_open_block(p);
   if (gn_lex_take_keyword(p->lexer, "jump")) {
      gn_push(p->scratch, &p->targets, read_label(p));
   } else if (!gn_lex_take_keyword(p->lexer, "return")) {
      if (!gn_op_is(read_operation(p, false)->op, GN_ENDS_BLOCK))
         return;
      while (gn_lex_take(p->lexer, ','))
         gn_push(p->scratch, &p->targets, read_label(p));
   }
   p->open_block = NULL;
}

static void open_brace(parser *p, gn_mark mark, gn_mark closer)
{
   gn_lex_symbol(p->lexer, '{');
   add_mark(p, mark);
   gn_push(p->scratch, &p->closers, closer);
}

static void read_structured_statement(parser *p)
{
   gn_lexer *lexer = p->lexer;
   if (gn_lex_take_keyword(lexer, "if")) {
      gn_mark mark = gn_lex_take_keyword(lexer, "not") ? GN_MARK_IF_NOT : GN_MARK_IF;
      append(p, read_operands(p, GN_OP_BRANCH, GN_VOID));
      open_brace(p, mark, GN_MARK_END_IF);
   } else if (gn_lex_take_keyword(lexer, "loop")) {
      open_brace(p, GN_MARK_LOOP, GN_MARK_END_LOOP);
   } else if (gn_lex_take_keyword(lexer, "break")) {
      add_mark(p, GN_MARK_BREAK);
   } else if (gn_lex_take_keyword(lexer, "continue")) {
      add_mark(p, GN_MARK_CONTINUE);
   } else if (gn_lex_take_keyword(lexer, "return")) {
      add_mark(p, GN_MARK_RETURN);
   } else {
      read_operation(p, false);
   }
}

/* Returns false after the brace that ends the function. */
static bool read_line(parser *p)
{
   gn_lexer *lexer = p->lexer;
   p->line = gn_lex_position(lexer);
   if (gn_lex_at_end(lexer))
      gn_lex_expected(lexer, "'}'");
   if (*lexer->at == '%') {
      read_definition(p);
   } else if (gn_lex_take(lexer, '}')) {
      if (p->closers.count == 0)
         return false;
      gn_mark closer = gn_pop(&p->closers);
      if (gn_lex_take_keyword(lexer, "else"))
         open_brace(p, GN_MARK_ELSE, closer);
      else
         add_mark(p, closer);
   } else if (!take_label(p)) {
      (p->structured ? read_structured_statement : read_goto_statement)(p);
   }
   return true;
}

/* ---- Putting it together ---- */

static uint32_t labelled_block(const parser *p, uint32_t label)
{
   return ((const gn_block *)p->labels->list.items[label].definition)->index;
}

static void set_flow(parser *p)
{
   gn_outline *outline = NULL;
   gn_graph *graph;
   if (p->structured) {
      gn_outline_fault fault;
      outline = gn_outline_create(p->scratch, p->marks.items, p->marks.count);
      gn_push(p->scratch, &p->mark_positions, p->line);
      if (!(graph = gn_outline_graph(p->scratch, outline, &fault)))
         gn_fail_input(p->scratch, p->mark_positions.items[fault.mark], "%s", fault.cause);
   } else {
      gn_foreach(target, &p->targets)
         *target = labelled_block(p, *target);
      gn_push(p->scratch, &p->first_edge, p->targets.count);
      graph = gn_graph_create(p->scratch, p->blocks.count, p->first_edge.items, p->targets.items);
   }
   gn_function_set_flow(p->function, graph, outline, p->blocks.items);
}

static int compare_blocks(const void *a, const void *b)
{
   return (*(const uint32_t *)a > *(const uint32_t *)b) -
          (*(const uint32_t *)a < *(const uint32_t *)b);
}

static uint32_t phi_slot(const parser *p, const gn_instr *phi, uint32_t label)
{
   const uint32_t *predecessors = gn_predecessors(p->function->graph, phi->block->index);
   uint32_t count = gn_predecessor_count(p->function->graph, phi->block->index);
   uint32_t block = labelled_block(p, label);
   const uint32_t *found = bsearch(&block, predecessors, count, sizeof(block), compare_blocks);
   gn_position position = p->instr_positions.items[phi->index];
   gn_token name = p->labels->list.items[label].token;
   if (!found)
      gn_fail_input(p->scratch, position, "%.*s does not lead to this block", GN_TOKEN_ARGS(name));
   if (phi->operand_count != count)
      gn_fail_input(p->scratch, position, "the phi has %u entries for %u predecessors",
                    phi->operand_count, count);
   if (gn_operand(phi, (uint32_t)(found - predecessors)))
      gn_fail_input(p->scratch, position, "the phi names %.*s twice", GN_TOKEN_ARGS(name));
   return (uint32_t)(found - predecessors);
}

static void read_function(parser *p)
{
   gn_lexer *lexer = p->lexer;
   p->structured = gn_lex_take_keyword(lexer, "structured");
   gn_lex_keyword(lexer, "function");
   gn_lex_keyword(lexer, "main");
   gn_lex_symbol(lexer, '{');
   for (gn_lex_end_line(lexer); gn_lex_take_keyword(lexer, "register"); gn_lex_end_line(lexer)) {
      gn_position position = gn_lex_position(lexer);
      if (read_numbered(p, "r", UINT32_MAX, "a register such as r0") != p->function->register_count)
         gn_fail_input(p->scratch, position, "the next register is r%u",
                       p->function->register_count);
      gn_register_create(p->function, read_type(p));
   }
   while (read_line(p))
      gn_lex_end_line(lexer);
   gn_lex_end_line(lexer);

   require_ended_block(p);
   if (p->blocks.count == 0)
      gn_fail_input(p->scratch, p->line, "a function needs a block");
   gn_symbols_require_defined(p->labels, "the label");
   gn_symbols_require_defined(p->values, "the value");
   set_flow(p);
   gn_foreach(o, &p->operands) {
      uint32_t position = o->instr->op == GN_OP_PHI ? phi_slot(p, o->instr, o->label) : o->label;
      gn_use_set(&o->instr->operands[position], p->values->list.items[o->value].definition);
   }
}

typedef struct {
   const gn_shader *shader;
   const gn_instr *culprit;
} validation;

static void run_validator(gn_context *scratch, void *data)
{
   validation *v = data;
   gn_validate(v->shader, scratch, &v->culprit);
}

static void reject_if_invalid(const parser *p, gn_position heading)
{
   validation v = {p->function->shader, NULL};
   gn_error error;
   if (gn_try(p->scratch, run_validator, &v, &error))
      return;
   if (error.failure != GN_BROKEN_RULE)
      gn_raise(p->scratch, &error);
   gn_fail_input(p->scratch, v.culprit ? p->instr_positions.items[v.culprit->index] : heading, "%s",
                 error.message);
}

gn_shader *gn_parse_shader(void *owner, gn_lexer *lexer, bool validate)
{
   gn_context *scratch = gn_context_create(lexer->scratch);
   gn_lex_keyword(lexer, "shader");
   char *name = gn_lex_string(lexer, scratch, "the shader's name");
   gn_lex_end_line(lexer);
   uint32_t buffer_count = 0;
   if (gn_lex_take_keyword(lexer, "buffers")) {
      buffer_count = (uint32_t)gn_lex_number(lexer, GN_MAX_BUFFERS, "a count of buffers");
      gn_lex_end_line(lexer);
   }

   gn_shader *shader = gn_shader_create(scratch, name, buffer_count);
   parser p = {.lexer = lexer, .scratch = scratch, .function = shader->main};
   p.labels = gn_symbols_create(scratch);
   p.values = gn_symbols_create(scratch);
   gn_position heading = gn_lex_position(lexer);
   read_function(&p);
   if (validate)
      reject_if_invalid(&p, heading);
   gn_give(owner, shader);
   gn_free(scratch);
   return shader;
}
