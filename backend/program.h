/* A compiled shader: Midgard code, and what a driver must know to launch it.
 *
 * The calling convention, which gn_bind carries out:
 *
 *    uniform registers   Two 64-bit addresses in each: the buffers', and then the mailbox's. From
 *                        the next register to the eighth, the first words of the uniforms.
 *    uniform buffer 0    All the uniforms.
 *    uniform buffer 1    The program's constant words.
 *
 * The code needs nothing of local storage or shared memory but their sizes: it initializes them.
 */
#pragma once

#include "backend/isa.h"
#include "ir/interpret.h"

enum {
   GN_BUFFERS_PER_UNIFORM = 2,
   /* Any more would cost work registers. */
   GN_BOUND_REGISTERS = GN_MAX_WORK_AND_UNIFORM - GN_MAX_WORK_REGISTERS,
};

typedef enum {
   GN_UBO_UNIFORMS,
   GN_UBO_CONSTANTS,
   GN_UBO_COUNT
} gn_uniform_buffer;

/* One node of kind GN_KIND_PROGRAM: this, the code, and then the constant words. */
typedef struct {
   uint32_t first_tag;
   uint32_t work_registers, uniform_registers;
   uint32_t tls_size;      /* bytes for each thread */
   uint32_t shared_size;   /* bytes for each workgroup */
   uint32_t local_size[3]; /* threads in a workgroup; each at least 1 */
   uint32_t groups[3];     /* workgroups; each at least 1 */

   /* From here to `size`, all is 0 in a program that was read from a file. */
   uint32_t buffer_count, uniform_words, constant_words;
   /* Before the shader's first block, each thread goes this many times round loops that initialize
    * variables. A limit on the length of a run must allow for them. */
   uint32_t setup_rounds;
   uint32_t bundle_count, spill_count;

   /* With the quadword of zeros that follows the last bundle. An empty program has size 0. */
   uint32_t size;
   uint8_t code[];
} gn_program;

/* The uniform register that holds word 0 of the uniforms. */
static inline uint32_t gn_first_uniform_register(uint32_t buffer_count)
{
   return buffer_count / GN_BUFFERS_PER_UNIFORM + 1;
}

typedef struct {
   uint32_t registers[GN_BOUND_REGISTERS][GN_LANES]; /* uniform k */
   gn_buffer uniform_buffers[GN_UBO_COUNT];          /* either may be empty */
} gn_binding;

/* What to launch a compiled program with. `addresses` has an entry for each buffer, and at
 * GN_MAILBOX that of GN_MAILBOX_WORDS words; each is a multiple of 4. The result owns its parts. */
gn_binding *gn_bind(void *owner, const gn_program *program,
                    const uint64_t addresses[GN_MAILBOX + 1], gn_buffer uniforms);
