#include "fuzz/generator/editor.h"

static gn_style random_style(gn_random *random)
{
   static const uint32_t phi_percents[] = {0, 50, 100, 100};
   static const uint32_t op_percents[] = {15, 50, 100};
   gn_style style;
   style.names = gn_chance(random, 35);
   style.switches = gn_chance(random, 40);
   style.undefined = gn_chance(random, 8);
   style.dead_code = gn_chance(random, 15);
   style.boundaries = gn_chance(random, 60);
   style.bools = gn_chance(random, 50);
   style.counters = gn_chance(random, 40);
   style.phi_percent = gn_one_of(random, phi_percents);
   style.patience = gn_between(random, 3, 9);
   uint32_t op_percent = gn_one_of(random, op_percents);
   for (gn_op op = 0; op < GN_OP_COUNT; op++)
      style.ops[op] = gn_chance(random, op_percent);
   return style;
}

gn_editor gn_editor_start(gn_draft *draft, uint64_t seed)
{
   gn_random stirred = {seed};
   gn_editor editor = {.random = {gn_random_bits(&stirred)}, .draft = draft};
   editor.sketch = draft->sketch;
   editor.style = random_style(&editor.random);
   return editor;
}

uint32_t gn_random_word(gn_editor *editor)
{
   static const uint32_t field_widths[] = {0, 5, 7, 8, 15, 16, 31, 32};
   gn_random *random = &editor->random;
   if (!editor->style.boundaries || gn_chance(random, 30))
      return gn_chance(random, 70) ? (uint32_t)gn_random_bits(random) : gn_below(random, 34);

   /* A power of two or a neighbour of one, of either sign. */
   uint32_t width = gn_chance(random, 70) ? gn_one_of(random, field_widths) : gn_below(random, 32);
   uint32_t word = (uint32_t)(1ULL << width) + gn_below(random, 3) - 1;
   return gn_chance(random, 30) ? -word : word;
}

const char *gn_random_name(gn_editor *editor)
{
   static const char *const usual[] = {"a", "i", "x", "sum", "next", "t.0", "a_rather_longer_name"};
   gn_random *random = &editor->random;
   if (gn_chance(random, 90))
      return gn_one_of(random, usual);

   /* Whatever has a meaning in one of the formats that names are written to. */
   static const char awkward[] = "\"'\\#%<>&$(){}=:,*/ \t\n\r0-\xc3\xa9\xff";
   uint32_t length = gn_below(random, gn_chance(random, 90) ? 6 : 300);
   char *name = gn_alloc(editor->sketch, GN_KIND_STRING, length + 1);
   for (uint32_t i = 0; i < length; i++)
      name[i] = awkward[gn_below(random, sizeof(awkward) - 1)];
   return name;
}

gn_bytes gn_editor_finish(gn_editor *editor, void *owner)
{
   if (!editor->style.dead_code)
      gn_prune(editor->sketch);
   gn_draft_settle(editor->draft);
   return gn_draft_write(owner, editor->draft);
}
