/* Times every pass, analysis and oracle on a program of about the given size. Each run prints a
 * line for each, split by tabs: its name, and nanoseconds an instruction or "capped". */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "backend/machine/allocation.h"
#include "backend/machine/check.h"
#include "bench/workload.h"
#include "fuzz/inputs.h"
#include "fuzz/oracles/balance.h"
#include "fuzz/oracles/dominance.h"
#include "fuzz/oracles/edge_proof.h"
#include "fuzz/oracles/independence.h"
#include "fuzz/oracles/inexact.h"
#include "fuzz/oracles/liveness.h"
#include "fuzz/oracles/loops.h"
#include "fuzz/oracles/oracle.h"
#include "fuzz/oracles/ownership.h"
#include "fuzz/oracles/scratch.h"
#include "fuzz/oracles/simulation.h"
#include "ir/analysis/liveness.h"
#include "ir/analysis/loops.h"
#include "ir/clone.h"
#include "ir/formats/binary.h"
#include "ir/validate.h"

/* These need `size`, the number of instructions. A capped check returns false. */
#define TIME_UNLESS_CAPPED(name, check)                              \
   do {                                                              \
      double start = nanoseconds();                                  \
      if (check)                                                     \
         printf("%s\t%.2f\n", name, (nanoseconds() - start) / size); \
      else                                                           \
         printf("%s\tcapped\n", name);                               \
   } while (0)
#define TIME(name, ...) TIME_UNLESS_CAPPED(name, ((__VA_ARGS__), true))

/* ---- Passes and analyses ---- */

static void break_dominance(gn_function *function)
{
   gn_foreach_block(block, function) {
      gn_foreach_phi(phi, block) {
         if (phi->name && strncmp(phi->name, "merged", strlen("merged")) == 0)
            gn_instr_replace(phi, gn_operand(phi, 1));
      }
   }
}

typedef struct {
   const gn_pass *pass;
   const gn_shader *original;
} trial;

static void time_pass(gn_context *scratch, void *data)
{
   const gn_pass *pass = ((trial *)data)->pass;
   const gn_shader *original = ((trial *)data)->original;
   gn_shader *shader = gn_clone_shader(scratch, original, scratch);
   uint32_t read = count_instructions(shader), first_new = shader->main->index_count;
   if (pass == &gn_pass_repair_ssa)
      break_dominance(shader->main);
   if (pass == &gn_pass_sweep)
      gn_run_pass(&gn_pass_dce, shader, scratch);

   double start = nanoseconds();
   bool changed = gn_run_pass(pass, shader, scratch);
   double elapsed = nanoseconds() - start;
   if (!changed && pass != &gn_pass_sweep)
      errx(1, "the workload has nothing for %s to do", pass->name);

   uint32_t written = 0;
   gn_foreach_block(block, shader->main) {
      gn_foreach_instr(instr, block)
         written += instr->index >= first_new;
   }
   printf("%s%s\t%.2f\n", pass->name, original->main->outline ? ", structured" : "",
          elapsed / (read + written));
}

/* In one heap, each copy would be scattered over the slots that the earlier passes freed. */
static void time_passes(const gn_shader *original)
{
   for (uint32_t i = 0; i < gn_pass_count; i++) {
      if (gn_passes[i])
         run_in_heap(GN_HEAP_FAST, time_pass, &(trial){gn_passes[i], original});
   }
}

static void time_compiler(gn_context *scratch, void *data)
{
   gn_shader *shader = workload_create(scratch, *(uint32_t *)data, scratch);
   uint32_t size = count_instructions(shader);
   time_passes(shader);
   gn_bytes bytes = {0};
   TIME("clone", gn_clone_shader(scratch, shader, scratch));
   TIME("encode", gn_shader_encode(scratch, &bytes, shader));
   TIME("decode", gn_shader_decode(scratch, bytes.items, bytes.count));
   TIME("analysis dominance", gn_dominance_of(shader->main));
   TIME("analysis loops", gn_loops_of(shader->main));
   TIME("analysis liveness", gn_liveness_of(shader->main));
   gn_run_pass(&gn_pass_structurize, shader, scratch);
   time_passes(shader);
}

/* ---- Oracles ---- */

static void time_ownership(const gn_subject *subject, uint32_t size, gn_context *scratch)
{
   const gn_shader *shader = subject->shader;
   gn_inventory *inventory;
   gn_budget budget;
   TIME("oracle inventory", inventory = gn_take_inventory(scratch, shader));
   TIME("oracle balance",
        gn_check_balance(subject->home, inventory->count, gn_count_nodes(shader)));
   TIME("oracle scratch", gn_check_scratch(shader, inventory));
   TIME("oracle ownership audits", gn_audit_owner_kinds(inventory),
        gn_audit_links(shader, inventory, inventory));
   TIME("oracle budget", budget = gn_open_budget(shader, inventory->bytes, scratch),
        gn_close_budget(&budget, scratch));
}

static void time_form(gn_shader *shader, uint32_t size, gn_context *scratch)
{
   gn_liveness_of(shader->main);
   gn_loops_of(shader->main);
   TIME("oracle validator", gn_validate(shader, scratch, NULL));
   TIME_UNLESS_CAPPED("oracle dominance", gn_check_dominance(shader->main, scratch));
   TIME_UNLESS_CAPPED("oracle loops", gn_check_loops(shader->main, scratch));
   TIME_UNLESS_CAPPED("oracle liveness", gn_check_liveness(shader->main, scratch));
}

/* Both parts of an oracle of the table, around a pass that it has something to say about. */
static void time_around(const char *name, const gn_oracle *oracle, const gn_pass *pass,
                        const gn_shader *shader, gn_context *outer)
{
   gn_context *scratch = gn_context_create(outer);
   gn_subject subject = gn_subject_create(scratch, shader);
   gn_turn turn = {
      .step = gn_pass_step(pass),
      .pass = pass,
      .failure = &(gn_step){GN_STEP_FAIL_ONCE, 0},
      .thorough = true,
      .groups = GN_ALL_ORACLES,
      .subject = &subject,
      .scratch = scratch,
   };
   double elapsed = -nanoseconds();
   void *prepared = oracle->prepare ? oracle->prepare(&turn) : NULL;
   elapsed += nanoseconds();

   turn.product = gn_take_step(&subject, turn.step, scratch);
   turn.after = gn_portray(subject.shader, scratch);
   turn.inventory = gn_take_inventory(scratch, subject.shader);
   elapsed -= nanoseconds();
   oracle->check(&turn, prepared);
   printf("%s\t%.2f\n", name, (elapsed + nanoseconds()) / count_instructions(shader));
   gn_free(scratch);
}

static void time_comparisons(const gn_shader *shader, uint32_t size, gn_context *scratch)
{
   gn_shader *copy = gn_clone_shader(scratch, shader, scratch);
   TIME("oracle independence", gn_check_independence(shader, copy, scratch));
   TIME("oracle transparency", gn_portray(shader, scratch));
   time_around("oracle census", &gn_oracle_census, &gn_pass_sweep, shader, scratch);
   time_around("oracle determinism", &gn_oracle_determinism, &gn_pass_sweep, shader, scratch);
   time_around("oracle allocation failure", &gn_oracle_starvation, &gn_pass_sweep, shader, scratch);
   time_around("oracle usage", &gn_oracle_usage, &gn_pass_gather_info, shader, scratch);

   /* With nothing exact there is nothing to check. */
   gn_foreach_block(block, copy->main) {
      gn_foreach_instr(instr, block)
         instr->exact |= instr->op == GN_OP_IADD;
   }
   time_around("oracle exactness", &gn_oracle_exact_untouched, &gn_pass_algebraic_inexact, copy,
               scratch);
}

static void time_meaning(gn_subject *subject, uint32_t size, gn_context *scratch)
{
   gn_shader *shader = subject->shader;
   gn_case *inputs = gn_case_create(scratch);
   gn_memory *input = gn_case_add_input(inputs);
   gn_case_add_buffer(inputs, 0, 1)[0] = 1;
   gn_case_add_buffer(inputs, 1, 3);
   gn_reference reference = gn_reference_run(scratch, shader, input, 0, size);
   if (reference.outcome != GN_FINISHED)
      errx(1, "the workload does not finish");
   TIME("oracle execution", gn_check_execution(&reference, shader, scratch));
   TIME(
      "oracle inexact",
      gn_check_inexact(&reference, gn_mark_untouchable(scratch, shader, scratch), shader, scratch));

   gn_product product = gn_take_step(subject, (gn_step){GN_STEP_MIDGARD, 0}, scratch);
   gn_code *code;
   TIME("oracle bundles", code = gn_decode(scratch, product.program), gn_check_code(code));
   TIME_UNLESS_CAPPED("oracle allocation", gn_check_allocation(code, product.intent, scratch));
   TIME("oracle simulation", gn_check_simulation(&reference, code, scratch));
}

static void time_oracles(gn_context *scratch, void *data)
{
   gn_subject subject =
      gn_subject_create(scratch, workload_create(scratch, *(uint32_t *)data, scratch));
   uint32_t size = count_instructions(subject.shader);
   gn_run_pass(&gn_pass_sweep, subject.shader, scratch);
   time_ownership(&subject, size, scratch);
   time_form(subject.shader, size, scratch);
   time_comparisons(subject.shader, size, scratch);
   time_meaning(&subject, size, scratch);

   gn_edge_proof *proof = gn_edge_proof_begin(scratch, subject.shader->main);
   gn_run_pass(&gn_pass_structurize, subject.shader, scratch);
   TIME("oracle edge proof", gn_edge_proof_finish(proof));
}

int main(int argc, char **argv)
{
   long size = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
   if (size < WORKLOAD_PIECE_INSTRUCTIONS)
      errx(2, "usage: costs INSTRUCTIONS RUNS");
   uint32_t pieces = size / WORKLOAD_PIECE_INSTRUCTIONS;
   for (long runs = strtol(argv[2], NULL, 10); runs > 0; runs--) {
      run_in_heap(GN_HEAP_FAST, time_compiler, &pieces);
      run_in_heap(GN_HEAP_CHECKED, time_oracles, &pieces);
   }
   return 0;
}
