/* The style of a case, and the small random choices that it governs. */
#include <math.h>
#include <string.h>

#include "fuzz/generator/editor.h"
#include "ir/evaluate.h"

static void choose_types(gn_random *random, gn_style *style)
{
   static const uint32_t lane_limits[] = {1, 1, 2, 4, 4, 4};
   style->floats = gn_chance(random, 40);
   style->max_lanes = gn_one_of(random, lane_limits);
   style->widths = gn_chance(random, 50);
   for (unsigned bits = 8; bits <= 64; bits *= 2)
      style->widths |= gn_chance(random, bits == 32 ? 75 : 30) ? bits : 0;
   if (!(style->widths & (style->floats ? GN_WIDTHS_FLOAT : GN_WIDTHS_INT)))
      style->widths |= 32;
}

static void choose_operations(gn_random *random, gn_style *style)
{
   static const uint32_t percents[] = {15, 50, 100};
   uint32_t int_percent = gn_one_of(random, percents);
   uint32_t float_percent = style->floats ? gn_one_of(random, percents) : 0;
   for (gn_op op = 0; op < GN_OP_COUNT; op++) {
      bool floating = gn_op_is(op, GN_READS_FLOAT | GN_MAKES_FLOAT);
      if (gn_op_is(op, GN_ALU) && gn_chance(random, floating ? float_percent : int_percent))
         style->alu.items[style->alu.count++] = op;
   }
}

gn_style gn_random_style(gn_random *random)
{
   static const uint32_t phi_percents[] = {0, 50, 100, 100};
   static const uint32_t exact_percents[] = {0, 0, 35, 100};
   gn_style style = {0};
   style.names = gn_chance(random, 35);
   style.switches = gn_chance(random, 35);
   style.undefined = gn_chance(random, 6);
   style.dead_code = gn_chance(random, 12);
   style.boundaries = gn_chance(random, 60);
   style.counters = gn_chance(random, 40);
   style.hints = gn_chance(random, 30);
   style.constant_branches = gn_chance(random, 20);
   style.rules = gn_chance(random, 45);
   style.twins = gn_chance(random, 30);
   style.thread_ops = gn_chance(random, 10);
   style.exact_percent = gn_one_of(random, exact_percents);
   style.phi_percent = gn_one_of(random, phi_percents);
   style.delay_percent = gn_chance(random, 20) ? 60 : 3;
   style.patience = gn_between(random, 3, 9);
   choose_types(random, &style);
   choose_operations(random, &style);
   return style;
}

uint8_t gn_random_width(gn_editor *editor, unsigned widths)
{
   if (widths & editor->style.widths)
      widths &= editor->style.widths;
   for (uint32_t skipped = gn_below(&editor->random, __builtin_popcount(widths)); skipped;
        skipped--)
      widths &= widths - 1;
   return (uint8_t)(widths & -widths);
}

gn_type gn_random_type(gn_editor *editor, unsigned widths)
{
   uint8_t bits = gn_random_width(editor, widths);
   return (gn_type){bits, (uint8_t)gn_between(&editor->random, 1, editor->style.max_lanes)};
}

/* A power of two or a neighbour of one, of either sign. */
static uint64_t boundary_integer(gn_random *random, unsigned bits)
{
   const uint32_t field_widths[] = {0, 0, 5, 7, 8, 15, 16, bits / 2 - 1, bits / 2, bits - 1};
   uint32_t width =
      gn_chance(random, 70) ? gn_one_of(random, field_widths) : gn_below(random, bits);
   uint64_t number = (1ULL << width % 64) + gn_below(random, 3) - 1;
   return gn_chance(random, 30) ? -number : number;
}

/* Where rounding, saturation or a conversion changes its mind, or a neighbour of that. Those of
 * zero and infinity are denormals, the largest floats and NaNs. */
static uint64_t boundary_float(gn_random *random, unsigned bits)
{
   static const double edges[] = {0,      0,       0.5,     1,        1,        1.5,      2,
                                  2.5,    128,     256,     32768,    65504,    0x1p23,   0x1p31,
                                  0x1p32, 0x1p-14, 0x1p-24, 0x1p-126, INFINITY, INFINITY, NAN};
   uint64_t encoding = gn_float_encode(bits, gn_one_of(random, edges));
   if (gn_chance(random, 30))
      encoding += gn_chance(random, 50) ? 1 : UINT64_MAX;
   return encoding ^ (uint64_t)gn_chance(random, 40) << (bits - 1);
}

/* Small whole numbers are what inexact rewrites can be checked on. */
static uint64_t ordinary_float(gn_random *random, unsigned bits)
{
   double size = gn_chance(random, 80) ? gn_between(random, 1, 5) : gn_below(random, 4000) / 100.0;
   return gn_float_encode(bits, gn_chance(random, 35) ? -size : size);
}

uint64_t gn_random_lane(gn_editor *editor, unsigned bits, bool floating)
{
   gn_random *random = &editor->random;
   uint64_t lane;
   if (floating && (bits & GN_WIDTHS_FLOAT) && gn_chance(random, 92))
      lane = editor->style.boundaries && gn_chance(random, 40) ? boundary_float(random, bits)
                                                               : ordinary_float(random, bits);
   else if (editor->style.boundaries && bits > 1 && gn_chance(random, 70))
      lane = boundary_integer(random, bits);
   else
      lane =
         gn_chance(random, 65) ? gn_random_bits(random) : gn_below(random, GN_MAX(bits, 32) + 2);
   return lane & gn_lane_mask(bits);
}

uint32_t gn_random_word(gn_editor *editor)
{
   bool floating = editor->style.floats && gn_chance(&editor->random, 80);
   unsigned bits = gn_random_width(editor, floating ? GN_WIDTHS_FLOAT : GN_WIDTHS_NARROW);
   uint32_t word = 0;
   for (unsigned done = 0; done < 32; done += bits)
      word |= (uint32_t)gn_random_lane(editor, bits, floating) << done;
   return word;
}

uint8_t gn_random_swizzle(gn_editor *editor)
{
   return gn_chance(&editor->random, 45) ? 0 : (uint8_t)gn_random_bits(&editor->random);
}

gn_hint gn_random_hint(gn_editor *editor)
{
   return editor->style.hints ? gn_below(&editor->random, GN_HINT_COUNT) : GN_HINT_NONE;
}

gn_op gn_random_combiner(gn_editor *editor)
{
   gn_op op;
   do
      op = gn_below(&editor->random, GN_OP_COUNT);
   while (!gn_op_can_combine(op));
   return op;
}

char *gn_random_name(gn_editor *editor)
{
   static const char *const usual[] = {"a", "i", "x", "sum", "main", "t.0", "a_rather_longer_name"};
   gn_random *random = &editor->random;
   if (gn_chance(random, 90)) {
      const char *name = gn_one_of(random, usual);
      return gn_copy_string(editor->sketch, GN_KIND_STRING, name, strlen(name));
   }

   /* Whatever has a meaning in one of the formats that names are written to. */
   static const char awkward[] = "\"'\\#%<>&$(){}=:,*/ \t\n\r0-\xc3\xa9\xff";
   uint32_t length = gn_below(random, gn_chance(random, 90) ? 6 : 300);
   char *name = gn_alloc(editor->sketch, GN_KIND_STRING, length + 1);
   for (uint32_t i = 0; i < length; i++)
      name[i] = awkward[gn_below(random, sizeof(awkward) - 1)];
   return name;
}
