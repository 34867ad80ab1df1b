/* The stages, in order. */
#include "backend/compile.h"

#include "backend/compile/allocate.h"
#include "backend/compile/bundle.h"
#include "ir/clone.h"
#include "passes/pass.h"

static mir_code *select_code(gn_context *work, const gn_shader *original)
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

gn_program *gn_compile(void *owner, const gn_shader *shader, const gn_compile_options *options,
                       gn_context *scratch)
{
   uint32_t limit =
      options && options->register_limit ? options->register_limit : GN_MAX_REGISTER_LIMIT;

   if (limit > GN_MAX_REGISTER_LIMIT)
      gn_fail(scratch, GN_BAD_INPUT, "the register limit is %u, and must be from %d to %d", limit,
              GN_MIN_REGISTER_LIMIT, GN_MAX_REGISTER_LIMIT);

   gn_context *work = gn_context_create(scratch);
   mir_code *selected = select_code(work, shader);
   mir_allocation *allocation =
      gn_mir_allocate(work, selected, gn_mir_liveness(work, selected), limit);
   mir_code *lowered = gn_mir_lower(work, selected, allocation);
   mir_layout *layout = gn_mir_lay_out(work, lowered, gn_mir_schedule(work, lowered));
   gn_program *program = gn_mir_encode(work, lowered, layout);

   program->spill_count = allocation->spill_count;
   program->tls_size = allocation->spill_count << MIR_WORD_SHIFT;
   for (unsigned axis = 0; axis < GN_COUNT_OF(program->local_size); axis++)
      program->local_size[axis] = 1;
   gn_give(owner, program);
   gn_free(work);
   return program;
}
