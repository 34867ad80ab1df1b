/* A program as a C function.
 *
 * Every value is a uint32_t and every operation is unsigned, so nothing is left to the compiler to
 * define. A phi `vN` has a second variable `next_vN`, which its predecessors set before they
 * branch. No edge then needs code of its own, and the C has just the control flow of the program.
 */

#include "ir/formats/export.h"
#include "ir/formats/listing.h"

enum {
   MAX_INDENTED_DEPTH = 20
};

/* Flipping the sign bit turns the signed order into the unsigned one. */
#define SIGNED(operator) "($0 ^ 0x80000000u) " operator" ($1 ^ 0x80000000u)"

/* A binary search for the number of significant bits. */
static const char count_leading_zeros[] =
   "$r = $0 >> 16 ? 16 : 0; $r += $0 >> $r >> 8 ? 8 : 0; "
   "$r += $0 >> $r >> 4 ? 4 : 0; $r += $0 >> $r >> 2 ? 2 : 0; "
   "$r += $0 >> $r >> 1; $r = 32 - $r - ($0 >> $r);";

static const char *const statements[GN_OP_COUNT] = {
   [GN_OP_CONST] = "$r = $ku;",
   [GN_OP_UNDEF] = "$r = 0;",
   [GN_OP_PHI] = "$r = next_$r;",
   [GN_OP_READ] = "$r = r$i;",
   [GN_OP_WRITE] = "r$i = $0;",
   [GN_OP_MOV] = "$r = $0;",
   [GN_OP_SELECT] = "$r = $0 ? $1 : $2;",
   [GN_OP_NOT] = "$r = $0 ^ $mu;",
   [GN_OP_AND] = "$r = $0 & $1;",
   [GN_OP_OR] = "$r = $0 | $1;",
   [GN_OP_XOR] = "$r = $0 ^ $1;",
   [GN_OP_IADD] = "$r = $0 + $1;",
   [GN_OP_ISUB] = "$r = $0 - $1;",
   [GN_OP_IMUL] = "$r = $0 * $1;",
   [GN_OP_INEG] = "$r = 0u - $0;",
   [GN_OP_IABS] = "$r = $0 >> 31 ? 0u - $0 : $0;",
   [GN_OP_IMIN] = "$r = " SIGNED("<") " ? $0 : $1;",
   [GN_OP_IMAX] = "$r = " SIGNED("<") " ? $1 : $0;",
   [GN_OP_UMIN] = "$r = $0 < $1 ? $0 : $1;",
   [GN_OP_UMAX] = "$r = $0 < $1 ? $1 : $0;",
   [GN_OP_SHL] = "$r = $0 << ($1 & 31);",
   [GN_OP_ISHR] = "$r = $0 >> 31 ? ~(~$0 >> ($1 & 31)) : $0 >> ($1 & 31);",
   [GN_OP_USHR] = "$r = $0 >> ($1 & 31);",
   [GN_OP_CLZ] = count_leading_zeros,
   [GN_OP_IEQ] = "$r = $0 == $1;",
   [GN_OP_INE] = "$r = $0 != $1;",
   [GN_OP_ILT] = "$r = " SIGNED("<") ";",
   [GN_OP_ILE] = "$r = " SIGNED("<=") ";",
   [GN_OP_ULT] = "$r = $0 < $1;",
   [GN_OP_ULE] = "$r = $0 <= $1;",
};

typedef struct {
   gn_listing listing;
   uint32_t *fed_by; /* by block: the last block that has set its phis */
   uint32_t depth;
   bool in_and_out; /* the buffers have those names */
} writer;

static void indent(const writer *c)
{
   fprintf(c->listing.out, "%*s", 3 * (int)GN_MIN(c->depth, MAX_INDENTED_DEPTH), "");
}

static void line(const writer *c, const char *text, const gn_instr *instr)
{
   indent(c);
   gn_list(&c->listing, text, instr);
   fputc('\n', c->listing.out);
}

static const char *statement_of(const writer *c, const gn_instr *instr)
{
   if (instr->op == GN_OP_STORE)
      return c->in_and_out ? "out[$0] = $1;" : "buffer$i[$0] = $1;";
   if (instr->op != GN_OP_LOAD)
      return statements[instr->op];
   if (c->in_and_out)
      return instr->immediate ? "$r = out[$0];" : "$r = in[$0];";
   return "$r = buffer$i[$0];";
}

static void feed_phis(writer *c, const gn_block *block)
{
   const gn_function *function = c->listing.function;
   gn_foreach_edge(edge, function->graph, block->index) {
      uint32_t target = function->graph->target[edge];
      if (c->fed_by[target] == block->index)
         continue;
      c->fed_by[target] = block->index;
      gn_foreach_phi(phi, function->blocks[target]) {
         indent(c);
         gn_list(&c->listing, "next_$r = ", phi);
         gn_list(&c->listing, "$r;\n", gn_operand(phi, function->graph->phi_slot[edge]));
      }
   }
}

static void write_body(writer *c, const gn_block *block)
{
   gn_foreach_instr(instr, block) {
      if (gn_op_is(instr->op, GN_ENDS_BLOCK))
         break;
      line(c, statement_of(c, instr), instr);
      if (gn_has_result(instr) && !instr->uses)
         line(c, "(void)$r;", instr);
   }
   feed_phis(c, block);
}

static void write_jump(const writer *c, const gn_block *block)
{
   FILE *out = c->listing.out;
   const gn_graph *graph = c->listing.function->graph;
   const uint32_t *targets = gn_successors(graph, block->index);
   uint32_t count = gn_successor_count(graph, block->index);
   const gn_instr *exit = gn_block_exit(block);

   if (count == 0) {
      fputs("   return;\n", out);
      return;
   }
   if (exit && exit->op == GN_OP_BRANCH) {
      line(c, "if ($0)", exit);
      fprintf(out, "      goto b%u;\n", targets[0]);
   } else if (exit) {
      line(c, "switch ($0) {", exit);
      for (uint32_t i = 0; i + 1 < count; i++)
         fprintf(out, "   case %u: goto b%u;\n", i, targets[i]);
      fputs("   }\n", out);
   }
   fprintf(out, "   goto b%u;\n", targets[count - 1]);
}

static void write_gotos(writer *c)
{
   const gn_function *function = c->listing.function;
   gn_foreach_block(block, function) {
      if (gn_predecessor_count(function->graph, block->index))
         fprintf(c->listing.out, "b%u:\n", block->index);
      write_body(c, block);
      write_jump(c, block);
   }
}

static void write_outline(writer *c)
{
   static const struct {
      const char *text;
      bool closes, opens;
   } marks[GN_MARK_COUNT] = {
      [GN_MARK_IF] = {"if ($0) {", false, true},
      [GN_MARK_IF_NOT] = {"if (!$0) {", false, true},
      [GN_MARK_ELSE] = {"} else {", true, true},
      [GN_MARK_END_IF] = {"}", true, false},
      [GN_MARK_LOOP] = {"for (;;) {", false, true},
      [GN_MARK_END_LOOP] = {"}", true, false},
      [GN_MARK_BREAK] = {"break;", false, false},
      [GN_MARK_CONTINUE] = {"continue;", false, false},
      [GN_MARK_RETURN] = {"return;", false, false},
   };
   const gn_function *function = c->listing.function;
   const gn_instr *branch = NULL;
   for (uint32_t i = 0, block = 0; i < function->outline->count; i++) {
      gn_mark mark = function->outline->marks[i];
      if (mark == GN_MARK_BLOCK) {
         write_body(c, function->blocks[block]);
         branch = function->blocks[block++]->last;
      } else {
         c->depth -= marks[mark].closes;
         line(c, marks[mark].text, branch);
         c->depth += marks[mark].opens;
      }
   }
}

static bool stores_to_buffer(const gn_function *function, uint32_t buffer)
{
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         if (instr->op == GN_OP_STORE && instr->immediate == buffer)
            return true;
      }
   }
   return false;
}

/* The casts to void keep a program that ignores a buffer or a register free of warnings. */
static void write_parameters(const writer *c, uint32_t buffer_count)
{
   FILE *out = c->listing.out;
   if (c->in_and_out) {
      fputs("(const uint32_t *in, uint32_t *out)\n{\n   (void)in;\n   (void)out;\n", out);
      return;
   }
   for (uint32_t i = 0; i < buffer_count; i++)
      fprintf(out, "%suint32_t *buffer%u", i ? ", " : "(", i);
   fputs(buffer_count ? ")\n{\n" : "(void)\n{\n", out);
   for (uint32_t i = 0; i < buffer_count; i++)
      fprintf(out, "   (void)buffer%u;\n", i);
}

static void write_variables(const writer *c)
{
   const gn_function *function = c->listing.function;
   for (uint32_t i = 0; i < function->register_count; i++)
      fprintf(c->listing.out, "   uint32_t r%u = 0;\n   (void)r%u;\n", i, i);
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         if (gn_has_result(instr))
            line(c, instr->op == GN_OP_PHI ? "uint32_t $r, next_$r = 0;" : "uint32_t $r;", instr);
      }
   }
}

static void write_c(FILE *out, const gn_shader *shader, const char *symbol, gn_context *scratch)
{
   const gn_function *function = shader->main;
   writer c = {
      .listing = {out, function, gn_number_values(scratch, function), .sigil = "v"},
      .fed_by = gn_array_of_none(scratch, function->graph->block_count),
      .depth = 1,
      .in_and_out = shader->info->buffer_count == 2 && !stores_to_buffer(function, 0),
   };
   fprintf(out, "\nvoid %s", symbol);
   write_parameters(&c, shader->info->buffer_count);
   write_variables(&c);
   if (function->outline)
      write_outline(&c);
   else
      write_gotos(&c);
   fputs("}\n", out);
}

const gn_export_format gn_export_c = {
   .name = "c",
   .summary = "A C function for each program",
   .extension = "c",
   .preamble = "#include <stdint.h>\n",
   .write = write_c,
};
