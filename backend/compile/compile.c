/* The stages, in order. Each form of the code is freed once the next is made. */
#include "backend/compile.h"

#include "backend/compile/allocate.h"
#include "backend/compile/bundle.h"
#include "ir/clone.h"
#include "passes/pass.h"

static mir_code *selected_code(gn_context *work, const gn_shader *original)
{
   gn_context *preparation = gn_context_create(work);
   gn_shader *shader = gn_clone_shader(preparation, original, preparation);

   if (shader->main->register_count)
      gn_run_pass(&gn_pass_to_ssa, shader, preparation);
   gn_mir_simplify(shader->main, preparation);
   gn_run_pass(&gn_pass_dce, shader, preparation);
   gn_mir_reassociate(shader->main);

   mir_code *code = gn_give(work, gn_mir_select(preparation, shader->main));
   gn_free(preparation);
   return code;
}

static mir_code *lowered_code(gn_context *work, const gn_shader *shader, uint32_t register_limit,
                              uint32_t *spill_count)
{
   gn_context *stage = gn_context_create(work);
   const mir_code *selected = selected_code(stage, shader);
   const mir_allocation *allocation =
      gn_mir_allocate(stage, selected, gn_mir_liveness(stage, selected), register_limit);
   mir_code *code = gn_give(work, gn_mir_lower(stage, selected, allocation));

   *spill_count = allocation->spill_count;
   gn_free(stage);
   return code;
}

gn_program *gn_compile(void *owner, const gn_shader *shader, const gn_compile_options *options,
                       gn_context *scratch)
{
   uint32_t limit =
      options && options->register_limit ? options->register_limit : GN_MAX_REGISTER_LIMIT;

   if (limit > GN_MAX_REGISTER_LIMIT)
      gn_fail(scratch, GN_BAD_INPUT, "the register limit is %u, and must be from %d to %d", limit,
              GN_MIN_REGISTER_LIMIT, GN_MAX_REGISTER_LIMIT);

   gn_context *work = gn_context_create(scratch);
   uint32_t spill_count;
   mir_code *lowered = lowered_code(work, shader, limit, &spill_count);
   mir_layout *layout = gn_mir_lay_out(work, lowered, gn_mir_schedule(work, lowered));
   gn_program *program = gn_mir_encode(work, lowered, layout);

   program->spill_count = spill_count;
   program->tls_size = spill_count << MIR_WORD_SHIFT;
   for (unsigned axis = 0; axis < GN_COUNT_OF(program->local_size); axis++)
      program->local_size[axis] = 1;
   gn_give(owner, program);
   gn_free(work);
   return program;
}
