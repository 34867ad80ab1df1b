/* The stages, in order. Each form of the code is freed once the next is made. */
#include "backend/compile.h"

#include <string.h>

#include "backend/compile/allocate.h"
#include "backend/compile/bundle.h"
#include "backend/compile/prepare.h"
#include "ir/clone.h"
#include "ir/rewire.h"
#include "passes/pass.h"

typedef struct {
   gn_context *work;
   const gn_shader *shader;
   uint32_t register_limit;
   const mir_storage *storage;
   uint32_t spill_count, slot_count;
} compilation;

static void drop_unreachable_blocks(gn_function *function, gn_context *scratch)
{
   if (gn_dominance_of(function)->reachable_count < function->graph->block_count) {
      gn_rewiring draft = gn_rewire_begin(function, scratch);
      gn_rewire_finish(&draft, NULL);
   }
}

/* The widths of all values, as a set. */
static unsigned widths_in(const gn_function *function)
{
   unsigned widths = 0;

   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block)
         widths |= instr->type.bits;
   }
   return widths;
}

static mir_code *selected_code(compilation *c, gn_context *stage)
{
   gn_context *scratch = gn_context_create(stage);
   gn_shader *shader = gn_clone_shader(scratch, c->shader, scratch);

   if (shader->function_count > 1)
      gn_run_pass(&gn_pass_inline, shader, scratch);
   drop_unreachable_blocks(shader->main, scratch);
   if (shader->main->locals.count)
      gn_run_pass(&gn_pass_vars_to_ssa, shader, scratch);
   if (shader->main->register_count)
      gn_run_pass(&gn_pass_to_ssa, shader, scratch);
   c->storage = gn_give(c->work, gn_mir_expand_storage(shader->main, scratch));
   gn_expand_operations(shader->main, gn_mir_is_native);

   unsigned widths = widths_in(shader->main);
   if (widths & 64)
      gn_mir_expand_wide(shader->main, scratch);
   gn_mir_simplify(shader->main, true, scratch);
   /* The algebraic rules would bring narrow operations back. */
   if (widths & (8 | 16) && gn_mir_expand_narrow(shader->main))
      gn_mir_simplify(shader->main, false, scratch);
   gn_run_pass(&gn_pass_dce, shader, scratch);
   gn_mir_reassociate(shader->main);

   mir_code *code = gn_give(stage, gn_mir_select(scratch, shader->main));
   code->private_words = c->storage->private_words;
   gn_free(scratch);
   return code;
}

static mir_code *lowered_code(compilation *c)
{
   gn_context *stage = gn_context_create(c->work);
   const mir_code *selected = selected_code(c, stage);
   const mir_allocation *allocation =
      gn_mir_allocate(stage, selected, gn_mir_liveness(stage, selected), c->register_limit);
   mir_code *code = gn_give(c->work, gn_mir_lower(stage, selected, allocation));

   c->spill_count = allocation->spill_count;
   c->slot_count = allocation->slot_count;
   gn_free(stage);
   return code;
}

static void describe_launch(const compilation *c, gn_program *program)
{
   const gn_info *info = c->shader->info;

   program->tls_size = (c->storage->private_words + c->slot_count) << MIR_WORD_SHIFT;
   program->shared_size = c->storage->shared_words << MIR_WORD_SHIFT;
   memcpy(program->local_size, info->threads, sizeof(info->threads));
   memcpy(program->groups, info->groups, sizeof(info->groups));
   program->buffer_count = info->buffer_count;
   program->uniform_words = info->uniform_words;
   program->setup_rounds = c->storage->setup_rounds;
   program->spill_count = c->spill_count;
}

/* A core must hold all its threads at once, and they share its registers. */
static uint32_t registers_for_workgroup(const gn_info *info)
{
   uint32_t registers = GN_WORK_REGISTERS_AT_MAX_THREADS;

   for (uint32_t threads = gn_group_size(info); 2 * threads <= GN_MAX_CORE_THREADS; threads *= 2)
      registers *= 2;
   return registers;
}

gn_program *gn_compile(void *owner, const gn_shader *shader, const gn_compile_options *options,
                       gn_context *scratch)
{
   uint32_t limit =
      options && options->register_limit ? options->register_limit : GN_MAX_REGISTER_LIMIT;

   if (limit > GN_MAX_REGISTER_LIMIT)
      gn_fail(scratch, GN_BAD_INPUT, "the register limit is %u, and must be from %d to %d", limit,
              GN_MIN_REGISTER_LIMIT, GN_MAX_REGISTER_LIMIT);
   if (gn_group_size(shader->info) > GN_MAX_CORE_THREADS)
      gn_fail(scratch, GN_OVER_LIMIT, "its workgroup has %u threads, and Midgard runs at most %d",
              gn_group_size(shader->info), GN_MAX_CORE_THREADS);
   limit = GN_MIN(limit, registers_for_workgroup(shader->info));

   compilation c = {.work = gn_context_create(scratch), .shader = shader, .register_limit = limit};
   mir_code *code = lowered_code(&c);
   const mir_schedule *schedule = gn_mir_schedule(c.work, code);
   const mir_layout *layout = gn_mir_lay_out(c.work, code, schedule);
   gn_program *program = gn_mir_encode(c.work, code, layout, &c.storage->constants);

   describe_launch(&c, program);
   if (options && options->intent)
      *options->intent = gn_mir_intent(program, code, schedule, layout);
   gn_give(owner, program);
   gn_free(c.work);
   return program;
}
