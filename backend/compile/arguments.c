/* Feeds the load/store unit, which can read only A0 and A1.
 *
 * A1 holds an index, a word of data and a pointer, each of which stays until another is needed. A0
 * holds the vectors that are stored, or if there are none, the two most used pointers throughout.
 *
 * Indices are signed. That makes base + 4 * (x + c) right even where the sum wraps, for any buffer
 * of up to 2^31 words, and so accesses at x, x + 1 and x + 2 can share one index.
 */
#include "backend/compile/lower.h"

static bool stores_vector(const mir_lowering *l, const mir_instr *instr)
{
   return (instr->kind == MIR_MEMORY && instr->sources[MIR_DATA].count > 1) ||
          (instr->dest.count > 1 && instr->dest.kind == MIR_VALUE &&
           mir_is_spilled(mir_home_of(l, instr->dest)));
}

void gn_mir_pin_pointers(mir_lowering *l)
{
   uint32_t accesses[GN_REG_COUNT] = {0}, best = 0;

   gn_foreach(instr, &l->in->instrs) {
      const mir_operand *base = &instr->sources[MIR_BASE];
      if (stores_vector(l, instr))
         return;
      if (base->kind == MIR_LANES && ++accesses[base->reg] > accesses[best])
         best = base->reg;
   }
   l->resident_uniform = best;
   if (best)
      mir_append_move(l, mir_any_lanes(MIR_VECTOR_LANE, GN_LANES),
                      mir_any_lanes(MIR_LANE_NUMBER(best, 0), GN_LANES));
}

static mir_operand place_pointer(mir_lowering *l, mir_operand pointer)
{
   uint32_t lane = MIR_LANE_NUMBER(pointer.reg, mir_selector(pointer.lanes, 0));

   if (pointer.reg == l->resident_uniform) {
      pointer.reg = GN_REG_A0;
      return pointer;
   }
   if (l->arguments.pointer != lane)
      mir_append_move(l, mir_any_lanes(MIR_POINTER_LANE, MIR_POINTER_LANES), pointer);
   l->arguments.pointer = lane;
   return mir_moved_to(pointer, MIR_POINTER_LANE);
}

/* The operand for `words` in an argument, which the next instruction reads. */
static mir_operand read_next(mir_lowering *l, mir_operand words, uint32_t lane)
{
   l->idle_since[lane - MIR_VECTOR_LANE] = l->out->instrs.count;
   return mir_moved_to(words, lane);
}

/* Returns the value that this makes of the constant. */
static mir_operand place_literal(const mir_lowering *l, uint32_t lane, mir_operand literal)
{
   mir_operand value = mir_parts(l->out->value_count++, 0, literal.count);

   mir_append_move(l, mir_moved_to(value, lane), literal);
   return value;
}

static mir_instr access_to_slots(mir_lowering *l, uint8_t opcode, uint32_t home)
{
   mir_instr access = {.kind = MIR_MEMORY, .opcode = opcode, .shift = MIR_WORD_SHIFT};

   access.sources[MIR_BASE] = mir_argument(GN_ARGUMENT_STORAGE, 0);
   access.offset = l->in->private_words + home - MIR_WORK_LANES;
   if (!mir_fits_offset(access.offset)) {
      mir_operand index = place_literal(l, MIR_INDEX_LANE, mir_constant(access.offset));
      l->arguments.index = GN_NONE;
      access.sources[MIR_INDEX] = read_next(l, index, MIR_INDEX_LANE);
      access.offset = 0;
   }
   return access;
}

static mir_operand in_slots(uint32_t home, mir_operand words)
{
   return (mir_operand){
      .kind = MIR_SLOT, .number = home, .count = words.count, .parts = words.parts};
}

void gn_mir_fill(mir_lowering *l, uint32_t lane, uint32_t home, mir_operand words)
{
   unsigned last = 0;

   for (unsigned i = 0; i < words.count; i++)
      last = GN_MAX(last, mir_selector(words.parts, i));
   mir_instr load = access_to_slots(l, mir_sized(GN_LDST_LD_32, last + 1), home);
   load.dest = mir_any_lanes(lane, words.count);
   load.sources[MIR_DATA] = in_slots(home, words);
   mir_append(l, &load);
}

/* Only the words that were written are stored, so the others of their value stay as they are. */
void gn_mir_spill(mir_lowering *l, uint32_t home, mir_operand words)
{
   mir_instr store = access_to_slots(l, mir_sized(GN_LDST_ST_32, words.count),
                                     home + mir_selector(words.parts, 0));

   store.dest = in_slots(home, words);
   store.sources[MIR_DATA] = read_next(l, words, mir_data_lane(words.count));
   mir_append(l, &store);
}

/* Has the instruction that computes a value put it at `lane`, if nothing else wants either. */
static bool redirect_producer(const mir_lowering *l, uint32_t lane, mir_operand words)
{
   uint32_t place = l->producers[words.number];

   if (place <= l->idle_since[lane - MIR_VECTOR_LANE])
      return false;
   mir_instr *producer = &l->out->instrs.items[place - 1];
   if (!producer->read_once || producer->dest.count != words.count || !mir_in_order(words))
      return false;
   producer->dest = mir_moved_to(producer->dest, lane);
   return true;
}

/* Puts words in order from `lane` on, and returns them as parts of a value. */
static mir_operand place(mir_lowering *l, uint32_t lane, mir_operand words)
{
   if (mir_is_literal(words))
      return place_literal(l, lane, words);
   if (words.kind == MIR_LANES)
      mir_append_move(l, mir_any_lanes(lane, words.count), words);
   else if (mir_is_spilled(mir_home_of(l, words)))
      gn_mir_fill(l, lane, mir_home_of(l, words), words);
   else if (!redirect_producer(l, lane, words))
      mir_append_move(l, mir_any_lanes(lane, words.count),
                      mir_found_at(words, mir_home_of(l, words)));
   return words;
}

static bool is_to_uniform_buffer(const mir_instr *access)
{
   return gn_ldst_ops[access->opcode].kind == GN_ACCESS_UBO;
}

/* Moves the access's offset to suit the index that A1 holds, if it can. */
static bool shares_index(const mir_lowering *l, mir_instr *access)
{
   if (l->arguments.index == GN_NONE)
      return false;
   const mir_value *wanted = &l->in->values.items[access->sources[MIR_INDEX].number];
   const mir_value *held = &l->in->values.items[l->arguments.index];
   uint32_t distance = wanted->offset + access->offset - held->offset;

   if (wanted->root != held->root ||
       !(is_to_uniform_buffer(access) ? distance == 0 : mir_fits_offset(distance)))
      return false;
   access->offset = distance;
   return true;
}

/* Returns nothing if the offset can do the work alone. */
static mir_operand place_index(mir_lowering *l, mir_instr *access)
{
   mir_operand index = access->sources[MIR_INDEX];
   bool scalar = index.kind == MIR_VALUE && l->in->values.items[index.number].size == 1;

   if (index.kind == MIR_CONSTANT) {
      uint32_t offset = index.number + access->offset;
      if (is_to_uniform_buffer(access)
             ? mir_fits_signed((int64_t)offset << access->shift, GN_UBO_OFFSET.width)
             : mir_fits_offset(offset)) {
         access->offset = offset;
         return MIR_NO_OPERAND;
      }
   }
   if (scalar && shares_index(l, access)) {
      index.number = l->arguments.index;
   } else {
      index = place(l, MIR_INDEX_LANE, index);
      l->arguments.index = scalar ? index.number : GN_NONE;
   }
   return read_next(l, index, MIR_INDEX_LANE);
}

void gn_mir_lower_access(mir_lowering *l, mir_instr *access)
{
   mir_operand *sources = access->sources, data = sources[MIR_DATA];

   if (sources[MIR_BASE].kind == MIR_LANES)
      sources[MIR_BASE] = place_pointer(l, sources[MIR_BASE]);
   /* The data goes first, because filling it may overwrite the index. */
   if (data.kind != MIR_NOTHING)
      data = place(l, mir_data_lane(data.count), data);
   if (sources[MIR_INDEX].kind != MIR_NOTHING)
      sources[MIR_INDEX] = place_index(l, access);
   if (data.kind != MIR_NOTHING)
      sources[MIR_DATA] = read_next(l, data, mir_data_lane(data.count));
}
