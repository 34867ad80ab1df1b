/* A program as a function in LLVM IR, with a pointer for each buffer.
 *
 * An undef becomes 0, and shift counts are masked, so that LLVM finds no undefined behaviour to
 * exploit. Registers become stack slots.
 */

#include "ir/formats/export.h"
#include "ir/formats/listing.h"

#define BINARY(name) "  $r = " name " i$b $0, $1\n"
#define COMPARE(name) "  $r = icmp " name " i32 $0, $1\n"
#define SHIFT(name) "  $r.count = and i32 $1, 31\n  $r = " name " i32 $0, $r.count\n"
#define CALL(name, second) "  $r = call i32 @llvm." name ".i32(i32 $0, " second ")\n"

static const char *const templates[GN_OP_COUNT] = {
   [GN_OP_READ] = "  $r = load i$b, ptr %r$i\n",
   [GN_OP_WRITE] = "  store i$b $0, ptr %r$i\n",
   [GN_OP_MOV] = "  $r = bitcast i$b $0 to i$b\n",
   [GN_OP_SELECT] = "  $r = select i1 $0, i$b $1, i$b $2\n",
   [GN_OP_NOT] = "  $r = xor i$b $0, -1\n",
   [GN_OP_AND] = BINARY("and"),
   [GN_OP_OR] = BINARY("or"),
   [GN_OP_XOR] = BINARY("xor"),
   [GN_OP_IADD] = BINARY("add"),
   [GN_OP_ISUB] = BINARY("sub"),
   [GN_OP_IMUL] = BINARY("mul"),
   [GN_OP_INEG] = "  $r = sub i$b 0, $0\n",
   [GN_OP_IABS] = CALL("abs", "i1 false"),
   [GN_OP_IMIN] = CALL("smin", "i32 $1"),
   [GN_OP_IMAX] = CALL("smax", "i32 $1"),
   [GN_OP_UMIN] = CALL("umin", "i32 $1"),
   [GN_OP_UMAX] = CALL("umax", "i32 $1"),
   [GN_OP_SHL] = SHIFT("shl"),
   [GN_OP_ISHR] = SHIFT("ashr"),
   [GN_OP_USHR] = SHIFT("lshr"),
   [GN_OP_CLZ] = CALL("ctlz", "i1 false"),
   [GN_OP_IEQ] = COMPARE("eq"),
   [GN_OP_INE] = COMPARE("ne"),
   [GN_OP_ILT] = COMPARE("slt"),
   [GN_OP_ILE] = COMPARE("sle"),
   [GN_OP_ULT] = COMPARE("ult"),
   [GN_OP_ULE] = COMPARE("ule"),
};

typedef struct {
   gn_listing listing;
   uint32_t *edge_counts; /* in step with the graph's predecessors: how many edges each has here */
   uint32_t access_count;
} writer;

static uint32_t *count_edges(void *owner, const gn_graph *graph)
{
   uint32_t *counts = gn_array(owner, uint32_t, graph->edge_count);
   for (uint32_t edge = 0; edge < graph->edge_count; edge++)
      counts[graph->first_predecessor[graph->target[edge]] + graph->phi_slot[edge]]++;
   return counts;
}

static void write_phi(const writer *llvm, const gn_instr *phi)
{
   const gn_listing *listing = &llvm->listing;
   const gn_graph *graph = listing->function->graph;
   const uint32_t *counts = &llvm->edge_counts[graph->first_predecessor[phi->block->index]];
   const char *opening = " [ ";

   gn_list(listing, "  $r = phi i$b", phi);
   gn_foreach_operand(use, phi) {
      for (uint32_t i = 0; i < counts[use->position]; i++, opening = ", [ ") {
         fputs(opening, listing->out);
         gn_list_value(listing, use->value);
         fprintf(listing->out, ", %%b%u ]", gn_use_block(listing->function, use));
      }
   }
   fputc('\n', listing->out);
}

/* The index is widened first, since getelementptr would take it as signed. */
static void write_access(writer *llvm, const gn_instr *instr)
{
   const gn_listing *listing = &llvm->listing;
   uint32_t access = llvm->access_count++;
   fprintf(listing->out, "  %%index%u = zext i32 ", access);
   gn_list(listing, "$0 to i64\n", instr);
   fprintf(listing->out, "  %%address%u = getelementptr i32, ptr %%buffer%u, i64 %%index%u\n",
           access, instr->immediate, access);
   gn_list(listing, instr->op == GN_OP_LOAD ? "  $r = load i32" : "  store i32 $1", instr);
   fprintf(listing->out, ", ptr %%address%u\n", access);
}

static void write_terminator(const gn_listing *listing, const gn_block *block)
{
   const uint32_t *targets = gn_successors(listing->function->graph, block->index);
   uint32_t count = gn_successor_count(listing->function->graph, block->index);
   if (count == 0) {
      fputs("  ret void\n", listing->out);
   } else if (count == 1) {
      fprintf(listing->out, "  br label %%b%u\n", targets[0]);
   } else if (block->last->op == GN_OP_BRANCH) {
      gn_list(listing, "  br i1 $0", block->last);
      fprintf(listing->out, ", label %%b%u, label %%b%u\n", targets[0], targets[1]);
   } else {
      gn_list(listing, "  switch i32 $0", block->last);
      fprintf(listing->out, ", label %%b%u [\n", targets[count - 1]);
      for (uint32_t i = 0; i + 1 < count; i++)
         fprintf(listing->out, "    i32 %u, label %%b%u\n", i, targets[i]);
      fputs("  ]\n", listing->out);
   }
}

static void write_registers(FILE *out, const gn_function *function)
{
   for (uint32_t i = 0; i < function->register_count; i++) {
      unsigned bits = function->registers[i].type.bits;
      fprintf(out, "  %%r%u = alloca i%u\n  store i%u 0, ptr %%r%u\n", i, bits, bits, i);
   }
}

static void write_block(writer *llvm, const gn_block *block)
{
   fprintf(llvm->listing.out, "b%u:\n", block->index);
   if (block->index == 0)
      write_registers(llvm->listing.out, llvm->listing.function);
   gn_foreach_instr(instr, block) {
      if (instr->op == GN_OP_PHI)
         write_phi(llvm, instr);
      else if (gn_ops[instr->op].space == GN_SPACE_BUFFER)
         write_access(llvm, instr);
      else if (templates[instr->op])
         gn_list(&llvm->listing, templates[instr->op], instr);
   }
   write_terminator(&llvm->listing, block);
}

static void write_llvm(FILE *out, const gn_shader *shader, const char *symbol, gn_context *scratch)
{
   const gn_function *function = shader->main;
   writer llvm = {
      .listing = {out, function, gn_number_values(scratch, function), .sigil = "%v",
                  .inlines_constants = true},
      .edge_counts = count_edges(scratch, function->graph),
   };
   fprintf(out, "\ndefine void @%s(", symbol);
   for (uint32_t i = 0; i < shader->info->buffer_count; i++)
      fprintf(out, "%sptr %%buffer%u", i ? ", " : "", i);
   fputs(") {\n", out);
   gn_foreach_block(block, function)
      write_block(&llvm, block);
   fputs("}\n", out);
}

const gn_export_format gn_export_llvm = {
   .name = "llvm",
   .summary = "An LLVM IR function for each program",
   .extension = "ll",
   .preamble = "declare i32 @llvm.abs.i32(i32, i1)\n"
               "declare i32 @llvm.ctlz.i32(i32, i1)\n"
               "declare i32 @llvm.smin.i32(i32, i32)\n"
               "declare i32 @llvm.smax.i32(i32, i32)\n"
               "declare i32 @llvm.umin.i32(i32, i32)\n"
               "declare i32 @llvm.umax.i32(i32, i32)\n",
   .write = write_llvm,
};
