/* A kernel is straight code in which a few values of one width meet in many ways.
 *
 * An expression is a chain, which gives a scheduler nothing to choose and uses each value once.
 * Here neighbours are often independent, a value has several readers or lanes that have none,
 * scalars stand beside vectors, and constants share some of their words.
 */
#include "fuzz/generator/edits.h"

enum {
   FEWEST_STEPS = 5,
   MOST_STEPS = 12,
   FIRST_VALUES = 2,
   PALETTE_WORDS = 6, /* a few more than a vector has */
};

typedef struct {
   gn_editor *editor;
   gn_random *random;
   uint8_t bits;
   uint64_t palette[PALETTE_WORDS];
   gn_value condition; /* the latest comparison, or NULL */
   gn_value values[FIRST_VALUES + MOST_STEPS];
   bool is_read[FIRST_VALUES + MOST_STEPS];
   uint32_t count;
} kernel;

typedef gn_value step(kernel *k, gn_type type);

static gn_type any_type(kernel *k)
{
   static const uint8_t lanes[] = {1, 1, 1, 2, 2, 3, 4, 4};
   return (gn_type){k->bits, gn_one_of(k->random, lanes)};
}

/* A third of the time, one lane goes to all. */
static gn_sketch_operand swizzled(kernel *k, gn_value value)
{
   gn_sketch_operand operand = {.value = value, .swizzle = gn_random_swizzle(k->editor)};
   if (gn_chance(k->random, 33)) {
      unsigned source = gn_below(k->random, GN_MAX_LANES);
      operand.swizzle = 0;
      for (unsigned lane = 0; lane < GN_MAX_LANES; lane++)
         operand.swizzle |= gn_sketch_route(lane, source);
   }
   return operand;
}

static gn_value recent_value(kernel *k)
{
   uint32_t place = k->count - 1 - gn_below(k->random, GN_MIN(k->count, 4));
   k->is_read[place] = true;
   return k->values[place];
}

static gn_sketch_operand value_or_constant(kernel *k, gn_type type)
{
   if (gn_chance(k->random, 55))
      return swizzled(k, recent_value(k));
   gn_value constant = gn_emit_splat(k->editor, type, 0);
   for (unsigned lane = 0; lane < type.lanes; lane++)
      constant->constant.lanes[lane] = gn_one_of(k->random, k->palette);
   return (gn_sketch_operand){.value = constant};
}

static gn_value emit_pair(kernel *k, gn_op op, gn_type type)
{
   gn_sketch_operand second = value_or_constant(k, type);
   gn_value instr = gn_emit(k->editor, op, type, NULL, NULL);
   bool swapped = gn_chance(k->random, 25);
   instr->operands[swapped] = swizzled(k, recent_value(k));
   instr->operands[!swapped] = second;
   return instr;
}

/* These lose little, so a wrong lane shows in the end. */
static gn_value arithmetic(kernel *k, gn_type type)
{
   static const gn_op ops[] = {GN_OP_XOR, GN_OP_IADD, GN_OP_ISUB, GN_OP_IMUL};
   return emit_pair(k, gn_one_of(k->random, ops), type);
}

static gn_value any_operation(kernel *k, gn_type type)
{
   return gn_emit_use(k->editor, recent_value(k), type);
}

static gn_value selection(kernel *k, gn_type type)
{
   static const gn_op comparisons[] = {GN_OP_ILT, GN_OP_ILE, GN_OP_ULT, GN_OP_ULE};
   if (!k->condition || gn_chance(k->random, 50)) {
      gn_type compared = any_type(k);
      k->condition = emit_pair(k, gn_one_of(k->random, comparisons), compared);
   }
   gn_sketch_operand chosen = value_or_constant(k, type), other = value_or_constant(k, type);
   gn_value select = gn_emit(k->editor, GN_OP_SELECT, type, NULL, NULL);
   select->operands[0] = swizzled(k, k->condition);
   select->operands[1] = chosen;
   select->operands[2] = other;
   return select;
}

static gn_value assembly(kernel *k, gn_type type)
{
   gn_sketch_operand lanes[GN_MAX_LANES];
   type.lanes = GN_MAX(type.lanes, 2);
   for (unsigned lane = 0; lane < type.lanes; lane++)
      lanes[lane] = value_or_constant(k, (gn_type){k->bits, 1});
   gn_value vector = gn_emit(k->editor, GN_OP_VEC, type, NULL, NULL);
   vector->operand_count = type.lanes;
   for (unsigned lane = 0; lane < type.lanes; lane++)
      vector->operands[lane] = lanes[lane];
   return vector;
}

/* A store and a load of one place, in either order, that no value ties together. */
static gn_value exchange(kernel *k, gn_type type)
{
   (void)type;
   gn_editor *editor = k->editor;
   gn_emit_store(editor, recent_value(k));
   gn_value store = editor->block->instrs.items[editor->position - 1];
   bool loads_first = gn_chance(k->random, 40);
   editor->position -= loads_first;
   gn_value load = gn_emit(editor, GN_OP_LOAD, store->any, store->operands[0].value, NULL);
   load->immediate = store->immediate;
   editor->position += loads_first;
   return load;
}

/* Stores the sum of what nothing has read. */
static void output(kernel *k)
{
   gn_value sum = k->values[k->count - 1];
   for (uint32_t i = 0; i + 1 < k->count; i++) {
      if (k->is_read[i])
         continue;
      bool is_wider = gn_sketch_result_type(k->values[i]).lanes > gn_sketch_result_type(sum).lanes;
      sum = is_wider ? gn_emit_fold(k->editor, sum, k->values[i])
                     : gn_emit_fold(k->editor, k->values[i], sum);
   }
   gn_emit_store(k->editor, sum);
}

void gn_add_kernel(gn_editor *editor)
{
   static step *const steps[] = {arithmetic,    arithmetic, arithmetic, arithmetic, any_operation,
                                 any_operation, selection,  selection,  assembly,   exchange};
   kernel k = {.editor = editor, .random = &editor->random};

   k.bits = gn_chance(k.random, 70) ? GN_WORD.bits : gn_random_width(editor, GN_WIDTHS_INT);
   /* The first stays zero. */
   for (uint32_t i = 1; i < PALETTE_WORDS; i++)
      k.palette[i] = gn_random_lane(editor, k.bits, editor->style.floats);
   gn_move_anywhere(editor);
   k.values[k.count++] = gn_emit_load(editor, (gn_type){k.bits, GN_MAX_LANES});
   k.values[k.count++] = gn_emit_unknown(editor, any_type(&k), false);
   for (uint32_t left = gn_between(k.random, FEWEST_STEPS, MOST_STEPS); left; left--) {
      gn_type type = any_type(&k);
      gn_value value = gn_one_of(k.random, steps)(&k, type);
      k.values[k.count++] = value;
   }
   output(&k);
}
