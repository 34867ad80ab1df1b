#include "ir/formats/text.h"
#include "ir/formats/text/declarations.h"
#include "ir/formats/text/syntax.h"

enum {
   INDENT = 3,
   /* Deeper levels are indented no further, or a deep nest would print in quadratic space. */
   DEEPEST_INDENT = 20,
};

typedef struct {
   FILE *out;
   const gn_function *function;
   uint32_t *numbers; /* by instruction index */
   uint32_t depth;
} printer;

/* These two run several times for each instruction, and are far quicker than fprintf. */
static void put(const printer *p, const char *text)
{
   while (*text)
      putc_unlocked(*text++, p->out);
}

static void put_number(const printer *p, const char *prefix, uint64_t number)
{
   char digits[sizeof("18446744073709551615")], *first = &digits[sizeof(digits) - 1];
   *first = '\0';
   do
      *--first = (char)('0' + number % 10);
   while ((number /= 10) > 0);
   put(p, prefix);
   put(p, first);
}

static void start_line(const printer *p, uint32_t depth, const char *text)
{
   static const char spaces[INDENT * DEEPEST_INDENT + 1] =
      "                                                            ";
   fwrite_unlocked(spaces, INDENT, GN_MIN(depth, DEEPEST_INDENT), p->out);
   put(p, text);
}

/* A broken program must print too, so that a finding can show it. */
static void put_value(const printer *p, const gn_instr *value)
{
   put(p, "%");
   if (!value || !value->block) {
      put(p, value ? "<removed>" : "<unset>");
      return;
   }
   if (value->name)
      gn_print_string(p->out, value->name);
   put_number(p, value->name ? "." : "", p->numbers[value->index]);
}

static void put_word(const printer *p, const char *word)
{
   if (word) {
      put(p, " ");
      put(p, word);
   }
}

static void put_operand(const printer *p, const gn_instr *instr, const gn_use *use)
{
   put_value(p, use->value);
   if (!use->value || gn_reads_whole(instr, use->position))
      return;
   put(p, "[");
   for (unsigned lane = 0; lane < GN_MIN(gn_lanes_read(instr, use->position), GN_MAX_LANES); lane++)
      putc_unlocked(GN_LANE_LETTERS[use->swizzle[lane] % GN_MAX_LANES], p->out);
   put(p, "]");
}

static void put_operation(const printer *p, const gn_instr *instr)
{
   const char *type = gn_type_name(instr->type);
   put(p, instr->exact ? "exact " : "");
   put(p, gn_ops[instr->op].name);
   if (gn_op_is(instr->op, GN_COMBINES))
      put_word(p, gn_ops[instr->variant % GN_OP_COUNT].name);
   if (instr->op == GN_OP_BRANCH)
      put_word(p, gn_hint_names[instr->variant % GN_HINT_COUNT]);
   if (type && gn_op_is(instr->op, GN_MAKES_FLOAT)) {
      put(p, " f");
      put(p, type + 1);
   } else {
      put_word(p, type);
   }
}

static void put_operands(const printer *p, const gn_instr *instr)
{
   const gn_graph *graph = p->function->graph;
   uint32_t block = instr->block->index;
   const char *separator = " ";
   if (gn_ops[instr->op].space != GN_SPACE_NONE) {
      put(p, " ");
      put_number(p, gn_space_prefixes[gn_ops[instr->op].space], instr->immediate);
      separator = ", ";
   }
   gn_foreach_operand(use, instr) {
      put(p, separator);
      if (instr->op == GN_OP_PHI && use->position < gn_predecessor_count(graph, block)) {
         put_number(p, "b", gn_predecessors(graph, block)[use->position]);
         put(p, ": ");
      }
      put_operand(p, instr, use);
      separator = ", ";
   }
   if (gn_op_is(instr->op, GN_ENDS_BLOCK)) {
      gn_foreach_successor(successor, graph, block)
         put_number(p, ", b", successor);
   }
}

static void print_instr(const printer *p, const gn_instr *instr)
{
   start_line(p, p->depth, "");
   if (gn_has_result(instr)) {
      put_value(p, instr);
      put(p, " = ");
   }
   put_operation(p, instr);
   if (instr->op == GN_OP_CONST) {
      gn_lanes value = gn_const_lanes(instr);
      put(p, " ");
      gn_print_lanes(p->out, instr->type, &value);
   }
   put_operands(p, instr);
   put(p, "\n");
}

static void print_block(const printer *p, const gn_block *block)
{
   start_line(p, p->depth - 1, "");
   put_number(p, "b", block->index);
   put(p, ":");
   put_word(p, gn_hint_names[block->hint % GN_HINT_COUNT]);
   put(p, "\n");
   gn_foreach_instr(instr, block) {
      if (!p->function->outline || instr->op != GN_OP_BRANCH)
         print_instr(p, instr);
   }
}

static void print_gotos(const printer *p)
{
   const gn_graph *graph = p->function->graph;
   gn_foreach_block(block, p->function) {
      print_block(p, block);
      if (gn_successor_count(graph, block->index) == 0) {
         start_line(p, p->depth, "return\n");
      } else if (!gn_block_exit(block)) {
         start_line(p, p->depth, "");
         put_number(p, "jump b", gn_successors(graph, block->index)[0]);
         put(p, "\n");
      }
   }
}

static void print_outline(printer *p)
{
   const gn_outline *outline = p->function->outline;
   const gn_instr *branch = NULL;
   for (uint32_t i = 0, block = 0; i < outline->count; i++) {
      switch (outline->marks[i]) {
      case GN_MARK_BLOCK:
         print_block(p, p->function->blocks[block]);
         branch = gn_block_exit(p->function->blocks[block++]);
         break;
      case GN_MARK_IF:
      case GN_MARK_IF_NOT:
         start_line(p, p->depth++, "if");
         put_word(p, branch ? gn_hint_names[branch->variant % GN_HINT_COUNT] : NULL);
         put(p, outline->marks[i] == GN_MARK_IF ? " " : " not ");
         put_value(p, branch ? gn_operand(branch, 0) : NULL);
         put(p, " {\n");
         break;
      case GN_MARK_ELSE: start_line(p, p->depth - 1, "} else {\n"); break;
      case GN_MARK_LOOP: start_line(p, p->depth++, "loop {\n"); break;
      case GN_MARK_END_IF:
      case GN_MARK_END_LOOP: start_line(p, --p->depth, "}\n"); break;
      case GN_MARK_BREAK: start_line(p, p->depth, "break\n"); break;
      case GN_MARK_CONTINUE: start_line(p, p->depth, "continue\n"); break;
      default: start_line(p, p->depth, "return\n"); break;
      }
   }
}

static void print_function(FILE *out, const gn_function *function, gn_context *scratch)
{
   printer p = {out, function, gn_array(scratch, uint32_t, function->index_count), 1};
   uint32_t count = 0;
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         if (gn_has_result(instr))
            p.numbers[instr->index] = count++;
      }
   }

   put(&p, function->outline ? "structured function " : "function ");
   gn_print_string(out, function->name);
   put(&p, " {\n");
   gn_print_declarations(out, function);
   if (function->outline)
      print_outline(&p);
   else
      print_gotos(&p);
   put(&p, "}\n");
   gn_free(p.numbers);
}

void gn_print_shader(FILE *out, const gn_shader *shader, gn_context *scratch)
{
   gn_print_heading(out, shader);
   gn_foreach_function(function, shader)
      print_function(out, function, scratch);
}
