/* Any bytes as Midgard code, for the decoder, the re-encoder, the disassembler, the checker and
 * the simulator. It counts the checker's acceptance and a run without a fault.
 *
 * The first quadword says how to launch the rest.
 */
#include <string.h>

#include "backend/machine/check.h"
#include "backend/machine/disassemble.h"
#include "backend/machine/reencode.h"
#include "backend/machine/simulate.h"
#include "fuzz/round_trip.h"
#include "fuzz/targets/target.h"

enum {
   MAX_CODE_BYTES = 1 << 14,
   MEMORY_BYTES = 1 << 10,
   FUEL = 1 << 9,
};

typedef struct {
   uint8_t first_tag, work_registers, uniform_registers;
   uint8_t threads, groups; /* less one */
   uint8_t tls_quadwords, shared_quadwords;
   uint8_t null_uniforms;     /* these first ones are 0, where memory is */
   uint32_t uniform_words[2]; /* all the others have these twice */
} heading;

_Static_assert(sizeof(heading) == GN_QUADWORD, "the code is aligned in the input");

typedef struct {
   heading setup;
   const gn_code *code;
   gn_span bytes; /* what memory begins with */
   uint64_t fuel_used;
} trial;

static gn_program *program_of(void *owner, const heading *setup, gn_span code)
{
   gn_program *program = gn_alloc(owner, GN_KIND_PROGRAM, sizeof(gn_program) + code.size);

   *program = (gn_program){
      .first_tag = setup->first_tag % 16,
      .work_registers = setup->work_registers % GN_REG_COUNT,
      .uniform_registers = setup->uniform_registers % GN_REG_COUNT,
      .tls_size = setup->tls_quadwords * GN_QUADWORD,
      .shared_size = setup->shared_quadwords * GN_QUADWORD,
      .local_size = {1 + setup->threads % 4, 1 + setup->threads / 4 % 2, 1},
      .groups = {1, 1 + setup->groups % 2, 1},
      .size = (uint32_t)code.size,
   };
   memcpy(program->code, code.bytes, code.size);
   return program;
}

static void disassemble(FILE *out, const void *code, gn_context *scratch)
{
   (void)scratch;
   gn_disassemble(out, code, "");
}

static void check(gn_context *scratch, void *data)
{
   (void)scratch;
   gn_check_code(((const trial *)data)->code);
}

static void simulate(gn_context *scratch, void *data)
{
   trial *t = data;
   gn_region memory = {0, MEMORY_BYTES, gn_array(scratch, uint8_t, MEMORY_BYTES)};
   gn_launch launch = {
      .memory = {&memory, 1}, .uniform_buffers = {&memory, 1}, .fuel = FUEL, .log_stores = true};

   memcpy(memory.bytes, t->bytes.bytes, GN_MIN(t->bytes.size, MEMORY_BYTES));
   memcpy(launch.groups, t->code->program->groups, sizeof(launch.groups));
   for (unsigned i = t->setup.null_uniforms % GN_MAX_UNIFORM_REGISTERS * GN_LANES;
        i < GN_MAX_UNIFORM_REGISTERS * GN_LANES; i++)
      launch.uniforms[i / GN_LANES].words[i % GN_LANES] = t->setup.uniform_words[i % 2];
   t->fuel_used = gn_simulate(scratch, t->code, &launch)->fuel_used;
}

/* Whether the task succeeds. It may only fail by naming a rule. */
static bool obeys_rules(gn_context *scratch, gn_task *task, trial *t, gn_error *error)
{
   bool obeys = gn_try(scratch, task, t, error);

   if (!obeys && error->failure != GN_BROKEN_RULE)
      gn_raise(scratch, error);
   return obeys;
}

static bool depends_on_data(const char *rule)
{
   return strncmp(rule, "simulate/", strlen("simulate/")) == 0 &&
          strcmp(rule, "simulate/fetch") != 0;
}

static void take_bytes(gn_context *scratch, void *data)
{
   gn_raw_input *input = data;
   gn_error error;

   if (input->size < sizeof(heading))
      return;
   trial t = {.bytes = {input->bytes + sizeof(heading),
                        GN_MIN(input->size - sizeof(heading), MAX_CODE_BYTES)}};
   memcpy(&t.setup, input->bytes, sizeof(heading));

   input->step = "decode";
   t.code = gn_decode(scratch, program_of(scratch, &t.setup, t.bytes));
   gn_check_reencoding(t.code);
   input->step = "disassemble";
   gn_printed(scratch, disassemble, t.code);
   input->step = "check";
   bool valid = obeys_rules(scratch, check, &t, &error);
   input->step = "simulate";
   bool ran = obeys_rules(scratch, simulate, &t, &error);

   if (valid && !ran && !depends_on_data(error.rule))
      gn_fail_rule(scratch, "machine/unchecked", "the checker accepts code that breaks %s: %s",
                   error.rule, error.message);
   if (t.fuel_used > FUEL)
      gn_fail_rule(scratch, "machine/fuel", "the simulator ran on with no fuel");
   input->accepted = valid + ran;
}

const gn_target gn_target_machine = {
   .name = "machine",
   .summary = "Raw bytes as Midgard code, to decode, list, check and run",
   .take_bytes = take_bytes,
};
