/* An expression is a chain in which each operation uses the one before, so nearly everything that
 * is computed can be observed. What fits where is read from the table of operations. */
#include "fuzz/generator/editor.h"

enum {
   TRIES_IN_STYLE = 24,
   NEAR_COPY_PERCENT = 4,
};

/* ---- Leaves ---- */

gn_value gn_emit_constant(gn_editor *editor, gn_type type, bool floating)
{
   gn_value constant = gn_emit_splat(editor, type, gn_random_lane(editor, type.bits, floating));
   for (unsigned lane = gn_chance(&editor->random, 70) ? 1 : type.lanes; lane < type.lanes; lane++)
      constant->constant.lanes[lane] = gn_random_lane(editor, type.bits, floating);
   return constant;
}

gn_value gn_emit_source(gn_editor *editor, gn_type type, bool floating)
{
   gn_random *random = &editor->random;
   const gn_sketch_variables *registers = &editor->function->registers;
   uint32_t reg = gn_below(random, registers->count);
   if (editor->only_constants)
      return gn_emit_constant(editor, type, floating);
   if (editor->style.undefined && gn_chance(random, 3))
      return gn_emit(editor, GN_OP_UNDEF, type, NULL, NULL);
   if (reg < registers->count && registers->items[reg].type.bits == type.bits &&
       gn_chance(random, 45))
      return gn_emit_read(editor, reg);

   gn_value value = NULL;
   if (gn_chance(random, 72)) {
      if (gn_chance(random, 80))
         value = gn_earlier_value(editor, type.bits);
      if (!value)
         value = gn_emit_any_access(editor, &editor->reads, type);
   }
   return value ? value : gn_emit_constant(editor, type, floating);
}

gn_value gn_emit_unknown(gn_editor *editor, gn_type type, bool floating)
{
   gn_value value = gn_chance(&editor->random, 75) ? gn_earlier_value(editor, type.bits) : NULL;
   if (value)
      return value;
   if (type.bits > 1)
      return gn_emit_load(editor, type);
   gn_type compared = {gn_random_width(editor, GN_WIDTHS_INT), type.lanes};
   value = gn_emit_load(editor, compared);
   return gn_emit(editor, GN_OP_ILT, compared, value, gn_emit_source(editor, compared, floating));
}

gn_value gn_emit_shuffle(gn_editor *editor, gn_value value, gn_type type)
{
   gn_value move = gn_emit(editor, GN_OP_MOV, type, value, NULL);
   move->operands[0].swizzle = gn_random_swizzle(editor);
   return move;
}

gn_value gn_emit_leaf(gn_editor *editor, gn_type type)
{
   gn_value value = gn_emit_source(editor, type, editor->style.floats);
   return gn_same_type(gn_sketch_result_type(value), type) ? value
                                                           : gn_emit_shuffle(editor, value, type);
}

/* ---- Operations ---- */

typedef struct {
   gn_op op;
   gn_type any;
   uint32_t position; /* of an operand that has the width which was asked for */
} choice;

static uint32_t arity_of(gn_op op, gn_type any)
{
   return gn_op_is(op, GN_VARIADIC) ? any.lanes : gn_ops[op].arity;
}

/* Whether `chosen->op` can lead from a value of `bits` to `to`. If so it fills in the rest. */
static bool try_op(gn_editor *editor, choice *chosen, unsigned bits, gn_type to)
{
   const gn_op_info *info = &gn_ops[chosen->op];
   bool gives_bool = info->result == GN_SLOT_BOOL || info->result == GN_SLOT_TRUTH;
   bool reduces = gn_op_is(chosen->op, GN_REDUCES);
   if (to.bits ? (reduces && to.lanes > 1) || (gives_bool && to.bits != 1)
               : gives_bool && !(editor->style.widths & 1))
      return false;
   if (editor->style.max_lanes == 1 && gn_op_is(chosen->op, GN_REDUCES | GN_VARIADIC))
      return false;

   chosen->any.lanes =
      (uint8_t)(reduces    ? gn_between(&editor->random, 2, GN_MAX_LANES)
                : to.lanes ? to.lanes
                           : gn_between(&editor->random, 1, editor->style.max_lanes));
   chosen->position = gn_below(&editor->random, arity_of(chosen->op, chosen->any));
   gn_slot slot = gn_sketch_slot(chosen->op, chosen->position);
   unsigned decoupled = slot == GN_SLOT_TRUTH ? 1 : gn_source_widths(slot);
   unsigned widths = info->widths & (decoupled ? GN_WIDTHS_ALL : bits);
   if (to.bits && !gives_bool)
      widths &= to.bits;
   if (!widths || (decoupled && !(decoupled & bits)))
      return false;
   chosen->any.bits = gn_random_width(editor, widths);
   return true;
}

/* Bits that were made as a float are mostly read as one, and likewise an integer's. */
static bool is_natural(gn_op op, gn_op source)
{
   bool only_moves = op == GN_OP_SELECT || op == GN_OP_VEC;
   return !gn_op_is(source, GN_ALU) || only_moves ||
          gn_op_is(op, GN_READS_FLOAT) == gn_op_is(source, GN_MAKES_FLOAT);
}

/* Keeps to the style's operations, unless none of them seems to fit. */
static choice choose_op(gn_editor *editor, gn_value value, gn_type to)
{
   gn_random *random = &editor->random;
   const gn_op_list *alu = &editor->style.alu;
   unsigned bits = gn_sketch_result_type(value).bits;
   for (uint32_t tries = alu->count ? 0 : TRIES_IN_STYLE;; tries++) {
      choice chosen = {.op = tries < TRIES_IN_STYLE ? gn_any_item(random, alu)
                                                    : gn_below(random, GN_OP_COUNT)};
      bool floating = gn_op_is(chosen.op, GN_READS_FLOAT | GN_MAKES_FLOAT);
      if (gn_op_is(chosen.op, GN_ALU) && (editor->style.floats || !floating) &&
          (is_natural(chosen.op, value->op) || gn_chance(random, 15)) &&
          try_op(editor, &chosen, bits, to))
         return chosen;
   }
}

static gn_value emit_chosen(gn_editor *editor, choice chosen, const gn_value *operands)
{
   gn_value instr = gn_emit(editor, chosen.op, chosen.any, NULL, NULL);
   instr->operand_count = arity_of(chosen.op, chosen.any);
   for (uint32_t i = 0; i < instr->operand_count; i++)
      instr->operands[i] =
         (gn_sketch_operand){.value = operands[i], .swizzle = gn_random_swizzle(editor)};
   return instr;
}

/* Bools are scarce, so an operand that needs one mostly gets a new comparison. */
static gn_value emit_operand(gn_editor *editor, gn_type type, bool floating)
{
   if (type.bits != 1 || gn_chance(&editor->random, 30))
      return gn_emit_source(editor, type, floating);
   gn_type compared = gn_random_type(editor, GN_WIDTHS_INT);
   gn_value operands[GN_MAX_LANES] = {gn_emit_source(editor, compared, editor->style.floats)};
   choice chosen = choose_op(editor, operands[0], type);
   operands[1] = gn_emit_source(editor, chosen.any, gn_op_is(chosen.op, GN_READS_FLOAT));
   return emit_chosen(editor, chosen, operands);
}

/* Unrelated operands nearly always differ in their top bits, which then decide a comparison. */
static gn_value emit_near_copy(gn_editor *editor, gn_value value)
{
   gn_type type = gn_sketch_result_type(value);
   uint32_t bit =
      gn_chance(&editor->random, 40) ? type.bits / 2u - 1 : gn_below(&editor->random, type.bits);
   return gn_emit_binary(editor, GN_OP_XOR, value, gn_emit_splat(editor, type, 1ULL << bit));
}

gn_value gn_emit_use(gn_editor *editor, gn_value value, gn_type to)
{
   choice chosen = choose_op(editor, value, to);
   bool floating = gn_op_is(chosen.op, GN_READS_FLOAT) || gn_op_is(value->op, GN_MAKES_FLOAT);
   gn_value operands[GN_MAX_LANES] = {0};
   for (uint32_t i = 0; i < arity_of(chosen.op, chosen.any); i++) {
      gn_type type = gn_slot_type(gn_sketch_slot(chosen.op, i), chosen.any);
      if (i == chosen.position)
         operands[i] = value;
      else if (type.bits > 1 && type.bits == gn_sketch_result_type(value).bits &&
               gn_chance(&editor->random, NEAR_COPY_PERCENT))
         operands[i] = emit_near_copy(editor, value);
      else
         operands[i] = emit_operand(editor, type, floating);
   }
   return emit_chosen(editor, chosen, operands);
}

gn_value gn_emit_expression(gn_editor *editor, gn_type type)
{
   gn_random *random = &editor->random;
   gn_type first =
      type.bits > 1 && gn_chance(random, 70) ? type : gn_random_type(editor, GN_WIDTHS_INT);
   gn_value value = editor->style.rules && gn_chance(random, 45)
                       ? gn_emit_pattern(editor, false)
                       : gn_emit_source(editor, first, editor->style.floats);
   for (uint32_t left = gn_few(random); left; left--)
      value = gn_emit_use(editor, value, GN_VOID);
   /* Often a plain copy: those make the phis that swap values, or outlive their sources. */
   bool fits = !type.bits || gn_same_type(gn_sketch_result_type(value), type);
   return fits && gn_chance(random, 30) ? value : gn_emit_use(editor, value, type);
}

/* Nothing cuts off the values of the entry, so it is the last resort. */
gn_value gn_emit_above(gn_editor *editor, gn_type type)
{
   gn_sketch_block *block = editor->block;
   uint32_t position = editor->position;
   if (block->index == 0)
      return gn_emit_expression(editor, type);

   gn_sketch_block *above = gn_block_above(editor->function, block);
   for (uint32_t left = gn_few(&editor->random); left && above->index; left--) {
      gn_sketch_block *higher = gn_block_above(editor->function, above);
      above = higher->index ? higher : above;
   }
   gn_move_to_end(editor, above);
   gn_value value = gn_emit_expression(editor, type);
   editor->block = block;
   editor->position = position;
   return value;
}
