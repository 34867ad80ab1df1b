/* Memory is reached a word at a time, and only where a mask asks for it. */
#include <inttypes.h>

#include "backend/machine/integer.h"
#include "backend/machine/state.h"

enum {
   WORD_BYTES = sizeof(uint32_t)
};

static uint8_t *find_in_region(const gn_region *region, uint64_t address, size_t size)
{
   uint64_t offset = address - region->address;
   if (offset >= region->size || size > region->size - offset)
      return NULL;
   return (uint8_t *)region->bytes + offset;
}

/* The `size` bytes at `address`, or NULL unless one region holds them all. */
static uint8_t *find_bytes(gn_address_space space, uint64_t address, size_t size)
{
   if (space.count == 0)
      return NULL;
   const gn_region *region = space.regions;
   for (uint32_t count = space.count; count > 1; count -= count / 2) {
      if (region[count / 2].address <= address)
         region += count / 2;
   }
   return find_in_region(region, address, size);
}

static uint8_t *find_local_bytes(const gn_machine *machine, uint64_t address, size_t size)
{
   uint8_t *bytes = find_in_region(&machine->thread->storage, address, size);
   return bytes ? bytes : find_in_region(&machine->shared, address, size);
}

static uint8_t *mapped_bytes(const gn_machine *machine, const gn_access *access, uint64_t address,
                             size_t size)
{
   const gn_ldst_op_info *info = &gn_ldst_ops[access->op];
   if (info->kind == GN_ACCESS_UBO) {
      uint8_t *bytes = find_bytes(machine->launch->uniform_buffers,
                                  gn_ubo_address(access->buffer, (uint32_t)address), size);
      if (!bytes)
         gn_fail_at(machine->site, "simulate/unmapped", "uniform buffer %u has no offset %x",
                    access->buffer, (uint32_t)address);
      return bytes;
   }

   uint8_t *bytes = find_local_bytes(machine, address, size);
   if (!bytes)
      bytes = find_bytes(machine->launch->memory, address, size);
   if (!bytes)
      gn_fail_at(machine->site, "simulate/unmapped", "%s reaches unmapped address %" PRIx64,
                 info->name, address);
   return bytes;
}

/* `size` is 1, 2 or 4. */
static uint32_t read_memory(const gn_machine *machine, const gn_access *access, uint64_t address,
                            unsigned size)
{
   const uint8_t *bytes = mapped_bytes(machine, access, address, size);
   if (size < WORD_BYTES)
      return bytes[0] | (size == 2 ? bytes[1] << 8 : 0);
   uint32_t word;
   memcpy(&word, bytes, WORD_BYTES);
   return word;
}

static void write_memory(gn_machine *machine, const gn_access *access, uint64_t address,
                         unsigned size, uint32_t value)
{
   uint8_t *bytes = mapped_bytes(machine, access, address, size);
   if (size == WORD_BYTES) {
      memcpy(bytes, &value, WORD_BYTES);
   } else {
      for (unsigned i = 0; i < size; i++)
         bytes[i] = (uint8_t)(value >> 8 * i);
   }

   if (machine->launch->log_stores && !find_local_bytes(machine, address, size))
      gn_push(machine->result, &machine->result->stores,
              (gn_machine_store){address, value & (uint32_t)all_ones(8 * size), size});
}

/* Reversing units of 8 bytes exchanges neighbouring words, and reverses each. */
static unsigned swapped_index(const gn_access *access, unsigned word)
{
   return gn_ldst_ops[access->op].swap > WORD_BYTES ? word ^ 1 : word;
}

static uint32_t swapped_word(const gn_access *access, uint32_t word)
{
   unsigned unit = gn_ldst_ops[access->op].swap;
   if (unit == 0)
      return word;
   word = __builtin_bswap32(word);
   return unit == 2 ? word << 16 | word >> 16 : word;
}

static const gn_quad *argument(const gn_machine *machine, unsigned number)
{
   if (number <= GN_ARGUMENT_A1)
      return &machine->thread->registers[GN_REG_A0 + number];
   return &machine->thread->arguments[number % GN_ARGUMENT_COUNT];
}

static uint64_t read_argument(const gn_machine *machine, gn_argument_lane start, bool wide)
{
   const gn_quad *quad = argument(machine, start.argument);
   return wide ? quad->halves[start.lane / 2] : quad->words[start.lane];
}

static uint64_t address_of(const gn_machine *machine, const gn_access *access)
{
   uint64_t index = read_argument(machine, access->index, access->index_type == GN_INDEX_64);
   if (access->index_type == GN_INDEX_SIGNED)
      index = (uint64_t)sign_extend(index, 32);
   return read_argument(machine, access->base, access->base_64) + (index << access->index_shift) +
          (uint64_t)access->offset;
}

static uint64_t aligned_address(const gn_machine *machine, const gn_access *access)
{
   const gn_ldst_op_info *info = &gn_ldst_ops[access->op];
   unsigned alignment =
      info->kind == GN_ACCESS_ATOMIC ? info->bytes : GN_MIN(info->bytes, WORD_BYTES);
   uint64_t address = address_of(machine, access);
   if (address & (alignment - 1))
      gn_fail_at(machine->site, "simulate/misaligned", "%s reaches misaligned address %" PRIx64,
                 info->name, address);
   return address;
}

static uint32_t load_word(const gn_machine *machine, const gn_access *access, uint64_t address,
                          unsigned word)
{
   unsigned size = GN_MIN(gn_ldst_ops[access->op].bytes, WORD_BYTES);
   address += (uint64_t)swapped_index(access, word) * WORD_BYTES;
   uint32_t value = read_memory(machine, access, address, size);
   if (access->op == GN_LDST_LD_S8 || access->op == GN_LDST_LD_S16)
      return (uint32_t)sign_extend(value, 8 * size);
   return swapped_word(access, value);
}

/* The address is read before any lane is written, so a load may overwrite its own arguments. */
static void execute_load(gn_machine *machine, const gn_access *access)
{
   uint64_t address = aligned_address(machine, access);
   uint32_t *dest = machine->thread->registers[access->reg].words;
   for (unsigned mask = access->mask; mask; mask &= mask - 1) {
      unsigned lane = __builtin_ctz(mask);
      dest[lane] = load_word(machine, access, address, selector(access->swizzle, lane));
   }
}

static void execute_store(gn_machine *machine, const gn_access *access)
{
   uint64_t address = aligned_address(machine, access);
   const uint32_t *data = argument(machine, access->reg)->words;
   for (unsigned bytes = stored_bytes(access); bytes;) {
      unsigned at = __builtin_ctz(bytes), size = WORD_BYTES;
      while (at % size != 0 || (~bytes >> at & all_ones(size)) != 0)
         size /= 2;
      uint32_t word = data[selector(access->swizzle, swapped_index(access, at / WORD_BYTES))];
      write_memory(machine, access, address + at, size,
                   swapped_word(access, word) >> 8 * (at % WORD_BYTES));
      bytes &= ~((unsigned)all_ones(size) << at);
   }
}

/* Writes the masked lanes from the 128 bits in `low` and `high`. */
static void deliver(gn_machine *machine, const gn_access *access, unsigned swizzle, uint64_t low,
                    uint64_t high)
{
   for (unsigned lane = 0; lane < GN_LANES; lane++) {
      unsigned word = selector(swizzle, lane);
      if (access->mask >> lane & 1)
         machine->thread->registers[access->reg].words[lane] =
            (uint32_t)((word < 2 ? low : high) >> 32 * (word % 2));
   }
}

static gn_alu_op combining_op(const gn_access *access)
{
   switch (atomic_operation(access)) {
   case GN_LDST_A_ADD: return GN_ALU_IADD;
   case GN_LDST_A_AND: return GN_ALU_AND;
   case GN_LDST_A_OR: return GN_ALU_OR;
   case GN_LDST_A_XOR: return GN_ALU_XOR;
   case GN_LDST_A_IMIN: return GN_ALU_IMIN;
   case GN_LDST_A_UMIN: return GN_ALU_UMIN;
   case GN_LDST_A_IMAX: return GN_ALU_IMAX;
   case GN_LDST_A_UMAX: return GN_ALU_UMAX;
   default: return GN_ALU_IMOV;
   }
}

static void execute_atomic(gn_machine *machine, const gn_access *access)
{
   uint64_t address = aligned_address(machine, access),
            old = load_word(machine, access, address, 0);
   bool wide = access_words(access) == 2;
   if (wide)
      old |= (uint64_t)load_word(machine, access, address, 1) << 32;

   if (atomic_operation(access) != GN_LDST_A_CMPXCHG ||
       old == read_argument(machine, access->comparand, wide)) {
      uint64_t value = integer_operation(combining_op(access), wide ? 64 : 32, old,
                                         read_argument(machine, access->value, wide));
      write_memory(machine, access, address, WORD_BYTES, swapped_word(access, (uint32_t)value));
      if (wide)
         write_memory(machine, access, address + WORD_BYTES, WORD_BYTES, (uint32_t)(value >> 32));
   }
   deliver(machine, access, wide ? GN_SWIZZLE_IDENTITY : 0, old, old);
}

static void execute_move(gn_machine *machine, const gn_access *access)
{
   const gn_quad *source = argument(machine, access->base.argument);
   deliver(machine, access, access->swizzle, source->halves[0], source->halves[1]);
}

void gn_execute_accesses(gn_machine *machine)
{
   const gn_bundle *bundle = machine->site.bundle;
   for (unsigned i = 0; i < bundle->access_count; i++) {
      const gn_access *access = &bundle->accesses[i];
      switch (gn_ldst_ops[access->op].kind) {
      case GN_ACCESS_UBO:
      case GN_ACCESS_LOAD: execute_load(machine, access); break;
      case GN_ACCESS_STORE: execute_store(machine, access); break;
      case GN_ACCESS_ATOMIC: execute_atomic(machine, access); break;
      case GN_ACCESS_MOVE: execute_move(machine, access); break;
      case GN_ACCESS_LEA:
         deliver(machine, access, access->swizzle, address_of(machine, access), 0);
         break;
      default: gn_fail_at(machine->site, "simulate/trap", "the program traps");
      }
   }
}
