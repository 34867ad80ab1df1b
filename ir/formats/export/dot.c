/* A program's graph for Graphviz, with the instructions in the nodes. */

#include <inttypes.h>

#include "ir/formats/export.h"
#include "ir/formats/text/syntax.h"

/* A picture is no place for more, and Graphviz refuses very long lines. */
enum {
   MAX_NAME_LENGTH = 80,
   MAX_OPERANDS = 16
};

/* Graphviz reads escapes and HTML entities in labels, and rejects what is not UTF-8. */
static void write_name(FILE *out, const char *name)
{
   for (size_t i = 0; name[i]; i++) {
      unsigned char c = name[i];
      if (i == MAX_NAME_LENGTH) {
         fputs("...", out);
         return;
      }
      if (c == '"' || c == '\\')
         fprintf(out, "\\%c", c);
      else if (c == '&')
         fputs("&amp;", out);
      else if (c < ' ' || c > '~')
         fprintf(out, "\\\\x%02x", c);
      else
         fputc(c, out);
   }
}

typedef struct {
   FILE *out;
   const gn_function *function;
   const uint32_t *numbers;
   char node[sizeof("f4294967295_b")]; /* ahead of a block's number */
} writer;

static void write_operands(const writer *dot, const gn_instr *instr)
{
   gn_foreach_operand(use, instr) {
      fputs(use->position ? ", " : " ", dot->out);
      if (use->position == MAX_OPERANDS) {
         fputs("...", dot->out);
         return;
      }
      if (instr->op == GN_OP_PHI)
         fprintf(dot->out, "b%u: ", gn_use_block(dot->function, use));
      fprintf(dot->out, "%%%u", dot->numbers[use->value->index]);
      if (gn_reads_whole(instr, use->position))
         continue;
      fputc('[', dot->out);
      for (unsigned lane = 0; lane < gn_lanes_read(instr, use->position); lane++)
         fputc(GN_LANE_LETTERS[use->swizzle[lane]], dot->out);
      fputc(']', dot->out);
   }
}

static void write_operation(FILE *out, const gn_instr *instr)
{
   gn_space space = gn_ops[instr->op].space;
   fprintf(out, "%s%s", instr->exact ? "exact " : "", gn_ops[instr->op].name);
   if (gn_op_is(instr->op, GN_COMBINES))
      fprintf(out, " %s", gn_ops[instr->variant].name);
   if (gn_has_result(instr) && !gn_same_type(instr->type, GN_WORD) &&
       !gn_same_type(instr->type, GN_BOOL))
      fprintf(out, " %s", gn_type_name(instr->type));
   for (unsigned lane = 0; instr->op == GN_OP_CONST && lane < instr->type.lanes; lane++)
      fprintf(out, " %" PRIu64, gn_const_lane(instr, lane));
   if (space != GN_SPACE_NONE)
      fprintf(out, " %s%u", gn_space_prefixes[space], instr->immediate);
}

/* Each line is a string of its own, joined with `+`, so that a block may have any size. */
static void write_instr(const writer *dot, const gn_instr *instr)
{
   fputs("\n    + \"", dot->out);
   if (gn_has_result(instr))
      fprintf(dot->out, "%%%u = ", dot->numbers[instr->index]);
   write_operation(dot->out, instr);
   write_operands(dot, instr);
   if (instr->name) {
      fputs("  # ", dot->out);
      write_name(dot->out, instr->name);
   }
   fputs("\\l\"", dot->out);
}

static void write_block(const writer *dot, const gn_block *block)
{
   const gn_graph *graph = dot->function->graph;
   const gn_instr *exit = gn_block_exit(block);
   uint32_t count = gn_successor_count(graph, block->index);

   fprintf(dot->out, "  %s%u [label=\"b%u:\\l\"", dot->node, block->index, block->index);
   gn_foreach_instr(instr, block)
      write_instr(dot, instr);
   fputs(count ? "];\n" : " + \"return\\l\"];\n", dot->out);

   for (uint32_t i = 0; i < count; i++) {
      fprintf(dot->out, "  %s%u -> %s%u", dot->node, block->index, dot->node,
              gn_successors(graph, block->index)[i]);
      if (exit && exit->op == GN_OP_BRANCH)
         fprintf(dot->out, " [label=\"%s\"]", i ? "false" : "true");
      else if (exit)
         fprintf(dot->out, " [label=\"%u%s\"]", i, i + 1 == count ? "+" : "");
      fputs(";\n", dot->out);
   }
}

/* Each function but main has a box around it. */
static void write_dot(FILE *out, const gn_shader *shader, const char *symbol, gn_context *scratch)
{
   fprintf(out, "digraph \"%s\" {\n  label=\"", symbol);
   write_name(out, shader->info->name);
   fputs("\";\n  labelloc=t;\n  node [shape=box, fontname=monospace];\n", out);
   for (uint32_t number = 0; number < shader->function_count; number++) {
      const gn_function *function = shader->functions[number];
      writer dot = {out, function, gn_number_values(scratch, function), "b"};
      if (number > 0) {
         snprintf(dot.node, sizeof(dot.node), "f%u_b", number);
         fprintf(out, "  subgraph cluster%u {\n  label=\"function%u: ", number, number);
         write_name(out, function->name);
         fputs("\";\n", out);
      }
      gn_foreach_block(block, function)
         write_block(&dot, block);
      fputs(number > 0 ? "  }\n" : "", out);
   }
   fputs("}\n", out);
}

const gn_export_format gn_export_dot = {
   .name = "dot",
   .summary = "A Graphviz graph for each program",
   .extension = "dot",
   .preamble = "",
   .write = write_dot,
};
