/* A program's graph for Graphviz, with the instructions in the nodes. */

#include "ir/formats/export.h"
#include "ir/formats/listing.h"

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

static void write_operands(const gn_listing *listing, const gn_instr *instr)
{
   gn_foreach_operand(use, instr) {
      fputs(use->position ? ", " : " ", listing->out);
      if (use->position == MAX_OPERANDS) {
         fputs("...", listing->out);
         return;
      }
      if (instr->op == GN_OP_PHI)
         fprintf(listing->out, "b%u: ", gn_use_block(listing->function, use));
      gn_list_value(listing, use->value);
   }
}

/* Each line is a string of its own, joined with `+`, so that a block may have any size. */
static void write_instr(const gn_listing *listing, const gn_instr *instr)
{
   gn_list(listing, gn_has_result(instr) ? "\n    + \"$r = " : "\n    + \"", instr);
   fputs(gn_ops[instr->op].name, listing->out);
   if (instr->op == GN_OP_CONST)
      gn_list(listing, " $k", instr);
   else if (gn_ops[instr->op].space == GN_SPACE_BUFFER)
      gn_list(listing, " buffer$i", instr);
   else if (gn_ops[instr->op].space == GN_SPACE_REGISTER)
      gn_list(listing, " r$i", instr);
   write_operands(listing, instr);
   if (instr->name) {
      fputs("  # ", listing->out);
      write_name(listing->out, instr->name);
   }
   fputs("\\l\"", listing->out);
}

static void write_edges(FILE *out, const gn_graph *graph, const gn_block *block)
{
   const gn_instr *exit = gn_block_exit(block);
   uint32_t count = gn_successor_count(graph, block->index);
   for (uint32_t i = 0; i < count; i++) {
      fprintf(out, "  b%u -> b%u", block->index, gn_successors(graph, block->index)[i]);
      if (exit && exit->op == GN_OP_BRANCH)
         fprintf(out, " [label=\"%s\"]", i ? "false" : "true");
      else if (exit)
         fprintf(out, " [label=\"%u%s\"]", i, i + 1 == count ? "+" : "");
      fputs(";\n", out);
   }
}

static void write_dot(FILE *out, const gn_shader *shader, const char *symbol, gn_context *scratch)
{
   const gn_function *function = shader->main;
   gn_listing listing = {out, function, gn_number_values(scratch, function), .sigil = "%"};

   fprintf(out, "digraph \"%s\" {\n  label=\"", symbol);
   write_name(out, shader->info->name);
   fputs("\";\n  labelloc=t;\n  node [shape=box, fontname=monospace];\n", out);
   gn_foreach_block(block, function) {
      fprintf(out, "  b%u [label=\"b%u:\\l\"", block->index, block->index);
      gn_foreach_instr(instr, block)
         write_instr(&listing, instr);
      fputs(gn_successor_count(function->graph, block->index) ? "];\n" : " + \"return\\l\"];\n",
            out);
      write_edges(out, function->graph, block);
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
