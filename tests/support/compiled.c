#include "tests/support/compiled.h"

#include "backend/machine/allocation.h"
#include "backend/machine/check.h"
#include "fuzz/oracles/simulation.h"

typedef struct {
   gn_context *heap;
   const gn_shader *shader;
   uint32_t register_limit;
   gn_program *program;
} compilation;

static void compile(gn_context *scratch, void *data)
{
   compilation *c = data;
   size_t nodes = gn_heap_live_nodes(scratch);
   gn_intent *intent;
   gn_compile_options options = {c->register_limit, &intent};

   c->program = gn_compile(c->heap, c->shader, &options, scratch);
   gn_code *code = gn_decode(scratch, c->program);
   gn_check_code(code);
   gn_check_allocation(code, intent, scratch);
   gn_free(code);
   gn_free(intent);
   assert_int_equal(gn_heap_live_nodes(scratch), nodes + 1);
}

gn_program *compile_checked(gn_context *heap, const gn_shader *shader, uint32_t register_limit)
{
   compilation c = {heap, shader, register_limit, NULL};

   must_succeed(heap, compile, &c);
   assert_in_range(c.program->work_registers, 0, GN_MAX(register_limit, GN_MOST_FILL_REGISTERS));
   return c.program;
}

typedef struct {
   gn_reference reference;
   const gn_program *program;
} comparison;

static void compare(gn_context *scratch, void *data)
{
   const comparison *c = data;
   gn_check_simulation(&c->reference, gn_decode(scratch, c->program), scratch);
}

uint32_t assert_same_stores(gn_context *heap, const gn_shader *shader, const gn_program *program,
                            const gn_memory *input, uint64_t fuel)
{
   comparison c = {gn_reference_run(heap, shader, input, 0, fuel), program};

   if (!gn_gives_verdict(&c.reference))
      return 0;
   must_succeed(heap, compare, &c);
   return c.reference.stores.count;
}
