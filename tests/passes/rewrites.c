/* Each rule of the table by itself: that it is true, and that the pass applies it. */

#include "passes/rewrites.h"

#include <math.h>

#include "ir/builder.h"
#include "ir/evaluate.h"
#include "tests/support/passes.h"

enum {
   SMALL = 32,
   MAX_VALUES = 256
};

typedef struct {
   uint64_t items[MAX_VALUES];
   uint32_t count;
} value_set;

/* How the float arithmetic of a tree went. Later ones are worse. */
typedef enum {
   SMALL_INTEGERS,
   WITH_ZEROS,
   ANYTHING
} arithmetic;

static unsigned length_of(const gn_term *terms)
{
   unsigned count = 0;
   while (terms[count].kind != GN_TERM_END)
      count++;
   return count;
}

static bool is_variable(gn_term term)
{
   return term.kind == GN_TERM_VARIABLE || term.kind == GN_TERM_CONSTANT;
}

static bool is_arithmetic(gn_term term)
{
   return term.kind == GN_TERM_OPERATION && gn_op_is(term.op, GN_MAKES_FLOAT) &&
          term.op != GN_OP_FNEG && term.op != GN_OP_FABS;
}

static bool any_operation_is(const gn_term *terms, unsigned properties)
{
   bool found = false;
   for (unsigned i = 0; i < length_of(terms); i++)
      found |= terms[i].kind == GN_TERM_OPERATION && gn_op_is(terms[i].op, properties);
   return found;
}

static void observe(arithmetic *worst, unsigned bits, uint64_t encoding)
{
   double value = gn_float_decode(bits, encoding);
   arithmetic seen = value == 0                                      ? WITH_ZEROS
                     : fabs(value) <= SMALL && value == trunc(value) ? SMALL_INTEGERS
                                                                     : ANYTHING;
   *worst = GN_MAX(*worst, seen);
}

/* Gives up once `worst`, which may be NULL, is as bad as it can be. */
static uint64_t evaluate(const gn_term *terms, unsigned width, const uint64_t *variables,
                         arithmetic *worst)
{
   uint64_t values[GN_MAX_TERMS + GN_MAX_ARITY] = {0};
   unsigned widths[GN_MAX_TERMS] = {0}, top = GN_MAX_TERMS;
   for (unsigned i = length_of(terms); i-- > 0 && !(worst && *worst == ANYTHING);) {
      gn_term term = terms[i];
      unsigned bits = gn_term_bits(term, width);
      uint64_t value = term.kind == GN_TERM_LITERAL
                          ? gn_literal_value(term, bits)
                          : variables[term.number % GN_MAX_TERM_VARIABLES];
      if (term.kind == GN_TERM_OPERATION) {
         unsigned end = top + gn_ops[term.op].arity;
         value = gn_evaluate(term.op, bits, widths[end - 1], values[top], values[top + 1],
                             values[top + 2]);
         if (worst && is_arithmetic(term)) {
            observe(worst, bits, value);
            if (term.op == GN_OP_FEXP2 && value == 0)
               *worst = ANYTHING; /* that zero is an underflow */
            for (; top < end && gn_op_is(term.op, GN_READS_FLOAT); top++)
               observe(worst, widths[top], values[top]);
         }
         top = end;
      }
      values[--top] = value;
      widths[top] = bits;
   }
   return values[top];
}

static void add(value_set *set, uint64_t value)
{
   set->items[set->count++] = value;
}

static value_set edge_values(const gn_rewrite *rule, unsigned bits)
{
   static const double floats[] = {0,     0.5,   1,       1.5,     2,      2.5,  3,        0.1,
                                   65504, 1e-40, 0x1p-24, 0x1p-14, 0x1p24, 3e38, INFINITY, NAN};
   uint64_t mask = gn_lane_mask(bits), sign = mask ^ mask >> 1;
   const uint64_t integers[] = {0,        1,    2,        bits - 1, bits, 0x5a3c96e1d2b4780f,
                                sign - 1, sign, sign + 1, mask - 1, mask};
   value_set set = {0};
   for (size_t i = 0; i < GN_COUNT_OF(integers); i++)
      add(&set, integers[i] & mask);
   if (!any_operation_is(rule->search, GN_READS_FLOAT))
      return set;
   for (size_t i = 0; i < GN_COUNT_OF(floats); i++) {
      add(&set, gn_float_encode(bits, floats[i]));
      add(&set, gn_float_encode(bits, floats[i]) | sign);
   }
   return set;
}

static value_set values_to_try(const gn_rewrite *rule, unsigned bits, unsigned integer_count)
{
   value_set set = {0};
   if (bits == 1 || (bits == 8 && integer_count <= 2)) {
      for (uint64_t value = 0; value <= gn_lane_mask(bits); value++)
         add(&set, value);
   } else if (rule->inexact) {
      bool from_integer = rule->search[1].op == GN_OP_I2F;
      for (int value = -SMALL; value <= SMALL; value++)
         add(&set, from_integer ? value & gn_lane_mask(bits) : gn_float_encode(bits, value));
   } else {
      set = edge_values(rule, bits);
   }
   return set;
}

/* Returns whether the rule promises anything for these values. */
static bool check_values(const gn_rewrite *rule, unsigned width, const uint64_t *variables)
{
   arithmetic worst = SMALL_INTEGERS;
   uint64_t before = evaluate(rule->search, width, variables, rule->inexact ? &worst : NULL);
   if (worst == ANYTHING)
      return false;
   uint64_t after = evaluate(rule->replacement, width, variables, NULL);
   bool both_zero = worst == WITH_ZEROS && is_arithmetic(rule->search[0]) &&
                    gn_float_decode(width, before) == 0 && gn_float_decode(width, after) == 0;
   if (before != after && !both_zero)
      fail_msg("%s at %u bits: %#lx became %#lx for a = %#lx, b = %#lx", rule->text, width, before,
               after, variables[0], variables[1]);
   return true;
}

static void check_truth(gn_context *heap, const gn_rewrite *rule, unsigned width)
{
   unsigned bits[GN_MAX_TERM_VARIABLES] = {0}, integer_count = 0;
   for (const gn_term *term = rule->search; term->kind != GN_TERM_END; term++) {
      if (is_variable(*term) && !bits[term->number]) {
         bits[term->number] = gn_term_bits(*term, width);
         integer_count += bits[term->number] > 1;
      }
   }
   value_set *sets = gn_array(heap, value_set, GN_MAX_TERM_VARIABLES);
   for (unsigned i = 0; i < GN_MAX_TERM_VARIABLES; i++)
      sets[i] = bits[i] ? values_to_try(rule, bits[i], integer_count) : (value_set){.count = 1};

   uint32_t choices[GN_MAX_TERM_VARIABLES] = {0}, checked = 0, digit = 0;
   while (digit < GN_MAX_TERM_VARIABLES) {
      uint64_t variables[GN_MAX_TERM_VARIABLES];
      for (unsigned i = 0; i < GN_MAX_TERM_VARIABLES; i++)
         variables[i] = sets[i].items[choices[i]];
      checked += check_values(rule, width, variables);
      for (digit = 0; digit < GN_MAX_TERM_VARIABLES && ++choices[digit] == sets[digit].count;)
         choices[digit++] = 0;
   }
   assert_true(checked > 0);
}

/* A search tree of two lanes. Operands that commute are swapped if `swapped` is set. The term at
 * `exact_at`, if it is an operation, is exact. */
typedef struct {
   const gn_rewrite *rule;
   unsigned width, exact_at;
   bool swapped;
} instance;

static gn_instr *build_variable(gn_builder *builder, gn_term term, gn_type type)
{
   if (term.kind == GN_TERM_CONSTANT) {
      gn_lanes value = {{3 + term.number, 5 + 2 * term.number}};
      for (unsigned lane = 0; lane < 2 && type.bits & GN_WIDTHS_FLOAT; lane++)
         value.lanes[lane] += gn_float_encode(type.bits, 3);
      return gn_build_lanes(builder, type, &value);
   }
   gn_instr *index = gn_build_word(builder, 2 * term.number);
   gn_instr *loaded =
      gn_build_instr(builder, GN_OP_LOAD, (gn_type){GN_MAX(type.bits, 8), 2}, 0, &index, 1);
   if (type.bits > 1)
      return loaded;
   gn_instr *half = gn_build_const(builder, loaded->type, 128);
   return gn_build_swizzle(builder, gn_build(builder, GN_OP_ULT, loaded, half, NULL),
                           (uint8_t[]){0, 1}, 2);
}

/* Each operation holds its lanes backwards, and so reads only the leaves with a swizzle. */
static gn_instr *build_operation(gn_builder *builder, instance shape, gn_op op, gn_type type,
                                 gn_instr *const *operands)
{
   gn_instr *instr = gn_build_instr(builder, op, type, 0, operands, gn_ops[op].arity);
   unsigned swap = shape.swapped && gn_op_is(op, GN_COMMUTES);
   gn_foreach_operand(use, instr) {
      gn_use_set(use, operands[use->position ^ swap]);
      use->swizzle[0] = !use->value->name;
      use->swizzle[1] = !use->swizzle[0];
   }
   gn_instr_set_name(instr, "inner");
   return instr;
}

static gn_instr *build_tree(gn_builder *builder, instance shape)
{
   gn_instr *stack[GN_MAX_TERMS] = {0}, *variables[GN_MAX_TERM_VARIABLES] = {0};
   unsigned top = GN_MAX_TERMS;
   for (unsigned i = length_of(shape.rule->search); i-- > 0;) {
      gn_term term = shape.rule->search[i];
      gn_type type = {gn_term_bits(term, shape.width), 2};
      gn_instr *value;
      if (term.kind == GN_TERM_LITERAL) {
         value = gn_build_const(builder, type, gn_literal_value(term, type.bits));
      } else if (is_variable(term)) {
         if (!variables[term.number])
            variables[term.number] = build_variable(builder, term, type);
         value = variables[term.number];
      } else {
         value = build_operation(builder, shape, term.op, type, &stack[top]);
         value->exact = i == shape.exact_at;
         top += value->operand_count;
      }
      stack[--top] = value;
   }
   return stack[top];
}

static gn_shader *build_instance(gn_context *heap, instance shape)
{
   gn_shader *shader = shader_from(heap, GOTO_SHADER("b0:\nreturn\n"));
   gn_builder builder = gn_at_end(shader->main, shader->main->blocks[0]);
   gn_instr *root = build_tree(&builder, shape);
   gn_instr_set_name(root, "root");
   gn_instr *in_order = gn_build_swizzle(&builder, root, (uint8_t[]){1, 0}, 2);
   gn_build_store(&builder, 1, gn_build_word(&builder, 0),
                  root->type.bits > 1 ? in_order
                                      : gn_build_conversion(&builder, GN_OP_SEXT, 8, in_order));
   assert_valid(heap, shader);
   return shader;
}

/* The value that stands where the root did. */
static const gn_instr *root_of(const gn_shader *shader)
{
   const gn_instr *instr = shader->main->blocks[0]->last;
   while (instr->op != GN_OP_MOV)
      instr = instr->previous;
   return gn_operand(instr, 0);
}

static const gn_execution *run(gn_context *heap, const gn_shader *shader)
{
   uint32_t in[4 * GN_MAX_TERM_VARIABLES], out[4] = {0};
   for (uint32_t i = 0; i < GN_COUNT_OF(in); i++)
      in[i] = (i + 1) * 0x9e3779b9;
   gn_memory memory = {.buffers = {{in, GN_COUNT_OF(in)}, {out, GN_COUNT_OF(out)}}};
   const gn_execution *execution = gn_interpret(heap, shader, &memory, 1);
   assert_int_equal(execution->outcome, GN_FINISHED);
   return execution;
}

static void check_instance(gn_context *heap, instance shape)
{
   const gn_rewrite *rule = shape.rule;
   gn_shader *shader = build_instance(heap, shape);
   const gn_instr *root = root_of(shader);
   const gn_execution *before = run(heap, shader);
   gn_run_pass(rule->inexact ? &gn_pass_algebraic_inexact : &gn_pass_algebraic, shader, heap);
   assert_valid(heap, shader);

   bool has_exact = rule->search[shape.exact_at].kind == GN_TERM_OPERATION;
   const gn_instr *result = root_of(shader);
   if ((result == root) != (rule->inexact && has_exact))
      fail_msg("%s at %u bits is wrongly %s", rule->text, shape.width,
               result == root ? "left" : "applied");
   if (!rule->inexact)
      assert_same_run(before, run(heap, shader));
   if (result != root && !is_variable(rule->replacement[0])) {
      assert_int_equal(result->op, rule->replacement[0].op);
      assert_string_equal(result->name, "root");
      assert_int_equal(result->exact, has_exact && result->op != GN_OP_CONST);
   }
}

static void check_application(gn_context *heap, const gn_rewrite *rule, unsigned width)
{
   for (unsigned at = 0; at <= length_of(rule->search); at++) {
      if (rule->search[at].kind == GN_TERM_OPERATION || rule->search[at].kind == GN_TERM_END)
         check_instance(heap, (instance){rule, width, at, at % 2 == (width == 32)});
   }
}

static void for_each_use(gn_context *heap,
                         void (*check)(gn_context *, const gn_rewrite *, unsigned))
{
   for (uint32_t number = 0; number < gn_rewrite_count(); number++) {
      gn_heap_reset(heap);
      for (unsigned width = 1; width <= 64; width *= 2) {
         if (gn_rewrite_numbered(number)->widths & width)
            check(heap, gn_rewrite_numbered(number), width);
      }
   }
}

static void every_rule_is_true(void **state)
{
   for_each_use(*state, check_truth);
}

static void every_rule_is_applied_unless_exact_forbids_it(void **state)
{
   for_each_use(*state, check_application);
}

static void the_table_is_well_formed(void **state)
{
   (void)state;
   assert_true(gn_rewrite_count() >= 60);
   for (gn_op op = 0; op < GN_OP_COUNT; op++) {
      gn_foreach(rule, &gn_rewrites[op]) {
         bool has_arithmetic = false;
         for (unsigned i = 0; i < length_of(rule->search); i++)
            has_arithmetic |= is_arithmetic(rule->search[i]);
         assert_true(has_arithmetic || !rule->inexact);
         assert_int_equal(rule->search[0].op, op);
         assert_false(any_operation_is(rule->search, GN_REDUCES | GN_VARIADIC));
         assert_false(any_operation_is(rule->replacement, GN_REDUCES | GN_VARIADIC));
      }
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(the_table_is_well_formed),
      heap_test(every_rule_is_true),
      heap_test(every_rule_is_applied_unless_exact_forbids_it),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
