/* Workgroups run one after another. Within one, each thread in turn runs up to its next barrier
 * or its end.
 */
#include "backend/machine/simulate.h"

#include "backend/machine/bits.h"
#include "backend/machine/state.h"

#define MAX_LOCAL_BYTES (UINT64_C(1) << 30)
/* Above 32 bits, so that a truncated pointer faults. */
#define FIRST_LOCAL_ADDRESS UINT64_C(0x7A5400000000)

enum {
   /* Unmapped bytes around each thread's storage, so that an overrun faults. */
   GUARD_BYTES = 1 << 20
};

typedef enum {
   ENDED,
   AT_BARRIER,
   OUT_OF_FUEL,
} stop;

/* No byte of junk is zero or all ones, so junk is never a valid condition. */
static uint64_t next_junk(gn_machine *machine)
{
   machine->junk = machine->junk * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
   uint64_t bits = machine->junk ^ machine->junk >> 29;
   return (bits | UINT64_C(0x1010101010101010)) & ~UINT64_C(0x0808080808080808);
}

static void fill_with_junk(gn_machine *machine, gn_quad *quads, size_t count)
{
   for (size_t i = 0; i < count; i++) {
      uint64_t junk = next_junk(machine);
      quads[i].halves[0] = junk;
      quads[i].halves[1] = __builtin_bswap64(junk);
   }
}

/* The first address from FIRST_LOCAL_ADDRESS at which `size` bytes are unmapped. */
static uint64_t find_gap(const gn_machine *machine, uint64_t size)
{
   gn_address_space memory = machine->launch->memory;
   uint64_t start = FIRST_LOCAL_ADDRESS;
   for (uint32_t i = 0; i < memory.count && memory.regions[i].address < start + size; i++)
      start = GN_MAX(start, (memory.regions[i].address + memory.regions[i].size) / GUARD_BYTES *
                                  GUARD_BYTES +
                               GUARD_BYTES);
   return start;
}

static gn_region junk_region(gn_machine *machine, uint64_t address, uint32_t size)
{
   if (size == 0)
      return (gn_region){.address = address};
   size_t count = ((size_t)size + GN_QUADWORD - 1) / GN_QUADWORD;
   gn_quad *quads = gn_array_unset(machine, gn_quad, count);
   fill_with_junk(machine, quads, count);
   return (gn_region){address, size, quads};
}

/* Later workgroups find what earlier ones left in this memory, which is junk to them. */
static void create_threads(gn_machine *machine)
{
   const gn_program *program = machine->site.code->program;
   uint32_t count = gn_workgroup_threads(program);
   if (count == 0 || count > GN_MAX_CORE_THREADS)
      gn_fail_rule(machine, "program/threads", "a workgroup must have 1 to %d threads",
                   GN_MAX_CORE_THREADS);
   if ((uint64_t)count * program->tls_size + program->shared_size > MAX_LOCAL_BYTES)
      gn_fail(machine, GN_OVER_LIMIT, "a workgroup needs more than the limit of %u MiB",
              (unsigned)(MAX_LOCAL_BYTES >> 20));

   uint64_t stride =
      (GN_MAX(program->tls_size, program->shared_size) / GUARD_BYTES + UINT64_C(2)) * GUARD_BYTES;
   uint64_t address = find_gap(machine, (count + 2) * stride) + stride;
   machine->shared = junk_region(machine, address, program->shared_size);
   machine->thread_count = count;
   machine->threads = gn_array(machine, gn_thread, count);
   for (uint32_t i = 0; i < count; i++)
      machine->threads[i].storage =
         junk_region(machine, address + (i + 1) * stride, program->tls_size);
}

static void start_thread(gn_machine *machine, uint32_t index, const uint32_t group[3])
{
   const gn_program *program = machine->site.code->program;
   gn_thread *thread = &machine->threads[index];
   thread->next_bundle = 0;
   thread->next_tag = program->first_tag;

   fill_with_junk(machine, thread->registers, GN_REG_COUNT);
   for (uint32_t i = 0; i < program->uniform_registers && i < GN_MAX_UNIFORM_REGISTERS; i++)
      thread->registers[GN_REG_UNIFORM_0 - i] = machine->launch->uniforms[i];

   gn_quad *arguments = thread->arguments;
   arguments[GN_ARGUMENT_PC_SP].halves[1] = thread->storage.address;
   arguments[GN_ARGUMENT_STORAGE].halves[0] = thread->storage.address;
   arguments[GN_ARGUMENT_STORAGE].halves[1] = machine->shared.address;
   fill_with_junk(machine, &arguments[GN_ARGUMENT_LOCAL_ID],
                  GN_ARGUMENT_ZERO - GN_ARGUMENT_LOCAL_ID);
   for (unsigned axis = 0; axis < 3; axis++) {
      uint32_t size = program->local_size[axis];
      arguments[GN_ARGUMENT_LOCAL_ID].words[axis] = index % size;
      arguments[GN_ARGUMENT_GROUP_ID].words[axis] = group[axis];
      arguments[GN_ARGUMENT_GLOBAL_ID].words[axis] = group[axis] * size + index % size;
      index /= size;
   }
}

static const gn_bundle *fetch(gn_machine *machine, uint32_t index, uint32_t tag)
{
   const gn_code *code = machine->site.code;
   if (index >= code->bundle_count || code->bundles[index].tag != tag)
      gn_fail_rule(machine, "simulate/fetch", "tag %x is announced where no such bundle starts",
                   tag);
   const gn_bundle *bundle = &code->bundles[index];
   machine->site.bundle = bundle;
   if (bundle->flaw)
      gn_fail_at(machine->site, bundle->flaw->rule, "%s", bundle->flaw->cause);
   return bundle;
}

static bool takes_branch(const gn_machine *machine, const gn_branch *branch)
{
   if (!is_conditional(branch))
      return branch->condition == GN_BRANCH_ALWAYS;
   return gn_read_condition(machine, 32, GN_LANE_W) == (branch->condition == GN_BRANCH_IF_TRUE);
}

/* The pipeline registers and the condition last for one bundle. */
static void forget_transients(gn_machine *machine, const gn_bundle *bundle)
{
   for (unsigned i = 0; i < bundle->alu_count; i++) {
      unsigned reg = bundle->alus[i].dest;
      if (is_pipeline(reg) || reg == GN_REG_CONDITION)
         fill_with_junk(machine, &machine->thread->registers[reg], 1);
   }
}

static stop run_thread(gn_machine *machine, gn_thread *thread)
{
   uint32_t index = thread->next_bundle, tag = thread->next_tag;
   uint64_t fuel = machine->launch->fuel - machine->result->fuel_used;
   bool at_barrier = false;
   machine->thread = thread;
   for (; tag != GN_TAG_STOP && fuel > 0 && !at_barrier; fuel--) {
      const gn_bundle *bundle = fetch(machine, index, tag);
      thread->arguments[GN_ARGUMENT_PC_SP].halves[0] = (uint64_t)bundle->quadword * GN_QUADWORD;
      at_barrier = tag == GN_TAG_BARRIER;
      if (tag == GN_TAG_LDST)
         gn_execute_accesses(machine);
      else
         gn_execute_alus(machine);

      bool taken = takes_branch(machine, &bundle->branch);
      index = taken ? bundle->branch.target : index + 1;
      tag = taken ? bundle->branch.dest_tag : bundle->next_tag;
      forget_transients(machine, bundle);
   }
   thread->next_bundle = index;
   thread->next_tag = tag;
   machine->result->fuel_used = machine->launch->fuel - fuel;
   return at_barrier ? AT_BARRIER : tag == GN_TAG_STOP ? ENDED : OUT_OF_FUEL;
}

/* Runs each thread until it stops. They must all end, or all wait at one barrier. */
static stop run_round(gn_machine *machine)
{
   stop first = run_thread(machine, &machine->threads[0]);
   for (uint32_t i = 1; i < machine->thread_count && first != OUT_OF_FUEL; i++) {
      stop other = run_thread(machine, &machine->threads[i]);
      if (other == OUT_OF_FUEL)
         return other;
      if (other != first || (first == AT_BARRIER &&
                             machine->threads[i].next_bundle != machine->threads[0].next_bundle))
         gn_fail_at(machine->site, "simulate/barrier",
                    "threads 0 and %u do not reach the same barrier", i);
   }
   return first;
}

static bool run_workgroup(gn_machine *machine, const uint32_t group[3])
{
   for (uint32_t i = 0; i < machine->thread_count; i++)
      start_thread(machine, i, group);
   stop reason = AT_BARRIER;
   while (reason == AT_BARRIER)
      reason = run_round(machine);
   return reason == ENDED;
}

static bool next_workgroup(uint32_t group[3], const uint32_t counts[3])
{
   for (unsigned axis = 0; axis < 3; axis++) {
      if (++group[axis] < counts[axis])
         return true;
      group[axis] = 0;
   }
   return false;
}

gn_simulation *gn_simulate(void *owner, const gn_code *code, const gn_launch *launch)
{
   gn_simulation *result = gn_new(owner, gn_simulation);
   result->finished = true;
   /* It would use no fuel, however many workgroups there are. */
   if (code->program->first_tag == GN_TAG_STOP)
      return result;

   gn_machine *machine = gn_new(result, gn_machine);
   machine->site.code = code;
   machine->launch = launch;
   machine->result = result;
   machine->junk = launch->junk_seed;
   create_threads(machine);

   uint32_t group[3] = {0};
   do
      result->finished = run_workgroup(machine, group);
   while (result->finished && next_workgroup(group, launch->groups));
   gn_free(machine);
   return result;
}
