#include "tests/support/passes.h"

#include <string.h>

bool run_reshaping(gn_context *heap, const gn_pass *pass, gn_shader *shader)
{
   gn_context *scratch = gn_context_create(heap);
   const char *before = text_of(scratch, shader);
   bool progress = gn_run_pass(pass, shader, scratch);
   assert_valid(scratch, shader);
   assert_int_equal(progress, strcmp(before, text_of(scratch, shader)) != 0);
   gn_free(scratch);
   return progress;
}

bool run_checked(gn_context *heap, const gn_pass *pass, gn_shader *shader)
{
   const gn_graph *graph = shader->main->graph;
   bool progress = run_reshaping(heap, pass, shader);
   assert_ptr_equal(shader->main->graph, graph);
   return progress;
}

void assert_transforms(gn_context *heap, const gn_pass *pass, const char *before, const char *after)
{
   gn_shader *shader = shader_from(heap, before);
   run_reshaping(heap, pass, shader);
   assert_prints_as(heap, shader, after);
}

void assert_leaves_alone(gn_context *heap, const gn_pass *pass, const char *text)
{
   assert_transforms(heap, pass, text, text);
}

void assert_same_run(const gn_execution *before, const gn_execution *after)
{
   if (before->outcome == GN_FINISHED || before->outcome == GN_OUT_OF_FUEL) {
      assert_int_equal(after->outcome, before->outcome);
      assert_int_equal(after->stores.count, before->stores.count);
   }
   assert_true(after->stores.count >= before->stores.count);
   assert_memory_equal(after->stores.items, before->stores.items,
                       before->stores.count * sizeof(gn_store));
}

uint32_t count_op(const gn_shader *shader, gn_op op)
{
   uint32_t count = 0;
   gn_foreach_block(block, shader->main) {
      gn_foreach_instr(instr, block)
         count += instr->op == op;
   }
   return count;
}
