#include "backend/machine/disassemble.h"

#include <stdlib.h>

#include "backend/machine/bits.h"
#include "backend/machine/floating.h"

typedef struct {
   FILE *out;
   const char *prefix;
   const gn_code *code;
   const gn_bundle *bundle;
   bool started; /* the bundle has a line */
} listing;

static const char *const argument_names[GN_ARGUMENT_COUNT] = {
   "a0", "a1", "pc_sp", "storage", "local_id", "group_id", "global_id", "zero",
};

static const char lane_names[] = "xyzwefgh";

static void start_line(listing *list, const char *unit)
{
   if (list->started)
      fprintf(list->out, "%s%7s %-5s", list->prefix, "", unit);
   else
      fprintf(list->out, "%s@%-6x %-5s", list->prefix, list->bundle->quadword, unit);
   list->started = true;
}

static void print_register(const listing *list, unsigned reg, bool is_source)
{
   unsigned uniform = GN_REG_UNIFORM_0 - reg;
   if (reg <= GN_REG_UNIFORM_0 && uniform < list->code->program->uniform_registers)
      fprintf(list->out, "u%u", uniform);
   else if (is_pipeline(reg))
      fprintf(list->out, "t%u", reg - GN_REG_PIPELINE_0);
   else if (reg == GN_REG_CONDITION)
      fputs(is_source ? argument_names[GN_ARGUMENT_PC_SP] : "cond", list->out);
   else if (is_source && reg == GN_REG_CONSTANTS)
      fputs("k", list->out);
   else if (!is_source && (reg == GN_REG_A0 || reg == GN_REG_A1))
      fputs(argument_names[reg - GN_REG_A0], list->out);
   else
      fprintf(list->out, "r%u", reg);
}

static void print_destination(const listing *list, const gn_alu *alu)
{
   static const char *const halves[] = {".low", ".high", ""};
   static const char *const clamps[] = {"", ".positive", ".signed_unit", ".unit"};
   static const char *const narrowings[] = {".saturate_signed", ".saturate_unsigned", "",
                                            ".keep_high"};
   unsigned step = lane_pieces(alu);
   print_register(list, alu->dest, false);
   fprintf(list->out, "%s.", halves[alu->shrink]);
   for (unsigned piece = 0; piece < PIECES; piece += step) {
      if (alu->mask >> piece & 1)
         fputc(lane_names[piece / step], list->out);
   }
   fputs((gn_alu_ops[alu->op].float_output ? clamps : narrowings)[alu->outmod], list->out);
}

static void print_source(const listing *list, const gn_alu *alu, unsigned index)
{
   static const char *const expansions[] = {"",     ".low_twice", ".high_twice", ".swap",
                                            ".low", ".high",      ".low_swap",   ".high_swap"};
   static const char *const widenings[] = {".sext", ".zext", ".replicate", ".shift_up"};
   gn_alu_source source = alu->sources[index];
   bool is_float = gn_alu_ops[alu->op].float_input;
   const char *bar = is_float && source.modifier & GN_MOD_ABS ? "|" : "";
   fprintf(list->out, ", %s%s", is_float && source.modifier & GN_MOD_NEGATE ? "-" : "", bar);
   print_register(list, source.reg, true);
   fprintf(list->out, "%s.", expansions[source.expand]);

   unsigned step = lane_pieces(alu), used = used_pieces(alu, index);
   for (unsigned piece = 0; piece < PIECES; piece += step) {
      if (used >> piece & 1)
         fputc(lane_names[swizzled_piece(alu, source, piece) / step], list->out);
   }
   bool widens = !is_float && (is_widened(source) || source.modifier != 0);
   fputs(widens ? widenings[source.modifier] : bar, list->out);
}

static void print_inline(const listing *list, const gn_alu *alu)
{
   const gn_alu_op_info *info = &gn_alu_ops[alu->op];
   if (is_unary(alu) && alu->inline_value == 0)
      return;
   if (info->float_input)
      fprintf(list->out, ", %.5g", gn_float_value(16, alu->inline_value));
   else
      fprintf(list->out, ", %d", (int16_t)alu->inline_value);
}

static void print_alu(listing *list, const gn_alu *alu)
{
   start_line(list, gn_units[alu->unit].name);
   fputs(gn_alu_ops[alu->op].name, list->out);
   if (alu->mode != GN_MODE_32)
      fprintf(list->out, ".%u", lane_bits(alu));
   fputc(' ', list->out);
   print_destination(list, alu);
   for (unsigned i = 0; i < 2; i++) {
      if (reads_register(alu, i))
         print_source(list, alu, i);
   }
   if (alu->has_inline)
      print_inline(list, alu);
   fputc('\n', list->out);
}

static void print_branch(listing *list, const gn_branch *branch)
{
   start_line(list, gn_units[branch->unit].name);
   if (is_conditional(branch))
      fputs(branch->condition == GN_BRANCH_IF_TRUE ? "if cond.w " : "if !cond.w ", list->out);
   if (branch->dest_tag == GN_TAG_STOP)
      fputs("stop\n", list->out);
   else
      fprintf(list->out, "goto @%s%x\n", branch->quadword < 0 ? "-" : "", abs(branch->quadword));
}

/* The letters that `swizzle` gives to the lanes of `mask`. */
static void print_lanes(const listing *list, unsigned mask, unsigned swizzle)
{
   fputc('.', list->out);
   for (unsigned lane = 0; lane < GN_LANES; lane++) {
      if (mask >> lane & 1)
         fputc(lane_names[selector(swizzle, lane)], list->out);
   }
}

static void print_argument(const listing *list, const char *before, gn_argument_lane start,
                           bool wide)
{
   fprintf(list->out, "%s%s.%.*s", before, argument_names[start.argument], wide ? 2 : 1,
           &lane_names[start.lane]);
}

static void print_address(const listing *list, const gn_access *access)
{
   const char *plus = "";
   if (gn_ldst_ops[access->op].kind == GN_ACCESS_UBO)
      fprintf(list->out, "ubo%u", access->buffer);
   fputc('[', list->out);
   if (access->base.argument != GN_ARGUMENT_ZERO) {
      print_argument(list, plus, access->base, access->base_64);
      plus = " + ";
   }
   if (access->index.argument != GN_ARGUMENT_ZERO) {
      print_argument(list, plus, access->index, access->index_type == GN_INDEX_64);
      fputs(access->index_type == GN_INDEX_SIGNED ? ".sext" : "", list->out);
      if (access->index_shift != 0)
         fprintf(list->out, " * %u", 1U << access->index_shift);
      plus = " + ";
   }
   if (access->offset < 0)
      plus = *plus ? " - " : "-";
   if (access->offset != 0 || !*plus)
      fprintf(list->out, "%s0x%x", plus, abs(access->offset));
   fputc(']', list->out);
}

static void print_store(const listing *list, const gn_access *access)
{
   print_address(list, access);
   if (access->reg < GN_ARGUMENT_COUNT)
      fprintf(list->out, ", %s", argument_names[access->reg]);
   else
      fprintf(list->out, ", argument%u", access->reg);
   print_lanes(list, (unsigned)all_ones(access_words(access)), access->swizzle);
   if (stored_bytes(access) != all_ones(gn_ldst_ops[access->op].bytes))
      fprintf(list->out, ", bytes 0x%x", stored_bytes(access));
}

static void print_load(const listing *list, const gn_access *access, gn_access_kind kind)
{
   if (access->mask == 0) {
      fputc('_', list->out);
   } else {
      print_register(list, access->reg, false);
      print_lanes(list, access->mask, GN_SWIZZLE_IDENTITY);
   }
   fputs(", ", list->out);
   if (kind == GN_ACCESS_MOVE)
      fputs(argument_names[access->base.argument], list->out);
   else
      print_address(list, access);

   bool wide = access_words(access) > 1;
   if (kind == GN_ACCESS_ATOMIC)
      print_argument(list, ", ", access->value, wide);
   else if (wide)
      print_lanes(list, access->mask, access->swizzle);
   if (atomic_operation(access) == GN_LDST_A_CMPXCHG)
      print_argument(list, ", if ", access->comparand, wide);
}

static void print_access(listing *list, const gn_access *access)
{
   const gn_ldst_op_info *info = &gn_ldst_ops[access->op];
   start_line(list, "ldst");
   fprintf(list->out, "%s%s", info->name, info->kind == GN_ACCESS_TRAP ? "" : " ");
   if (info->kind == GN_ACCESS_STORE)
      print_store(list, access);
   else if (info->kind != GN_ACCESS_TRAP)
      print_load(list, access, info->kind);
   fputc('\n', list->out);
}

static void print_flawed(listing *list)
{
   const gn_bundle *bundle = list->bundle;
   const uint8_t *bytes = list->code->program->code + (size_t)bundle->quadword * GN_QUADWORD;
   start_line(list, "bad");
   fprintf(list->out, "%s:", bundle->flaw->cause);
   for (unsigned i = 0; i < bundle->quadwords * GN_QUADWORD; i++)
      fprintf(list->out, "%s%02x", i % GN_QUADWORD == 0 ? " " : "", bytes[i]);
   fputc('\n', list->out);
}

static void print_bundle(listing *list)
{
   const gn_bundle *bundle = list->bundle;
   for (unsigned i = 0; i < bundle->alu_count; i++)
      print_alu(list, &bundle->alus[i]);
   for (unsigned i = 0; i < bundle->access_count; i++)
      print_access(list, &bundle->accesses[i]);
   if (bundle->branch.condition != GN_BRANCH_NEVER)
      print_branch(list, &bundle->branch);
   if (!list->started) {
      start_line(list, "");
      fputs(bundle->tag == GN_TAG_BARRIER ? "barrier\n" : "nop\n", list->out);
   }
   if (bundle->has_constants) {
      const uint32_t *words = bundle->constants.words;
      start_line(list, "");
      fprintf(list->out, "k = 0x%x, 0x%x, 0x%x, 0x%x\n", words[0], words[1], words[2], words[3]);
   }
}

void gn_disassemble(FILE *out, const gn_code *code, const char *prefix)
{
   for (uint32_t i = 0; i < code->bundle_count; i++) {
      listing list = {.out = out, .prefix = prefix, .code = code, .bundle = &code->bundles[i]};
      if (list.bundle->flaw)
         print_flawed(&list);
      else
         print_bundle(&list);
   }
}
