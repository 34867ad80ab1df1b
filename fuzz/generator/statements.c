/* Where values end up, and the forms of code that passes look for. */
#include <string.h>

#include "fuzz/generator/editor.h"
#include "passes/rewrites.h"

enum {
   EXTREME_PERCENT = 50,
   NEAR_MISS_PERCENT = 4 /* of the terms of a pattern */
};

void gn_emit_output(gn_editor *editor, gn_value value)
{
   gn_type type = gn_sketch_result_type(value);
   if (type.bits == 1) {
      type.bits = gn_random_width(editor, GN_WIDTHS_INT);
      value = gn_emit_use(editor, value, type);
   }
   gn_emit_store(editor, value);
}

void gn_emit_sink(gn_editor *editor, gn_value value)
{
   const gn_sketch_variables *registers = &editor->function->registers;
   uint32_t reg = gn_below(&editor->random, registers->count);
   if (reg < registers->count && gn_chance(&editor->random, 80) &&
       gn_same_type(registers->items[reg].type, gn_sketch_result_type(value)))
      gn_emit_write(editor, reg, gn_emit_fold(editor, gn_emit_read(editor, reg), value));
   else
      gn_emit_output(editor, value);
}

void gn_complete(gn_editor *editor, gn_sketch_instr *instr)
{
   editor->position--;
   for (uint32_t i = 0; i < instr->operand_count; i++) {
      gn_type type = gn_sketch_operand_type(editor->function, instr, i);
      if (!instr->operands[i].value)
         instr->operands[i].value = instr->operand_count > 2 || gn_chance(&editor->random, 40)
                                       ? gn_emit_leaf(editor, type)
                                       : gn_emit_expression(editor, type);
   }
   editor->position++;
   if (gn_sketch_result_type(instr).bits &&
       (!gn_op_is(instr->op, GN_EFFECT) || gn_chance(&editor->random, 85)))
      gn_emit_sink(editor, instr);
}

gn_value gn_emit_twin(gn_editor *editor, const gn_sketch_instr *instr)
{
   gn_random *random = &editor->random;
   gn_value twin = gn_emit(editor, instr->op, instr->any, NULL, NULL);
   twin->immediate = instr->immediate;
   twin->constant = instr->constant;
   twin->variant = instr->variant;
   twin->exact = instr->exact ^ gn_chance(random, gn_op_is(instr->op, GN_MAKES_FLOAT) ? 40 : 10);
   gn_sketch_set_operand_count(twin, instr->operand_count);
   memcpy(twin->operands, instr->operands, instr->operand_count * sizeof(gn_sketch_operand));
   if (instr->op == GN_OP_CONST && gn_chance(random, 50)) {
      uint64_t *lane = &twin->constant.lanes[gn_below(random, instr->any.lanes)];
      *lane ^= gn_chance(random, 50) ? 1ULL << (instr->any.bits - 1) : 1;
   }
   if (!gn_op_is(instr->op, GN_ALU))
      return twin;
   if (gn_op_is(instr->op, GN_REDUCES) && gn_chance(random, 35)) {
      twin->any.lanes = instr->any.lanes > 2 ? instr->any.lanes - 1 : instr->any.lanes + 1;
      return twin;
   }

   gn_sketch_operand *operand = &twin->operands[gn_below(random, twin->operand_count)];
   if (gn_chance(random, 45)) {
      uint32_t lane = gn_below(random, instr->any.lanes);
      operand->swizzle ^= gn_between(random, 1, GN_MAX_LANES - 1) << 2 * lane;
   } else if (twin->operand_count == 2 && gn_chance(random, 30)) {
      twin->operands[0] = instr->operands[1];
      twin->operands[1] = instr->operands[0];
   }
   return twin;
}

/* ---- The search patterns of the algebraic rules ---- */

typedef struct {
   gn_type type; /* the rule's width, and the lanes of every term */
   bool floating;
   bool extreme; /* its variables hold the values at which identities break */
   gn_sketch_operand bound[GN_MAX_TERM_VARIABLES];
   gn_sketch_operand stack[GN_MAX_TERMS];
   uint32_t depth;
} instance;

/* As floats, the integers are both zeros, a denormal and NaNs. */
static gn_value emit_extremes(gn_editor *editor, gn_type type, bool floating)
{
   uint64_t ones = gn_lane_mask(type.bits), lowest = ones / 2 + 1;
   const uint64_t extremes[] = {0, 1, ones, lowest, lowest, lowest - 1};
   gn_value constant = gn_emit_constant(editor, type, floating);
   for (unsigned lane = 0; lane < type.lanes; lane++) {
      if (gn_chance(&editor->random, 75))
         constant->constant.lanes[lane] = gn_one_of(&editor->random, extremes);
   }
   return constant;
}

static gn_sketch_operand emit_term_leaf(gn_editor *editor, instance *state, gn_term term,
                                        gn_type type)
{
   bool misses = gn_chance(&editor->random, NEAR_MISS_PERCENT);
   if (term.kind == GN_TERM_LITERAL) {
      gn_value literal = gn_emit_splat(editor, type, gn_literal_value(term, type.bits));
      literal->constant.lanes[gn_below(&editor->random, type.lanes)] += misses;
      return (gn_sketch_operand){.value = literal};
   }
   gn_sketch_operand *bound = &state->bound[term.number];
   if (!bound->value && state->extreme)
      bound->value = emit_extremes(editor, type, state->floating);
   else if (!bound->value && term.kind == GN_TERM_CONSTANT)
      bound->value = gn_emit_constant(editor, type, state->floating);
   else if (!bound->value)
      bound->value = gn_emit_unknown(editor, type, state->floating);
   else if (!misses)
      return *bound;
   bound->swizzle = gn_random_swizzle(editor);
   return *bound;
}

static gn_sketch_operand emit_term_operation(gn_editor *editor, instance *state, gn_op op,
                                             gn_type type)
{
   gn_value instr = gn_emit(editor, op, type, NULL, NULL);
   for (uint32_t i = 0; i < instr->operand_count; i++)
      instr->operands[i] = state->stack[--state->depth];
   if (gn_ops[op].result == GN_SLOT_TRUTH)
      instr->any.bits = gn_sketch_result_type(instr->operands[0].value).bits;
   bool swizzled = gn_chance(&editor->random, 15);
   return (gn_sketch_operand){.value = instr, .swizzle = swizzled ? gn_random_swizzle(editor) : 0};
}

/* Terms are in prefix order, so read backwards they are a program for a stack machine. */
gn_value gn_emit_pattern(gn_editor *editor, bool inexact)
{
   const gn_rewrite *rule;
   instance state = {0};
   uint32_t count;
   do {
      rule = gn_rewrite_numbered(gn_below(&editor->random, gn_rewrite_count()));
      state.floating = false;
      for (count = 0; rule->search[count].kind != GN_TERM_END; count++)
         state.floating |= rule->search[count].kind == GN_TERM_OPERATION &&
                           gn_op_is(rule->search[count].op, GN_READS_FLOAT);
   } while (inexact ? !rule->inexact
                    : state.floating != editor->style.floats && gn_chance(&editor->random, 85));

   state.type = gn_random_type(editor, rule->widths);
   state.extreme = !inexact && gn_chance(&editor->random, EXTREME_PERCENT);
   if (state.extreme)
      state.type.lanes = GN_MAX_LANES;
   while (count-- > 0) {
      gn_term term = rule->search[count];
      gn_type type = {(uint8_t)gn_term_bits(term, state.type.bits), state.type.lanes};
      gn_sketch_operand made = term.kind == GN_TERM_OPERATION
                                  ? emit_term_operation(editor, &state, term.op, type)
                                  : emit_term_leaf(editor, &state, term, type);
      state.stack[state.depth++] = made;
   }
   return state.stack[0].value;
}

/* ---- Statements ---- */

/* Of a vector with itself, so that any change of a swizzle shows even in a comparison. */
static gn_value emit_reduction(gn_editor *editor)
{
   gn_op op = editor->style.floats || gn_chance(&editor->random, 50) ? GN_OP_FDOT : GN_OP_ALL_EQUAL;
   gn_type type = gn_random_type(editor, gn_ops[op].widths);
   type.lanes = GN_MAX(type.lanes, 2);
   gn_value vector = gn_emit_load(editor, type);
   return gn_emit(editor, op, type, vector, vector);
}

void gn_emit_twins(gn_editor *editor)
{
   gn_value first = editor->style.max_lanes > 1 && gn_chance(&editor->random, 30)
                       ? emit_reduction(editor)
                       : gn_emit_expression(editor, GN_VOID);
   gn_value second = gn_emit_twin(editor, first);
   if (gn_chance(&editor->random, 60)) {
      gn_emit_sink(editor, gn_emit_fold(editor, first, second));
   } else {
      gn_emit_output(editor, first);
      gn_emit_output(editor, second);
   }
}

void gn_emit_statement(gn_editor *editor)
{
   gn_random *random = &editor->random;
   const gn_sketch_variables *registers = &editor->function->registers;
   gn_value effect =
      gn_chance(random, 20) ? gn_emit_any_access(editor, &editor->effects, GN_VOID) : NULL;
   if (effect) {
      gn_complete(editor, effect);
   } else if (editor->style.twins && gn_chance(random, 35)) {
      gn_emit_twins(editor);
   } else if (registers->count == 0 || gn_chance(random, 35)) {
      gn_emit_output(editor, gn_emit_expression(editor, GN_VOID));
   } else {
      uint32_t reg = gn_below(random, registers->count);
      gn_emit_write(editor, reg, gn_emit_expression(editor, registers->items[reg].type));
   }
}
