/* Feeds the load/store unit, which can read only A0 and A1.
 *
 * A0 holds the two most used pointers throughout. A1 holds an index, a word of data and one more
 * pointer, each of which stays until another is needed.
 *
 * Indices are signed. That makes base + 4 * (x + c) right even where the sum wraps, for any buffer
 * of up to 2^31 words, and so accesses at x, x + 1 and x + 2 can share one index.
 */
#include "backend/compile/lower.h"

static void move_pointers(const mir_lowering *l, uint32_t to, uint32_t from, uint8_t lanes)
{
   mir_instr move = mir_move(mir_lane(to), mir_lane(from));
   move.lanes = lanes;
   mir_append(l, move);
}

void gn_mir_pin_pointers(mir_lowering *l)
{
   uint32_t accesses[GN_REG_COUNT] = {0}, best = 0;

   gn_foreach(instr, &l->in->instrs) {
      if (instr->kind != MIR_MEMORY)
         continue;
      uint32_t uniform = instr->sources[MIR_BASE].number / GN_LANES;
      if (++accesses[uniform] > accesses[best])
         best = uniform;
   }
   l->resident_uniform = best;
   if (accesses[best])
      move_pointers(l, MIR_LANE_NUMBER(GN_REG_A0, 0), MIR_LANE_NUMBER(best, 0), GN_LANES);
}

static mir_operand place_pointer(mir_lowering *l, uint32_t pointer)
{
   if (pointer / GN_LANES == l->resident_uniform)
      return mir_lane(MIR_LANE_NUMBER(GN_REG_A0, pointer % GN_LANES));
   if (l->arguments.pointer != pointer)
      move_pointers(l, MIR_POINTER_LANE, pointer, MIR_POINTER_LANES);
   l->arguments.pointer = pointer;
   return mir_lane(MIR_POINTER_LANE);
}

/* The operand for a lane of A1 that the next instruction reads. */
static mir_operand read_next(mir_lowering *l, uint32_t lane)
{
   l->idle_since[lane - MIR_INDEX_LANE] = l->out->instrs.count;
   return mir_lane(lane);
}

static void access_home(mir_lowering *l, mir_instr access, uint32_t home)
{
   access.kind = MIR_MEMORY;
   access.offset = home - MIR_WORK_LANES;
   if (!mir_fits_offset(access.offset)) {
      mir_append(l, mir_move(mir_lane(MIR_INDEX_LANE), mir_constant(access.offset)));
      l->arguments.index_root = GN_NONE;
      access.sources[MIR_INDEX] = read_next(l, MIR_INDEX_LANE);
      access.offset = 0;
   }
   if (access.opcode == GN_LDST_ST_32)
      access.sources[MIR_DATA] = read_next(l, MIR_DATA_LANE);
   mir_append(l, access);
}

void gn_mir_fill(mir_lowering *l, uint32_t lane, uint32_t home)
{
   access_home(l, (mir_instr){.opcode = GN_LDST_LD_32, .dest = mir_lane(lane)}, home);
}

void gn_mir_spill(mir_lowering *l, uint32_t home)
{
   access_home(l, (mir_instr){.opcode = GN_LDST_ST_32}, home);
}

/* Has the instruction that computes a value put it in `lane`, if nothing else wants either. */
static bool redirect_producer(const mir_lowering *l, uint32_t lane, uint32_t value)
{
   uint32_t producer = l->producers[value];

   if (producer <= l->idle_since[lane - MIR_INDEX_LANE] ||
       !l->out->instrs.items[producer - 1].read_once)
      return false;
   l->out->instrs.items[producer - 1].dest = mir_lane(lane);
   return true;
}

static void place(mir_lowering *l, uint32_t lane, mir_operand operand)
{
   if (operand.kind == MIR_CONSTANT)
      mir_append(l, mir_move(mir_lane(lane), operand));
   else if (mir_is_spilled(mir_home_of(l, operand)))
      gn_mir_fill(l, lane, mir_home_of(l, operand));
   else if (!redirect_producer(l, lane, operand.number))
      mir_append(l, mir_move(mir_lane(lane), mir_lane(mir_home_of(l, operand))));
}

/* Returns false if the offset can do the work alone. */
static bool place_index(mir_lowering *l, mir_operand index, uint32_t *offset)
{
   mir_value value = {.root = GN_NONE};

   if (index.kind == MIR_VALUE) {
      value = l->in->values.items[index.number];
      uint32_t distance = value.offset + *offset - l->arguments.index_offset;
      if (value.root == l->arguments.index_root && mir_fits_offset(distance)) {
         *offset = distance;
         return true;
      }
   } else if (mir_fits_offset(index.number + *offset)) {
      *offset += index.number;
      return false;
   }
   place(l, MIR_INDEX_LANE, index);
   l->arguments.index_root = value.root;
   l->arguments.index_offset = value.offset;
   return true;
}

mir_instr gn_mir_lower_access(mir_lowering *l, mir_instr access)
{
   bool stores = access.sources[MIR_DATA].kind != MIR_NOTHING;

   access.sources[MIR_BASE] = place_pointer(l, access.sources[MIR_BASE].number);
   /* The data goes first, because filling it may overwrite the index. */
   if (stores)
      place(l, MIR_DATA_LANE, access.sources[MIR_DATA]);
   bool indexed = place_index(l, access.sources[MIR_INDEX], &access.offset);

   access.sources[MIR_INDEX] = indexed ? read_next(l, MIR_INDEX_LANE) : MIR_NO_OPERAND;
   if (stores)
      access.sources[MIR_DATA] = read_next(l, MIR_DATA_LANE);
   return access;
}
