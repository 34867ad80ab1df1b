#include "tests/support/compiled.h"

#include "backend/machine/check.h"
#include "backend/machine/simulate.h"

typedef struct {
   gn_context *heap;
   const gn_shader *shader;
   gn_compile_options options;
   gn_program *program;
} compilation;

static void compile(gn_context *scratch, void *data)
{
   compilation *c = data;
   size_t nodes = gn_heap_live_nodes(scratch);

   c->program = gn_compile(c->heap, c->shader, &c->options, scratch);
   assert_int_equal(gn_heap_live_nodes(scratch), nodes + 1);
   gn_check_code(gn_decode(scratch, c->program));
}

gn_program *compile_checked(gn_context *heap, const gn_shader *shader, uint32_t register_limit)
{
   compilation c = {heap, shader, {register_limit}, NULL};

   must_succeed(heap, compile, &c);
   assert_in_range(c.program->work_registers, 0, register_limit);
   return c.program;
}

typedef struct {
   const gn_shader *shader;
   const gn_program *program;
   const gn_memory *input;
   uint64_t fuel;
   uint32_t compared;
} comparison;

/* Both halves differ between buffers, and a long buffer carries from one into the other. */
static uint64_t address_of(uint32_t buffer, uint32_t index)
{
   return ((uint64_t)(buffer + 1) << 40) - 16 * (buffer + 1) + sizeof(uint32_t) * index;
}

static gn_simulation *simulate(gn_context *scratch, const comparison *c, uint64_t fuel)
{
   gn_region regions[GN_MAX_BUFFERS];
   gn_launch launch = {.memory = {regions}, .groups = {1, 1, 1}, .fuel = fuel, .log_stores = true};

   for (uint32_t i = 0; i < c->shader->info->buffer_count; i++) {
      const gn_buffer *buffer = &c->input->buffers[i];
      size_t size = buffer->count * sizeof(uint32_t);
      launch.uniforms[i / 2].halves[i % 2] = address_of(i, 0);
      if (size)
         regions[launch.memory.count++] =
            (gn_region){address_of(i, 0), size, gn_copy(scratch, GN_KIND_DATA, buffer->words, size)};
   }
   return gn_simulate(scratch, gn_decode(scratch, c->program), &launch);
}

static void compare(gn_context *scratch, void *data)
{
   comparison *c = data;
   const gn_execution *expected = gn_interpret(scratch, c->shader, c->input, c->fuel);
   bool finished = expected->outcome == GN_FINISHED;

   if (!finished && expected->outcome != GN_OUT_OF_FUEL)
      return;
   /* An endless run is kept well short of the interpreter's, beyond which a load might fault. */
   uint64_t fuel = finished ? (expected->fuel_used + 1) * (c->program->bundle_count + 1) : c->fuel / 16;
   const gn_simulation *actual = simulate(scratch, c, fuel);
   if (finished) {
      assert_true(actual->finished);
      assert_int_equal(actual->stores.count, expected->stores.count);
   }
   c->compared = GN_MIN(actual->stores.count, expected->stores.count);
   for (uint32_t i = 0; i < c->compared; i++) {
      const gn_store *store = &expected->stores.items[i];
      assert_int_equal(actual->stores.items[i].address, address_of(store->buffer, store->index));
      assert_int_equal(actual->stores.items[i].value, store->value);
   }
}

uint32_t assert_same_stores(gn_context *heap, const gn_shader *shader, const gn_program *program,
                            const gn_memory *input, uint64_t fuel)
{
   comparison c = {shader, program, input, fuel, 0};

   must_succeed(heap, compare, &c);
   return c.compared;
}
