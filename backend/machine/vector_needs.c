/* Tells the reader of a vector which features its simulator must have. */
#include "backend/machine/footprint.h"
#include "backend/machine/vector.h"

/* clang-format off */
#define NEEDS(X) \
   X(branch) X(compact) X(table) X(alu64) X(alu16) X(ubo) X(tls) X(shared) X(barrier) X(ids) \
   X(atomic) X(narrow)
/* clang-format on */

typedef struct {
#define NEED_FIELD(name) bool name;
   NEEDS(NEED_FIELD)
} needs;

static void add_alu(needs *all, const gn_alu *alu)
{
   bool halved = alu->shrink != GN_SHRINK_NONE;
   for (unsigned i = 0; i < 2; i++)
      halved |= reads_register(alu, i) && is_widened(alu->sources[i]);
   all->table |= gn_alu_ops[alu->op].shape == GN_SHAPE_TABLE;
   all->alu64 |= alu->mode == GN_MODE_64;
   all->alu16 |= alu->mode < GN_MODE_32 + halved;
}

static void add_access(needs *all, const gn_access *access)
{
   uint32_t ids = lanes_from((gn_argument_lane){GN_ARGUMENT_LOCAL_ID, 0}, 3 * GN_LANES);
   all->ubo |= kind_of(access) == GN_ACCESS_UBO;
   all->ids |= (read_lanes(access) & ids) != 0;
   all->atomic |= kind_of(access) == GN_ACCESS_ATOMIC;
   all->narrow |= gn_ldst_ops[access->op].bytes < sizeof(uint32_t);
}

static needs needs_of(const gn_code *code)
{
   const gn_program *program = code->program;
   needs all = {.tls = program->tls_size > 0, .shared = program->shared_size > 0};
   for (unsigned axis = 0; axis < GN_AXES; axis++)
      all.ids |= program->local_size[axis] > 1 || program->groups[axis] > 1;

   for (uint32_t index = 0; index < code->bundle_count; index++) {
      const gn_bundle *bundle = &code->bundles[index];
      bool branches = bundle->branch.condition != GN_BRANCH_NEVER;
      all.branch |= branches;
      all.compact |= branches && bundle->branch.unit == GN_UNIT_COMPACT_BRANCH;
      all.barrier |= bundle->tag == GN_TAG_BARRIER;
      for (unsigned i = 0; i < bundle->alu_count; i++)
         add_alu(&all, &bundle->alus[i]);
      for (unsigned i = 0; i < bundle->access_count; i++)
         add_access(&all, &bundle->accesses[i]);
   }
   return all;
}

#define NEED_WORD(name) " " #name
#define APPEND_NEED(name) end = stpcpy(end, all.name ? NEED_WORD(name) : "");

char *gn_vector_remarks(void *owner, const gn_code *code)
{
   needs all = needs_of(code);
   char *text = gn_alloc(owner, GN_KIND_STRING, sizeof("origin compact\nneeds\n" NEEDS(NEED_WORD)));
   char *end = stpcpy(text, all.compact ? "origin compact\nneeds" : "origin stock\nneeds");
   NEEDS(APPEND_NEED)
   *end = '\n';
   return text;
}
