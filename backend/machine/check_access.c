/* The rules for a load/store bundle. */
#include "backend/machine/check.h"
#include "backend/machine/footprint.h"

#define fail_access(site, access, rule, format, ...) \
   gn_fail_at(site, rule, "%s " format, gn_ldst_ops[(access)->op].name, ##__VA_ARGS__)

static bool touches_memory(const gn_access *access)
{
   gn_access_kind kind = kind_of(access);
   return kind == GN_ACCESS_LOAD || kind == GN_ACCESS_STORE || kind == GN_ACCESS_ATOMIC;
}

static void check_pair_start(gn_site site, const gn_access *access, gn_argument_lane start,
                             bool wide)
{
   if (wide && start.lane % 2 != 0)
      fail_access(site, access, "access/odd-lane", "reads 64 bits from lane %u", start.lane);
}

static void check_address(gn_site site, const gn_access *access)
{
   check_pair_start(site, access, access->base, access->base_64);
   check_pair_start(site, access, access->index, access->index_type == GN_INDEX_64);
   if (access->index_shift > GN_MAX_INDEX_SHIFT)
      fail_access(site, access, "access/shift", "shifts its index by %u", access->index_shift);
   if (kind_of(access) == GN_ACCESS_UBO && access->offset > INT16_MAX)
      fail_access(site, access, "access/offset", "has an offset that may be read as negative");
}

static void check_store(gn_site site, const gn_access *access)
{
   unsigned bytes = gn_ldst_ops[access->op].bytes;
   if (access->reg > GN_ARGUMENT_A1)
      fail_access(site, access, "access/data", "stores argument %u, not a0 or a1", access->reg);
   if (bytes < sizeof(uint32_t) && access->mask != all_ones(bytes))
      fail_access(site, access, "access/mask", "has mask %x", access->mask);
}

static void check_atomic(gn_site site, const gn_access *access)
{
   unsigned words = access_words(access);
   check_pair_start(site, access, access->value, words == 2);
   check_pair_start(site, access, access->comparand, words == 2);
   if (access->mask == 0)
      return;
   unsigned first = __builtin_ctz(access->mask);
   if (first % words != 0 || access->mask != all_ones(words) << first)
      fail_access(site, access, "access/mask", "has mask %x for one value", access->mask);
}

static void check_load(gn_site site, const gn_access *access)
{
   for (unsigned lane = 0; lane < GN_LANES; lane++) {
      if (access->mask >> lane & 1 && selector(access->swizzle, lane) >= access_words(access))
         fail_access(site, access, "access/swizzle", "selects a word beyond its size");
   }
}

static void check_access(gn_site site, const gn_access *access)
{
   if (has_address(access))
      check_address(site, access);
   switch (kind_of(access)) {
   case GN_ACCESS_TRAP: break;
   case GN_ACCESS_STORE: check_store(site, access); break;
   case GN_ACCESS_ATOMIC: check_atomic(site, access); break;
   default: check_load(site, access);
   }

   unsigned reg = access->reg;
   if (written_lanes(access) && reg >= site.code->program->work_registers && reg != GN_REG_A0 &&
       reg != GN_REG_A1)
      fail_access(site, access, "register/write", "may not write r%u", reg);
}

static void check_pair(gn_site site, const gn_access *first, const gn_access *second)
{
   if (touches_memory(first) && touches_memory(second))
      fail_access(site, second, "access/two-accesses", "is the bundle's second access to memory");
   if (first->reg != GN_REG_A0 && first->reg != GN_REG_A1)
      return;
   if (read_lanes(second) & written_lanes(first) << GN_LANES * (first->reg - GN_REG_A0))
      fail_access(site, second, "access/dependent", "uses a result of the bundle's first word");
}

void gn_check_access_bundle(gn_site site)
{
   const gn_bundle *bundle = site.bundle;
   for (unsigned i = 0; i < bundle->access_count; i++)
      check_access(site, &bundle->accesses[i]);
   if (bundle->access_count == 2)
      check_pair(site, &bundle->accesses[0], &bundle->accesses[1]);
}
