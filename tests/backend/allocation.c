/* The allocation checker, on right code into which the mistakes of an allocator are put. */
#include <string.h>

#include "backend/compile.h"
#include "backend/machine/allocation.h"
#include "tests/support/passes.h"

/* `%kept` is read early in the loop, and must outlast it. `%a` and `%b` change places. */
static const char loop[] = GOTO_SHADER("b0:\n%zero = const i32 0\n%one = const i32 1\n"
                                       "%kept = load i32 buffer0, %zero\n"
                                       "%start = load i32 buffer0, %one\n"
                                       "%wide = load i32x4 buffer0, %start\n"
                                       "%wider = load i32x4 buffer0, %kept\n"
                                       "%widest = imul i32x4 %wide, %wider\njump b1\n"
                                       "b1:\n%a = phi i32 b0: %start, b1: %b\n"
                                       "%b = phi i32 b0: %kept, b1: %a\n"
                                       "%i = phi i32 b0: %zero, b1: %next\n"
                                       "%sum = xor i32 %i, %kept\nstore buffer1, %sum, %a\n"
                                       "%next = load i32 buffer0, %sum\n"
                                       "%more = ult bool %next, %b\nbranch %more, b1, b2\n"
                                       "b2:\nstore buffer1, %a, %wide\nstore buffer1, %b, %wider\n"
                                       "store buffer1, %i, %widest\nreturn\n");

typedef struct {
   gn_code *code;
   gn_intent *intent;
} compiled;

static compiled compile(gn_context *heap, uint32_t register_limit)
{
   compiled c;
   gn_compile_options options = {register_limit, &c.intent};
   c.code = gn_decode(heap, gn_compile(heap, shader_from(heap, loop), &options, heap));
   return c;
}

static void check(gn_context *scratch, void *data)
{
   const compiled *c = data;
   assert_true(gn_check_allocation(c->code, c->intent, scratch));
}

static const char *broken_rule(gn_context *heap, compiled c)
{
   gn_error error;
   return gn_try(heap, check, &c, &error) ? "" : error.rule;
}

static void move_register(uint8_t *reg, unsigned from, unsigned to)
{
   *reg = *reg == from ? to : *reg;
}

static void move_place(gn_holding *list, unsigned count, unsigned from, unsigned to)
{
   for (unsigned i = 0; i < count; i++) {
      if (list[i].place / GN_LANES == from)
         list[i].place = to * GN_LANES + list[i].place % GN_LANES;
   }
}

/* In the code and in the record alike, as an allocator would. */
static void merge_registers(compiled c, unsigned from, unsigned to)
{
   for (gn_bundle *at = c.code->bundles; at < c.code->bundles + c.code->bundle_count; at++) {
      for (gn_alu *alu = (gn_alu *)at->alus; alu && alu < at->alus + at->alu_count; alu++) {
         move_register(&alu->dest, from, to);
         move_register(&alu->sources[0].reg, from, to);
         move_register(&alu->sources[1].reg, from, to);
      }
      for (unsigned i = 0; i < at->access_count; i++) {
         if (gn_ldst_ops[at->accesses[i].op].kind != GN_ACCESS_STORE)
            move_register((uint8_t *)&at->accesses[i].reg, from, to);
      }
   }
   gn_foreach(step, &c.intent->steps) {
      move_place(step->reads, step->read_count, from, to);
      move_place(step->writes, step->write_count, from, to);
   }
}

static void two_values_in_one_register_are_found(void **state)
{
   uint32_t count = compile(*state, 0).code->program->work_registers;
   compiled renamed = compile(*state, 0), merged = compile(*state, 0);

   merge_registers(renamed, count - 1, count);
   assert_string_equal(broken_rule(*state, renamed), "");
   merge_registers(merged, count - 1, count - 2);
   assert_string_equal(broken_rule(*state, merged), "allocation/overwritten");
}

static bool is_spill_code(const gn_access *access)
{
   return access->base.argument == GN_ARGUMENT_STORAGE;
}

static gn_access *access_of(compiled c, const gn_intent_step *step)
{
   const gn_bundle *bundle = &c.code->bundles[step->bundle];
   return bundle->access_count ? (gn_access *)&bundle->accesses[step->slot] : NULL;
}

static void a_fill_from_the_wrong_slot_is_found(void **state)
{
   compiled c = compile(*state, 1);
   unsigned fills = 0;

   assert_string_equal(broken_rule(*state, c), "");
   ((gn_program *)c.code->program)->tls_size *= 2;
   uint32_t distance = c.code->program->tls_size / 2;
   gn_foreach(step, &c.intent->steps) {
      gn_access *access = access_of(c, step);
      if (!access || !is_spill_code(access) || step->reads[0].place < GN_FIRST_SLOT_PLACE)
         continue;
      gn_intent_step right = *step;
      access->offset += (int32_t)distance;
      assert_string_equal(broken_rule(*state, c), "intent/reads");
      for (unsigned i = 0; i < step->read_count; i++)
         step->reads[i].place += distance / sizeof(uint32_t);
      assert_memory_equal(broken_rule(*state, c), "allocation/", strlen("allocation/"));
      access->offset -= (int32_t)distance;
      *step = right;
      fills++;
   }
   assert_true(fills > 0);
}

/* Only the second time round the loop would show it. */
static void each_phi_needs_its_value_on_each_edge(void **state)
{
   compiled c = compile(*state, 0);

   assert_true(c.intent->renamings.count >= 6);
   gn_foreach(renaming, &c.intent->renamings) {
      uint32_t right = renaming->from;
      renaming->from = renaming->to;
      assert_memory_equal(broken_rule(*state, c), "allocation/", strlen("allocation/"));
      renaming->from = right;
   }
}

static void a_value_must_come_from_its_latest_definition(void **state)
{
   compiled c = compile(*state, 0);
   gn_intent_step *first = c.intent->steps.items;

   while (first->moves || first->write_count != 1)
      first++;
   uint32_t name = first->writes[0].name;
   first->writes[0].name = c.intent->name_count;
   assert_string_equal(broken_rule(*state, c), "allocation/overwritten");
   first->writes[0].name = name;

   gn_intent_step *later = first + 1;
   while (later->moves || later->write_count != 4)
      later++;
   later->writes[3].name = name;
   assert_memory_equal(broken_rule(*state, c), "allocation/", strlen("allocation/"));
}

static void a_record_that_is_not_of_the_code_is_found(void **state)
{
   compiled c = compile(*state, 0);
   gn_bundle *bundle = c.code->bundles;
   while (bundle->alu_count == 0 || bundle->alus[0].op != GN_ALU_IMOV)
      bundle++;
   gn_alu *move = (gn_alu *)bundle->alus, right = *move;

   move->dest ^= 1;
   assert_string_equal(broken_rule(*state, c), "intent/writes");
   *move = right;
   move->sources[1].reg = GN_REG_UNIFORM_0 - 5;
   assert_string_equal(broken_rule(*state, c), "intent/reads");
   *move = right;
   move->op = GN_ALU_FMOV, move->outmod = GN_OUTMOD_UNIT;
   assert_string_equal(broken_rule(*state, c), "intent/move");
   *move = right;
   move->unit ^= 1;
   assert_string_equal(broken_rule(*state, c), "intent/steps");
   *move = right;

   while (bundle->branch.condition == GN_BRANCH_NEVER)
      bundle++;
   bundle->branch.target = 0;
   assert_string_equal(broken_rule(*state, c), "intent/flow");
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(two_values_in_one_register_are_found),
      heap_test(a_fill_from_the_wrong_slot_is_found),
      heap_test(each_phi_needs_its_value_on_each_edge),
      heap_test(a_value_must_come_from_its_latest_definition),
      heap_test(a_record_that_is_not_of_the_code_is_found),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
