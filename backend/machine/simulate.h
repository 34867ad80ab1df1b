/* Runs Midgard code. docs/machine.md lists the choices made where the hardware is unknown.
 *
 *    gn_code *code = gn_decode(scratch, program);
 *    gn_check_code(code);
 *    gn_simulation *result = gn_simulate(scratch, code, &launch);    as often as needed
 */
#pragma once

#include "backend/machine/decode.h"

typedef struct {
   uint64_t address;
   size_t size;
   void *bytes; /* the caller's; a run changes them in place */
} gn_region;

/* Regions in ascending order of address, none overlapping. All else is unmapped. */
typedef struct {
   const gn_region *regions;
   uint32_t count;
} gn_address_space;

/* Where a byte of a uniform buffer is, in the address space of uniform buffers. */
static inline uint64_t gn_ubo_address(uint8_t buffer, uint32_t offset)
{
   return (uint64_t)buffer << 32 | offset;
}

typedef struct {
   gn_quad uniforms[GN_MAX_UNIFORM_REGISTERS]; /* the program gets as many as it declares */
   gn_address_space memory, uniform_buffers;
   uint32_t groups[3]; /* workgroups; each at least 1 */
   uint64_t fuel;      /* bundles, over all threads */
   uint64_t junk_seed; /* decides what unset registers, local storage and shared memory hold */
   bool log_stores;
} gn_launch;

/* A store to global memory. A wider one is logged as words, in ascending order. */
typedef struct {
   uint64_t address;
   uint32_t value;
   uint32_t size; /* 1, 2 or 4 bytes */
} gn_machine_store;

typedef struct {
   bool finished; /* or else the fuel ran out */
   uint64_t fuel_used;
   GN_VECTOR(gn_machine_store) stores; /* in order, if the launch asked for them */
} gn_simulation;

/* Runs every thread of every workgroup. The result owns its log. A fault is a broken rule, such
 * as "simulate/unmapped". Safe on any code, but only what gn_check_code accepts has a meaning. */
gn_simulation *gn_simulate(void *owner, const gn_code *code, const gn_launch *launch);
