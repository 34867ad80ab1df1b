/* A program as a function in LLVM IR, with a pointer for each buffer.
 *
 * An undef becomes 0, and shift counts are masked, so that LLVM finds no undefined behaviour to
 * exploit. It declares the intrinsics that the preamble lacks by itself.
 */

#include "ir/formats/export/harness.h"
#include "ir/formats/export/scalars.h"

/* clang-format off */
#define BINARY(name) name " i$s $0, $1"
#define SHIFT(name) "%count$t = and i$b $1, $n\n" name " i$b $0, %count$t"
#define CALL(name, second) "call i$b @llvm." name ".i$b(i$b $0, " second ")"
#define MULTIPLY_HIGH(extend) \
   "%left$t = " extend " i$b $0 to i64\n" \
   "%right$t = " extend " i$b $1 to i64\n" \
   "%product$t = mul i64 %left$t, %right$t\n" \
   "%high$t = lshr i64 %product$t, $b\n" \
   "trunc i64 %high$t to i$b"
#define FLOAT_CALL(name, operand) "call double @llvm." name ".f64(double " operand ")"
/* A NaN gives way to the other operand, and `name` orders the zeros. */
#define EXTREME(name) \
   "%left.nan$t = fcmp uno double $0, $0\n" \
   "%right.nan$t = fcmp uno double $1, $1\n" \
   "%left$t = select i1 %left.nan$t, double $1, double $0\n" \
   "%right$t = select i1 %right.nan$t, double $0, double $1\n" \
   FLOAT_CALL(name, "%left$t, double %right$t")
#define OF_HALF_TURNS(name) \
   "%turns$t = frem double $0, 2.0\n" \
   "%angle$t = fmul double %turns$t, 0x400921FB54442D18\n" \
   FLOAT_CALL(name, "%angle$t")
#define BY_WAY_OF_SINGLE(name) \
   "%unrounded$t = " FLOAT_CALL(name, "$0") "\n" \
   "%single$t = fptrunc double %unrounded$t to float\n" \
   "fpext float %single$t to double"
/* clang-format on */
/* The index is widened first, since getelementptr would take it as signed. */
#define ADDRESS \
   "%index$t = zext i32 $0 to i64\n%address$t = getelementptr i32, ptr %$1, i64 %index$t\n"

static const char *const operations[GN_OP_COUNT] = {
   [GN_OP_LOAD] = ADDRESS "load i32, ptr %address$t",
   [GN_OP_STORE] = ADDRESS "store i32 $2, ptr %address$t",
   [GN_OP_CALL] = "call void @$0($1)",
   [GN_OP_MOV] = "bitcast i$b $0 to i$b",
   [GN_OP_SELECT] = "select i1 $0, i$b $1, i$b $2",
   [GN_OP_NOT] = "xor i$b $0, -1",
   [GN_OP_AND] = BINARY("and"),
   [GN_OP_OR] = BINARY("or"),
   [GN_OP_XOR] = BINARY("xor"),
   [GN_OP_IADD] = BINARY("add"),
   [GN_OP_ISUB] = BINARY("sub"),
   [GN_OP_IMUL] = BINARY("mul"),
   [GN_OP_INEG] = "sub i$b 0, $0",
   [GN_OP_IABS] = CALL("abs", "i1 false"),
   [GN_OP_IMIN] = CALL("smin", "i$b $1"),
   [GN_OP_IMAX] = CALL("smax", "i$b $1"),
   [GN_OP_UMIN] = CALL("umin", "i$b $1"),
   [GN_OP_UMAX] = CALL("umax", "i$b $1"),
   [GN_OP_SHL] = SHIFT("shl"),
   [GN_OP_ISHR] = SHIFT("ashr"),
   [GN_OP_USHR] = SHIFT("lshr"),
   [GN_OP_CLZ] = CALL("ctlz", "i1 false"),
   [GN_OP_IEQ] = BINARY("icmp eq"),
   [GN_OP_INE] = BINARY("icmp ne"),
   [GN_OP_ILT] = BINARY("icmp slt"),
   [GN_OP_ILE] = BINARY("icmp sle"),
   [GN_OP_ULT] = BINARY("icmp ult"),
   [GN_OP_ULE] = BINARY("icmp ule"),
   [GN_OP_IADD_SAT] = CALL("sadd.sat", "i$b $1"),
   [GN_OP_UADD_SAT] = CALL("uadd.sat", "i$b $1"),
   [GN_OP_ISUB_SAT] = CALL("ssub.sat", "i$b $1"),
   [GN_OP_USUB_SAT] = CALL("usub.sat", "i$b $1"),
   [GN_OP_IMUL_HIGH] = MULTIPLY_HIGH("sext"),
   [GN_OP_UMUL_HIGH] = MULTIPLY_HIGH("zext"),
   [GN_OP_ZEXT] = "zext i$s $0 to i$b",
   [GN_OP_SEXT] = "sext i$s $0 to i$b",
   [GN_OP_I2F] = "sitofp i$s $0 to double",
   [GN_OP_U2F] = "uitofp i$s $0 to double",
   [GN_OP_F2I] = "call i$b @llvm.fptosi.sat.i$b.f64(double $0)",
   [GN_OP_F2U] = "call i$b @llvm.fptoui.sat.i$b.f64(double $0)",
   [GN_OP_FADD] = "fadd double $0, $1",
   [GN_OP_FMUL] = "fmul double $0, $1",
   [GN_OP_FSAT] = "%positive$t = fcmp ogt double $0, 0.0\n"
                  "%low$t = select i1 %positive$t, double $0, double 0.0\n" FLOAT_CALL(
                     "minimum", "%low$t, double 1.0"),
   [GN_OP_FMIN] = EXTREME("minimum"),
   [GN_OP_FMAX] = EXTREME("maximum"),
   [GN_OP_FFLOOR] = FLOAT_CALL("floor", "$0"),
   [GN_OP_FCEIL] = FLOAT_CALL("ceil", "$0"),
   [GN_OP_FTRUNC] = FLOAT_CALL("trunc", "$0"),
   [GN_OP_FROUND] = FLOAT_CALL("nearbyint", "$0"),
   [GN_OP_FRCP] = "fdiv double 1.0, $0",
   [GN_OP_FSQRT] = FLOAT_CALL("sqrt", "$0"),
   [GN_OP_FRSQRT] = "%root$t = " FLOAT_CALL("sqrt", "$0") "\nfdiv double 1.0, %root$t",
   [GN_OP_FEXP2] = BY_WAY_OF_SINGLE("exp2"),
   [GN_OP_FLOG2] = FLOAT_CALL("log2", "$0"),
   [GN_OP_FSINPI] = OF_HALF_TURNS("sin"),
   [GN_OP_FCOSPI] = OF_HALF_TURNS("cos"),
   [GN_OP_FEQ] = "fcmp oeq double $0, $1",
   [GN_OP_FNE] = "fcmp une double $0, $1",
   [GN_OP_FLT] = "fcmp olt double $0, $1",
   [GN_OP_FLE] = "fcmp ole double $0, $1",
};

static const gn_language language = {
   .operations = operations,
   .truncate = "trunc i$s $0 to i$b",
   .negate = "xor i1 $0, true",
   .decode = "call double @gnarl_decode$s(i$s $0)",
   .encode = "call i$b @gnarl_encode$b(double $0)",
   .array = "%$0 = alloca [$1 x i32]\n%size$t = mul i64 $1, 4\n"
            "call void @llvm.memset.p0.i64(ptr %$0, i8 0, i64 %size$t, i1 false)",
   .sigil = "%v",
   .literal_suffix = "",
   .terminator = "",
   .pointer = "ptr %",
   .constant_pointer = "ptr %",
   .argument = "ptr %",
};

#define CONVERSIONS(bits, type, nan)                                      \
   "\ndefine internal double @gnarl_decode" bits "(i" bits " %bits) {\n"  \
   "  %narrow = bitcast i" bits " %bits to " type "\n"                    \
   "  %value = fpext " type " %narrow to double\n"                        \
   "  ret double %value\n}\n"                                             \
   "\ndefine internal i" bits " @gnarl_encode" bits "(double %value) {\n" \
   "  %narrow = fptrunc double %value to " type "\n"                      \
   "  %bits = bitcast " type " %narrow to i" bits "\n"                    \
   "  %nan = fcmp uno double %value, %value\n"                            \
   "  %canonical = select i1 %nan, i" bits " " nan ", i" bits " %bits\n"  \
   "  ret i" bits " %canonical\n}\n"

/* In step with the graph's predecessors: how many edges each has to its block. */
static uint32_t *count_edges(void *owner, const gn_graph *graph)
{
   uint32_t *counts = gn_array(owner, uint32_t, graph->edge_count);
   for (uint32_t edge = 0; edge < graph->edge_count; edge++)
      counts[graph->first_predecessor[graph->target[edge]] + graph->phi_slot[edge]]++;
   return counts;
}

static void write_phi(const gn_scalars *llvm, const gn_instr *phi, unsigned lane,
                      const uint32_t *edge_counts)
{
   const uint32_t *counts =
      &edge_counts[llvm->function->graph->first_predecessor[phi->block->index]];
   const char *separator = "";

   fprintf(llvm->out, "  %s = phi i%u", gn_lane_term(llvm, phi, lane).text, phi->type.bits);
   gn_foreach_operand(use, phi) {
      const char *value = gn_lane_term(llvm, use->value, lane).text;
      for (uint32_t i = 0; i < counts[use->position]; i++, separator = ",")
         fprintf(llvm->out, "%s [ %s, %%b%u ]", separator, value,
                 gn_use_block(llvm->function, use));
   }
   fputc('\n', llvm->out);
}

static void write_terminator(const gn_scalars *llvm, const gn_block *block)
{
   const uint32_t *targets = gn_successors(llvm->function->graph, block->index);
   uint32_t count = gn_successor_count(llvm->function->graph, block->index);
   const char *tested = count > 1 ? gn_lane_term(llvm, gn_operand(block->last, 0), 0).text : NULL;
   if (count == 0) {
      fputs("  ret void\n", llvm->out);
   } else if (count == 1) {
      fprintf(llvm->out, "  br label %%b%u\n", targets[0]);
   } else if (block->last->op == GN_OP_BRANCH) {
      fprintf(llvm->out, "  br i1 %s, label %%b%u, label %%b%u\n", tested, targets[0], targets[1]);
   } else {
      fprintf(llvm->out, "  switch i32 %s, label %%b%u [\n", tested, targets[count - 1]);
      for (uint32_t i = 0; i + 1 < count; i++)
         fprintf(llvm->out, "    i32 %u, label %%b%u\n", i, targets[i]);
      fputs("  ]\n", llvm->out);
   }
}

static void write_block(gn_scalars *llvm, const gn_block *block, const uint32_t *edge_counts)
{
   fprintf(llvm->out, "b%u:\n", block->index);
   if (block->index == 0)
      gn_write_arrays(llvm);
   gn_foreach_instr(instr, block) {
      for (unsigned lane = 0; instr->op == GN_OP_PHI && lane < instr->type.lanes; lane++)
         write_phi(llvm, instr, lane, edge_counts);
      if (instr->op != GN_OP_PHI && !gn_op_is(instr->op, GN_ENDS_BLOCK))
         gn_write_instr(llvm, instr);
   }
   write_terminator(llvm, block);
}

static void write_llvm(FILE *out, const gn_shader *shader, const char *symbol, gn_context *scratch)
{
   gn_scalars llvm = gn_scalars_start(out, &language, shader, symbol, scratch);
   llvm.indent = 2;
   for (uint32_t number = 0; number < shader->function_count; number++) {
      fputs(number ? "\ndefine internal void @" : "\ndefine void @", out);
      gn_write_signature(&llvm, number);
      fputs(" {\n", out);
      const uint32_t *edge_counts = count_edges(scratch, llvm.function->graph);
      gn_foreach_block(block, llvm.function)
         write_block(&llvm, block, edge_counts);
      fputs("}\n", out);
   }
}

static bool is_native(const gn_instr *instr)
{
   return operations[instr->op] != NULL;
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
   .support = CONVERSIONS("16", "half", "u0x7e00") CONVERSIONS("32", "float", "u0x7fc00000"),
   .harness = &gn_harness_llvm,
   .one_thread = true,
   .is_native = is_native,
   .write = write_llvm,
};
