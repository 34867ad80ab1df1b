/* A program as a C function.
 *
 * Every lane is a uint32_t or a uint64_t, and whatever could overflow is unsigned. Signed
 * operations cast, which C leaves to the compiler, but which all do in two's complement.
 *
 * A phi `vN` has a second variable `next_vN`, which its
 * predecessors set before they branch. No edge then needs code of its own, and the C has just the
 * control flow of the program.
 */

#include "ir/formats/export/harness.h"
#include "ir/formats/export/scalars.h"

enum {
   MAX_INDENTED_DEPTH = 20
};

#define SIGNED(operator, rest) ("(int$s_t)$0 " operator" (int$s_t)$1" rest)
#define SATURATED(overflows, result) \
   ("(int$s_t)((" overflows ") & ($0 ^ (" result "))) < 0 ? $mu / 2 + ($0 >> $n) : " result)

static const char *const operations[GN_OP_COUNT] = {
   [GN_OP_LOAD] = "$1[$0]",
   [GN_OP_STORE] = "$1[$0] = $2",
   [GN_OP_CALL] = "$0($1)",
   [GN_OP_MOV] = "$0",
   [GN_OP_SELECT] = "$0 ? $1 : $2",
   [GN_OP_NOT] = "~$0",
   [GN_OP_AND] = "$0 & $1",
   [GN_OP_OR] = "$0 | $1",
   [GN_OP_XOR] = "$0 ^ $1",
   [GN_OP_IADD] = "$0 + $1",
   [GN_OP_ISUB] = "$0 - $1",
   [GN_OP_IMUL] = "$0 * $1",
   [GN_OP_INEG] = "0u - $0",
   [GN_OP_IABS] = "(int$s_t)$0 < 0 ? 0u - $0 : $0",
   [GN_OP_IMIN] = SIGNED("<", " ? $0 : $1"),
   [GN_OP_IMAX] = SIGNED("<", " ? $1 : $0"),
   [GN_OP_UMIN] = "$0 < $1 ? $0 : $1",
   [GN_OP_UMAX] = "$0 < $1 ? $1 : $0",
   [GN_OP_SHL] = "$0 << ($1 & $n)",
   [GN_OP_ISHR] = "(uint$c_t)((int$s_t)$0 >> ($1 & $n))",
   [GN_OP_USHR] = "$0 >> ($1 & $n)",
   [GN_OP_CLZ] = "$b - gnarl_length($0)",
   [GN_OP_IEQ] = "$0 == $1",
   [GN_OP_INE] = "$0 != $1",
   [GN_OP_ILT] = SIGNED("<", ""),
   [GN_OP_ILE] = SIGNED("<=", ""),
   [GN_OP_ULT] = "$0 < $1",
   [GN_OP_ULE] = "$0 <= $1",
   [GN_OP_IADD_SAT] = SATURATED("~$0 ^ $1", "$0 + $1"),
   [GN_OP_ISUB_SAT] = SATURATED("$0 ^ $1", "$0 - $1"),
   [GN_OP_UADD_SAT] = "$0 > $mu - $1 ? $mu : $0 + $1",
   [GN_OP_USUB_SAT] = "$0 > $1 ? $0 - $1 : 0",
   [GN_OP_IMUL_HIGH] = "(uint32_t)((int64_t)(int$s_t)$0 * (int$s_t)$1 >> $b)",
   [GN_OP_UMUL_HIGH] = "(uint32_t)((uint64_t)$0 * $1 >> $b)",
   [GN_OP_ZEXT] = "(uint$c_t)$0",
   [GN_OP_SEXT] = "(uint$c_t)(int$s_t)$0",
   [GN_OP_I2F] = "(double)(int$s_t)$0",
   [GN_OP_U2F] = "(double)$0",
   [GN_OP_F2I] = "(uint32_t)(int64_t)gnarl_clamp($0, -1.0 - $mu / 2, $mu / 2)",
   [GN_OP_F2U] = "(uint32_t)gnarl_clamp($0, 0, $mu)",
   [GN_OP_FADD] = "$0 + $1",
   [GN_OP_FMUL] = "$0 * $1",
   [GN_OP_FSAT] = "gnarl_clamp($0, 0, 1)",
   [GN_OP_FMIN] = "gnarl_smaller($0, $1)",
   [GN_OP_FMAX] = "-gnarl_smaller(-$0, -$1)",
   [GN_OP_FFLOOR] = "gnarl_floor($0)",
   [GN_OP_FCEIL] = "-gnarl_floor(-$0)",
   [GN_OP_FTRUNC] = "gnarl_trunc($0)",
   [GN_OP_FROUND] = "gnarl_round($0)",
   [GN_OP_FRCP] = "1 / $0",
   [GN_OP_FSQRT] = "sqrt($0)",
   [GN_OP_FRSQRT] = "1 / sqrt($0)",
   [GN_OP_FEXP2] = "(float)exp2($0)",
   [GN_OP_FLOG2] = "log2($0)",
   [GN_OP_FSINPI] = "sin(3.141592653589793 * fmod($0, 2))",
   [GN_OP_FCOSPI] = "cos(3.141592653589793 * fmod($0, 2))",
   [GN_OP_FEQ] = "$0 == $1",
   [GN_OP_FNE] = "$0 != $1",
   [GN_OP_FLT] = "$0 < $1",
   [GN_OP_FLE] = "$0 <= $1",
};

static const gn_language language = {
   .operations = operations,
   .truncate = "(uint32_t)$0",
   .negate = "!$0",
   .wrap = "$0 & $mu",
   .decode = "gnarl_decode$s($0)",
   .encode = "gnarl_encode$b($0)",
   .array = "uint32_t $0[$1] = {0};\n(void)$0",
   .sigil = "v",
   .literal_suffix = "u",
   .terminator = ";",
   .pointer = "uint32_t *",
   .constant_pointer = "const uint32_t *",
   .argument = "",
   .is_c = true,
};

/* <math.h> would take names that a program may have. Only table functions need its library. */
static const char support[] =
   "\n#pragma GCC diagnostic ignored \"-Wunused-function\"\n"
   "double cos(double), exp2(double), fmod(double, double), log2(double), sin(double),"
   " sqrt(double);\n"
   "\nstatic int gnarl_is_negative(double x)\n{\n"
   "   return (int)((union { double value; uint64_t bits; }){x}.bits >> 63);\n"
   "}\n"
   "\nstatic double gnarl_trunc(double x)\n{\n"
   "   return x > -1 && x < 1 ? x * 0 : x > -0x1p52 && x < 0x1p52 ? (double)(int64_t)x : x;\n"
   "}\n"
   "\nstatic double gnarl_floor(double x)\n{\n"
   "   return gnarl_trunc(x) > x ? gnarl_trunc(x) - 1 : gnarl_trunc(x);\n"
   "}\n"
   "\nstatic double gnarl_round(double x)\n{\n"
   "   double whole = gnarl_trunc(x), step = x < 0 ? -1 : 1, rest = (x - whole) * step;\n"
   "   return rest > 0.5 || (rest == 0.5 && (int64_t)whole % 2) ? whole + step : whole;\n"
   "}\n"
   "\nstatic uint32_t gnarl_length(uint64_t x)\n{\n"
   "   uint32_t length = 0;\n"
   "   for (; x; x >>= 1)\n"
   "      length++;\n"
   "   return length;\n"
   "}\n"
   "\nstatic double gnarl_decode32(uint32_t x)\n{\n"
   "   return (union { uint32_t bits; float value; }){x}.value;\n"
   "}\n"
   "\nstatic uint32_t gnarl_encode32(double x)\n{\n"
   "   return x != x ? 0x7fc00000 : (union { float value; uint32_t bits; }){(float)x}.bits;\n"
   "}\n"
   "\nstatic double gnarl_decode16(uint32_t x)\n{\n"
   "   uint32_t bits = (x & 0x8000) << 16 | (x & 0x7fff) << 13;\n"
   "   return gnarl_decode32((~x & 0x7c00) ? bits : bits | 0x7f800000) * 0x1p112;\n"
   "}\n"
   "\nstatic uint32_t gnarl_encode16(double x)\n{\n"
   "   uint32_t sign = gnarl_is_negative(x) ? 0x8000 : 0, scale = 0;\n"
   "   if (!(x > -65520 && x < 65520))\n"
   "      return x != x ? 0x7e00 : sign | 0x7c00;\n"
   "   for (x = (sign ? -x : x) * 0x1p24; x >= 2048; x /= 2)\n"
   "      scale += 1024;\n"
   "   return sign | (scale + (uint32_t)gnarl_round(x));\n"
   "}\n"
   "\nstatic double gnarl_clamp(double x, double least, double most)\n{\n"
   "   return x != x ? 0 : x <= least ? least : x >= most ? most : x;\n"
   "}\n"
   "\nstatic double gnarl_smaller(double x, double y)\n{\n"
   "   return x != x || y < x || (y == x && gnarl_is_negative(y)) ? y : x;\n"
   "}\n";

typedef struct {
   gn_scalars scalars;
   uint32_t *fed_by; /* by block: the last block that has set its phis */
   uint32_t depth;
} writer;

static void set_depth(writer *c, uint32_t depth)
{
   c->depth = depth;
   c->scalars.indent = 3 * GN_MIN(depth, MAX_INDENTED_DEPTH);
}

/* A line in which $0 is what `exit` tests. */
static void line(writer *c, const char *template, const gn_instr *exit)
{
   gn_term tested = exit ? gn_lane_term(&c->scalars, gn_operand(exit, 0), 0) : (gn_term){0};
   fprintf(c->scalars.out, "%*s%s\n", c->scalars.indent, "",
           gn_fill(&c->scalars, template, 0, &tested, 1).text);
}

/* A statement for each lane, in which $0 is that of `value` and $1 that of `other`. */
static void for_each_lane(writer *c, const char *template, const gn_instr *value,
                          const gn_instr *other)
{
   gn_scalars *scalars = &c->scalars;
   for (unsigned lane = 0; lane < value->type.lanes; lane++)
      gn_write_statement(
         scalars, template,
         (gn_term[]){gn_lane_term(scalars, value, lane), gn_lane_term(scalars, other, lane)}, 2);
   gn_forget_terms(scalars);
}

static void feed_phis(writer *c, const gn_block *block)
{
   const gn_function *function = c->scalars.function;
   gn_foreach_edge(edge, function->graph, block->index) {
      uint32_t target = function->graph->target[edge];
      if (c->fed_by[target] == block->index)
         continue;
      c->fed_by[target] = block->index;
      gn_foreach_phi(phi, function->blocks[target])
         for_each_lane(c, "next_$0 = $1", phi, gn_operand(phi, function->graph->phi_slot[edge]));
   }
}

static void write_body(writer *c, const gn_block *block)
{
   gn_foreach_instr(instr, block) {
      if (instr->op == GN_OP_PHI)
         for_each_lane(c, "$0 = next_$0", instr, instr);
      else if (!gn_op_is(instr->op, GN_ENDS_BLOCK))
         gn_write_instr(&c->scalars, instr);
      /* A swizzle may leave any lane of a vector unused. */
      if (!instr->uses || instr->type.lanes > 1)
         for_each_lane(c, "(void)$0", instr, instr);
   }
   feed_phis(c, block);
}

static void write_jump(writer *c, const gn_block *block)
{
   FILE *out = c->scalars.out;
   const gn_graph *graph = c->scalars.function->graph;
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
   const gn_function *function = c->scalars.function;
   gn_foreach_block(block, function) {
      if (gn_predecessor_count(function->graph, block->index))
         fprintf(c->scalars.out, "b%u:\n", block->index);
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
   const gn_function *function = c->scalars.function;
   const gn_instr *branch = NULL;
   for (uint32_t i = 0, block = 0; i < function->outline->count; i++) {
      gn_mark mark = function->outline->marks[i];
      if (mark == GN_MARK_BLOCK) {
         write_body(c, function->blocks[block]);
         branch = gn_block_exit(function->blocks[block++]);
      } else {
         set_depth(c, c->depth - marks[mark].closes);
         line(c, marks[mark].text, branch);
         set_depth(c, c->depth + marks[mark].opens);
      }
   }
}

static void write_function(writer *c, uint32_t number)
{
   gn_scalars *scalars = &c->scalars;
   fputs(number ? "\nstatic void " : "\nvoid ", scalars->out);
   gn_write_signature(scalars, number);
   fputs("\n{\n", scalars->out);
   set_depth(c, 1);
   /* This keeps a program that ignores a buffer free of warnings. */
   gn_write_for_parameters(scalars, "(void)$0");
   gn_write_arrays(scalars);

   const gn_function *function = scalars->function;
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block)
         for_each_lane(c, instr->op == GN_OP_PHI ? "uint$c_t $0, next_$0 = 0" : "uint$c_t $0",
                       instr, instr);
   }
   c->fed_by = gn_array_of_none(scalars->scratch, function->graph->block_count);
   if (function->outline)
      write_outline(c);
   else
      write_gotos(c);
   fputs("}\n", scalars->out);
}

/* Functions call only later ones, so in reverse they need no prototypes. */
static void write_c(FILE *out, const gn_shader *shader, const char *symbol, gn_context *scratch)
{
   writer c = {.scalars = gn_scalars_start(out, &language, shader, symbol, scratch)};
   for (uint32_t number = shader->function_count; number-- > 0;)
      write_function(&c, number);
}

static bool is_native(const gn_instr *instr)
{
   return operations[instr->op] != NULL;
}

const gn_export_format gn_export_c = {
   .name = "c",
   .summary = "A C function for each program",
   .extension = "c",
   .preamble = "#include <stdint.h>\n",
   .support = support,
   .harness = &gn_harness_c,
   .one_thread = true,
   .is_native = is_native,
   .write = write_c,
};
