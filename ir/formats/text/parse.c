/* Reads a function line by line. Labels and values may be used before their definitions, so the
 * graph is made, and operands are set, once the last line has been read.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "ir/formats/text.h"
#include "ir/formats/text/declarations.h"
#include "ir/formats/text/symbols.h"
#include "ir/formats/text/syntax.h"
#include "ir/validate.h"

typedef struct {
   gn_instr *instr;
   uint32_t value;
   uint32_t label; /* for a phi */
   uint32_t position;
   uint8_t swizzle[GN_MAX_LANES], swizzle_length; /* 0 if it has none */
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

static void read_swizzle(parser *p, operand *o)
{
   gn_lexer before = *p->lexer;
   gn_token word = gn_lex_word(p->lexer, "a swizzle");
   for (size_t i = 0; i < word.length; i++) {
      const char *letters = GN_LANE_LETTERS, *found = strchr(letters, tolower(word.text[i]));
      if (!found || i == GN_MAX_LANES)
         gn_lex_expected(&before, "one to four of the letters " GN_LANE_LETTERS);
      o->swizzle[o->swizzle_length++] = (uint8_t)(found - letters);
   }
   gn_lex_symbol(p->lexer, ']');
}

static void read_operand(parser *p, gn_op op, uint32_t position)
{
   operand o = {.position = position};
   if (op == GN_OP_PHI) {
      o.label = read_label(p);
      gn_lex_symbol(p->lexer, ':');
   }
   o.value = gn_symbol_number(p->values, read_value(p, NULL));
   if (gn_op_is(op, GN_ALU) && gn_lex_take(p->lexer, '['))
      read_swizzle(p, &o);
   gn_push(p->scratch, &p->operands, o);
}

static gn_instr *read_operands(parser *p, gn_op op, gn_type type)
{
   gn_space space = gn_ops[op].space;
   uint32_t immediate = 0, count = 0;
   if (space != GN_SPACE_NONE) {
      /* A function is declared after its calls, which the validator checks. */
      uint32_t size = space == GN_SPACE_FUNCTION ? UINT32_MAX : gn_space_size(p->function, space);
      immediate = gn_parse_reference(p->lexer, space, size);
   }
   while (gn_op_is(op, GN_VARIADIC) ? !gn_lex_at_line_end(p->lexer) : count < gn_ops[op].arity) {
      if (count > 0 || space != GN_SPACE_NONE)
         gn_lex_symbol(p->lexer, ',');
      read_operand(p, op, count++);
   }
   gn_instr *instr = gn_instr_create(p->function, op, type, count);
   instr->immediate = immediate;
   for (uint32_t i = p->operands.count - count; i < p->operands.count; i++)
      p->operands.items[i].instr = instr;
   return instr;
}

static gn_hint read_hint(parser *p)
{
   gn_hint hint = GN_HINT_COUNT - 1;
   while (hint != GN_HINT_NONE && !gn_lex_take_keyword(p->lexer, gn_hint_names[hint]))
      hint--;
   return hint;
}

static gn_op read_op(parser *p)
{
   gn_token word = gn_lex_word(p->lexer, "an operation");
   gn_op op = gn_op_named(word.text, word.length);
   if (op == GN_OP_COUNT)
      gn_fail_input(p->scratch, word.position, "there is no operation '%.*s'", GN_TOKEN_ARGS(word));
   return op;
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
   bool exact = gn_lex_take_keyword(p->lexer, "exact");
   gn_position position = gn_lex_position(p->lexer);
   gn_op op = read_op(p);
   if (op != GN_OP_CALL && has_result != (gn_ops[op].result != GN_SLOT_NONE))
      gn_fail_input(p->scratch, position, has_result ? "%s has no result" : "%s needs a result",
                    gn_ops[op].name);
   if (p->structured && gn_op_is(op, GN_ENDS_BLOCK))
      gn_fail_input(p->scratch, position, "a structured function has no %s", gn_ops[op].name);

   unsigned variant = gn_op_is(op, GN_COMBINES) ? read_op(p)
                      : op == GN_OP_BRANCH      ? read_hint(p)
                                                : 0;
   gn_type type = has_result ? gn_parse_type(p->lexer) : GN_VOID;
   gn_instr *instr;
   if (op == GN_OP_CONST) {
      gn_lanes value = gn_parse_lanes(p->lexer, type);
      instr = gn_const_create_lanes(p->function, type, &value);
   } else {
      instr = read_operands(p, op, type);
   }
   instr->variant = variant;
   instr->exact = exact;
   return append(p, instr);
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
   p->open_block->hint = read_hint(p);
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
      gn_hint hint = read_hint(p);
      gn_mark mark = gn_lex_take_keyword(lexer, "not") ? GN_MARK_IF_NOT : GN_MARK_IF;
      append(p, read_operands(p, GN_OP_BRANCH, GN_VOID))->variant = hint;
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

static void set_operand(const parser *p, const operand *o)
{
   gn_instr *instr = o->instr, *value = p->values->list.items[o->value].definition;
   gn_use *use =
      &instr->operands[instr->op == GN_OP_PHI ? phi_slot(p, instr, o->label) : o->position];
   unsigned lanes = o->swizzle_length ? o->swizzle_length : value->type.lanes;
   gn_use_set(use, value);
   memcpy(use->swizzle, o->swizzle, o->swizzle_length);
   if (gn_op_is(instr->op, GN_REDUCES) && o->position == 0)
      instr->variant = lanes;
   if (lanes != gn_lanes_read(instr, use->position))
      gn_fail_input(p->scratch, p->instr_positions.items[instr->index],
                    "operand %u has %u lanes, and %s reads %u", use->position, lanes,
                    gn_ops[instr->op].name, gn_lanes_read(instr, use->position));
}

static void read_body(parser *p)
{
   gn_lexer *lexer = p->lexer;
   gn_lex_symbol(lexer, '{');
   gn_lex_end_line(lexer);
   gn_parse_declarations(p->function, lexer);
   while (read_line(p))
      gn_lex_end_line(lexer);
   gn_lex_end_line(lexer);

   require_ended_block(p);
   if (p->blocks.count == 0)
      gn_fail_input(p->scratch, p->line, "a function needs a block");
   gn_symbols_require_defined(p->labels, "the label");
   gn_symbols_require_defined(p->values, "the value");
   set_flow(p);
   gn_foreach(o, &p->operands)
      set_operand(p, o);
}

typedef struct {
   gn_shader *shader;
   GN_VECTOR(gn_position *) positions; /* by function, then by instruction index */
   const gn_instr *culprit;
   gn_rules rules;
} reading;

static void read_function(reading *r, gn_lexer *lexer, gn_context *scratch)
{
   parser p = {.lexer = lexer, .scratch = gn_context_create(scratch), .function = r->shader->main};
   p.labels = gn_symbols_create(p.scratch);
   p.values = gn_symbols_create(p.scratch);
   p.structured = gn_lex_take_keyword(lexer, "structured");
   gn_lex_keyword(lexer, "function");
   if (r->positions.count == 0)
      gn_lex_keyword(lexer, "main");
   else
      p.function =
         gn_function_create(r->shader, gn_lex_string(lexer, p.scratch, "the function's name"));
   read_body(&p);
   gn_push(scratch, &r->positions, gn_give(scratch, p.instr_positions.items));
   gn_free(p.scratch);
}

static bool at_function(gn_lexer ahead)
{
   return gn_lex_take_keyword(&ahead, "structured") || gn_lex_take_keyword(&ahead, "function");
}

static void run_validator(gn_context *scratch, void *data)
{
   reading *r = data;
   gn_validate_by(r->rules, r->shader, scratch, &r->culprit);
}

static void reject_if_invalid(reading *r, gn_position position, gn_context *scratch)
{
   gn_error error;
   if (gn_try(scratch, run_validator, r, &error))
      return;
   if (error.failure != GN_BROKEN_RULE)
      gn_raise(scratch, &error);
   for (uint32_t i = 0; r->culprit && i < r->positions.count; i++) {
      if (r->shader->functions[i] == gn_owner_of(r->culprit))
         position = r->positions.items[i][r->culprit->index];
   }
   gn_fail_input(scratch, position, "%s", error.message);
}

gn_shader *gn_parse_shader(void *owner, gn_lexer *lexer, gn_rules rules)
{
   gn_context *scratch = gn_context_create(lexer->scratch);
   reading r = {.shader = gn_parse_heading(scratch, lexer), .rules = rules};
   gn_position first_function = gn_lex_position(lexer);
   do
      read_function(&r, lexer, scratch);
   while (at_function(*lexer));
   reject_if_invalid(&r, first_function, scratch);
   gn_give(owner, r.shader);
   gn_free(scratch);
   return r.shader;
}
