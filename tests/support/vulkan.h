/* Runs compute modules on lavapipe, the Vulkan driver for the CPU. Link with `vulkan_runner`.
 *
 * Lavapipe gives wrong results, and no error, beyond 80 levels of nesting or 65,535 loop trips.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VULKAN_MAX_BINDINGS 16

typedef struct vulkan vulkan;

/* A buffer in descriptor set 0. It may be empty, and the module need not use it. */
typedef struct {
   uint32_t binding;
   bool is_uniform; /* otherwise it is a storage buffer */
   uint32_t *words; /* changed in place */
   uint32_t count;
} vulkan_buffer;

typedef struct {
   const uint32_t *module; /* valid SPIR-V, with the entry point `main` */
   size_t module_size;     /* in bytes */
   uint32_t groups[3];
   vulkan_buffer buffers[VULKAN_MAX_BINDINGS];
   uint32_t buffer_count;
   const uint32_t *push_words;
   uint32_t push_count; /* at most 32 */
} vulkan_job;

/* With every feature that the device has. NULL if there is no such driver. */
vulkan *vulkan_open(void);
void vulkan_close(vulkan *v);

/* Compiles and runs the job. If a call of Vulkan fails, or the run takes a minute, this ends the
 * process with a message and status 2. */
void vulkan_run(vulkan *v, const vulkan_job *job);
