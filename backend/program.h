/* A compiled shader: Midgard code, and what a driver must know to launch it.
 *
 * The calling convention: the 64-bit address of the IR's buffer b is in uniform b / 2, in lanes xy
 * if b is even and in lanes zw if it is odd.
 */
#pragma once

#include <stdint.h>

enum {
   GN_BUFFERS_PER_UNIFORM = 2
};

/* One node of kind GN_KIND_PROGRAM, of sizeof(gn_program) + size bytes. */
typedef struct {
   uint32_t first_tag;
   uint32_t work_registers, uniform_registers;
   uint32_t tls_size;      /* bytes for each thread */
   uint32_t shared_size;   /* bytes for each workgroup */
   uint32_t local_size[3]; /* threads in a workgroup; each at least 1 */
   /* The compiler's statistics. They are 0 in a program that was read from a file. */
   uint32_t bundle_count, spill_count;
   /* With the quadword of zeros that follows the last bundle. An empty program has size 0. */
   uint32_t size;
   uint8_t code[];
} gn_program;
