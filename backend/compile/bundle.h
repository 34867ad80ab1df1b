/* Bundles, and the stages that make them, order them and encode them. */
#pragma once

#include "backend/compile/mir.h"
#include "backend/intent.h"

/* A barrier, one or two accesses, or ALU instructions and perhaps a branch. */
typedef struct {
   uint32_t
      instrs[GN_ARITHMETIC_UNITS]; /* of the lowered code, in an order that they could run in */
   uint32_t constants[GN_LANES];
   uint32_t target; /* of the branch, from layout on: a bundle, or their count for the end */

   uint8_t units[GN_ARITHMETIC_UNITS];   /* by instruction: the gn_unit that runs it */
   uint8_t allowed[GN_ARITHMETIC_UNITS]; /* by instruction: the set of units that could */
   uint8_t follows[GN_ARITHMETIC_UNITS]; /* by instruction: those that need an earlier unit */
   uint8_t count, constant_count;
   uint8_t bytes;  /* that the ALU instructions take */
   uint8_t branch; /* gn_branch_condition */
   uint8_t kind;   /* mir_instr_kind */
   bool has_condition, far_branch;
} mir_bundle;

typedef GN_VECTOR(mir_bundle) mir_bundles;

static inline gn_unit mir_branch_unit(const mir_bundle *bundle)
{
   return bundle->far_branch ? GN_UNIT_BRANCH : GN_UNIT_COMPACT_BRANCH;
}

static inline uint32_t mir_quadwords(const mir_bundle *bundle)
{
   uint32_t bytes = GN_CONTROL_BYTES + bundle->bytes +
                    (bundle->branch ? gn_units[mir_branch_unit(bundle)].body_bytes : 0);
   return (bytes + GN_QUADWORD - 1) / GN_QUADWORD + (bundle->constant_count > 0);
}

/* Adds an ALU instruction that runs after the bundle's own. It may not share their units, so this
 * and the next return false if there is no way, and the bundle is then of no more use. */
bool gn_mir_bundle_add(mir_bundle *bundle, const mir_code *code, uint32_t instr);
/* Chooses units for all the instructions, to take the fewest bytes. */
bool gn_mir_bundle_assign(mir_bundle *bundle);
/* Gives constants and conditions their lanes, and passes the results that only an ALU bundle
 * itself reads through the pipeline registers. */
void gn_mir_bundle_finish(const mir_bundle *bundle, mir_code *code);

typedef struct {
   mir_bundles bundles;
   uint32_t *first; /* by block, and one more: its bundles end where the next's begin */
} mir_schedule;

/* Packs each block of lowered code. One with two edges ends in a bundle that branches if true. */
mir_schedule *gn_mir_schedule(gn_context *scratch, mir_code *code);

typedef struct {
   mir_bundles bundles;
   uint32_t *addresses; /* by bundle, and one more: in quadwords */
   uint32_t *starts;    /* by block, if it has bundles: the first */
} mir_layout;

/* Orders the blocks, adds jumps, and gives each branch its target and its form. */
mir_layout *gn_mir_lay_out(gn_context *scratch, const mir_code *code, const mir_schedule *schedule);

/* The distance that a bundle's branch must encode. */
static inline int64_t mir_branch_offset(const mir_layout *layout, uint32_t bundle)
{
   return (int64_t)layout->addresses[layout->bundles.items[bundle].target] -
          layout->addresses[bundle + 1];
}

/* The code, with its first tag and the registers that it needs, and then the constant words. */
gn_program *gn_mir_encode(void *owner, const mir_code *code, const mir_layout *layout,
                          const gn_indices *constants);

gn_intent *gn_mir_intent(void *owner, const mir_code *code, const mir_schedule *schedule,
                         const mir_layout *layout);
