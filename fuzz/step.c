#include "fuzz/step.h"

#include <string.h>

#include "fuzz/oracles/edge_proof.h"
#include "fuzz/stray_edges.h"
#include "fuzz/targets/allocator.h"
#include "ir/clone.h"
#include "ir/formats/binary.h"
#include "ir/validate.h"

static char *copy_name(gn_info *owner, const char *name)
{
   return name ? gn_copy_string(owner, GN_KIND_NAME, name, strlen(name)) : NULL;
}

gn_subject gn_subject_create(void *owner, const gn_shader *shader)
{
   gn_context *home = gn_context_create(owner), *scratch = gn_context_create(owner);
   gn_info *info = gn_copy(owner, GN_KIND_INFO, shader->info, sizeof(gn_info));
   gn_shader *copy = gn_clone_shader(home, shader, scratch);

   info->name = copy_name(info, info->name);
   info->label = copy_name(info, info->label);
   gn_free(scratch);
   return (gn_subject){.home = home, .shader = copy, .front_end_info = info};
}

static bool run_proven_pass(gn_subject *subject, const gn_pass *pass, gn_context *scratch)
{
   gn_shader *shader = subject->shader;
   uint32_t count = shader->function_count;
   gn_edge_proof **proofs = gn_array_unset(scratch, gn_edge_proof *, count);

   for (uint32_t i = 0; i < count; i++)
      proofs[i] = gn_edge_proof_begin(scratch, shader->functions[i]);
   bool changed = gn_run_pass(pass, shader, subject->home);
   gn_validate(shader, scratch, NULL);
   for (uint32_t i = 0; i < count; i++)
      gn_edge_proof_finish(proofs[i]);
   return changed;
}

static void lend_info(gn_subject *subject)
{
   subject->lends_info = true;
   subject->front_end_info->usage = subject->shader->info->usage;
   gn_shader_borrow_info(subject->shader, subject->front_end_info);
}

static bool run_pass(gn_subject *subject, const gn_pass *pass, gn_context *scratch)
{
   /* A copy has a record of its own, in which the front end would not see what a pass writes. */
   if (subject->lends_info && !subject->shader->borrows_info)
      lend_info(subject);
   if (subject->proves_edges &&
       (pass == &gn_pass_structurize || pass == &gn_pass_structurize_dispatch))
      return run_proven_pass(subject, pass, scratch);
   return gn_run_pass(pass, subject->shader, subject->home);
}

static gn_product compile(const gn_subject *subject, uint32_t register_limit, gn_context *scratch)
{
   gn_intent *intent = NULL;
   gn_compile_options options = {.register_limit = register_limit, .intent = &intent};
   gn_program *program = gn_compile(scratch, subject->shader, &options, subject->home);

   return (gn_product){{program, gn_size_of(program)}, .program = program, .intent = intent};
}

static gn_product copy(gn_subject *subject, uint32_t way, gn_context *scratch)
{
   gn_product product = {.source = subject->shader};

   if (way == GN_STEP_TEXT) {
      product.output = gn_shader_as_text(scratch, product.source);
      subject->shader = gn_shader_from_text(subject->home, product.output, scratch);
   } else if (way == GN_STEP_BINARY) {
      product.output = gn_shader_as_bytes(scratch, product.source);
      subject->shader = gn_shader_decode(subject->home, product.output.bytes, product.output.size);
   } else {
      subject->shader = gn_clone_shader(subject->home, product.source, scratch);
   }
   return product;
}

gn_product gn_take_step(gn_subject *subject, gn_step step, gn_context *scratch)
{
   bool strays = gn_step_pass(step.number) == &gn_pass_repair_ssa && step.option;

   if (strays) {
      gn_foreach_function(function, subject->shader)
         gn_add_stray_edges(function, step.option, scratch);
   }
   switch (step.number) {
   case GN_STEP_MIDGARD: return compile(subject, step.option, scratch);
   case GN_STEP_CLONE:
   case GN_STEP_TEXT:
   case GN_STEP_BINARY: return copy(subject, step.number, scratch);
   case GN_STEP_BORROW_INFO: lend_info(subject); return (gn_product){0};
   case GN_STEP_ALLOCATOR: gn_exercise_allocator(step.option, scratch); return (gn_product){0};
   default: break;
   }
   bool changed = run_pass(subject, gn_step_pass(step.number), scratch);
   return (gn_product){.claims_no_change = !changed && !strays};
}
