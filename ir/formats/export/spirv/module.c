/* A program as a module of SPIR-V 1.0, which every Vulkan and OpenCL that takes SPIR-V accepts.
 *
 * The sections grow side by side in memory, so a program that is refused writes nothing.
 */
#include <string.h>

#include "ir/formats/export.h"
#include "ir/formats/export/spirv/writer.h"

enum {
   VERSION_1_0 = 0x10000,
   MAX_NAME_BYTES = 255,
};

bool gn_is_all_structured(const gn_shader *shader)
{
   gn_foreach_function(function, shader) {
      if (!function->outline)
         return false;
   }
   return true;
}

/* Adds to the instruction that begins at `start`, which is the last. */
static void add_word(spirv_writer *w, gn_indices *section, uint32_t start, uint32_t word)
{
   gn_push(w->scratch, section, word);
   section->items[start] += 1U << SpvWordCountShift;
}

/* Appends an instruction that ends with a string, and returns where it begins. */
static uint32_t append_named(spirv_writer *w, gn_indices *section, SpvOp op, const uint32_t *words,
                             size_t count, const char *name)
{
   uint32_t start = section->count;
   size_t length = strnlen(name, MAX_NAME_BYTES);
   gn_spirv_append(w, section, op, words, count);
   for (size_t i = 0; i <= length; i++) {
      if (i % 4 == 0)
         add_word(w, section, start, 0);
      gn_last(section) |= (i < length ? (uint32_t)(unsigned char)name[i] : 0) << i % 4 * 8;
   }
   return start;
}

static void append_capabilities(spirv_writer *w, gn_indices *head)
{
   const struct {
      bool is_needed;
      SpvCapability capability;
   } all[] = {
      {!w->is_kernel, SpvCapabilityShader},         {w->is_kernel, SpvCapabilityAddresses},
      {w->is_kernel, SpvCapabilityKernel},          {w->integer_widths & 8, SpvCapabilityInt8},
      {w->integer_widths & 16, SpvCapabilityInt16}, {w->integer_widths & 64, SpvCapabilityInt64},
      {w->float_widths & 16, SpvCapabilityFloat16},
   };
   for (size_t i = 0; i < GN_COUNT_OF(all); i++) {
      if (all[i].is_needed)
         gn_spirv_append(w, head, SpvOpCapability, WORDS(all[i].capability));
   }
}

static gn_indices head_of(spirv_writer *w, const char *symbol)
{
   gn_indices head = {0};
   const uint32_t *threads = w->shader->info->threads;
   uint32_t entry = w->first_function;
   bool kernel = w->is_kernel;
   append_capabilities(w, &head);
   append_named(w, &head, SpvOpExtInstImport, WORDS(w->extended_set),
                kernel ? "OpenCL.std" : "GLSL.std.450");
   gn_spirv_append(w, &head, SpvOpMemoryModel,
                   WORDS(kernel ? SpvAddressingModelPhysical64 : SpvAddressingModelLogical,
                         kernel ? SpvMemoryModelOpenCL : SpvMemoryModelGLSL450));

   uint32_t start =
      append_named(w, &head, SpvOpEntryPoint,
                   WORDS(kernel ? SpvExecutionModelKernel : SpvExecutionModelGLCompute, entry),
                   kernel ? symbol : "main");
   for (size_t i = 0; i < GN_COUNT_OF(w->builtins); i++) {
      if (w->builtins[i])
         add_word(w, &head, start, w->builtins[i]);
   }
   gn_spirv_append(w, &head, SpvOpExecutionMode,
                   WORDS(entry, SpvExecutionModeLocalSize, threads[0], threads[1], threads[2]));
   if (kernel)
      gn_spirv_append(w, &head, SpvOpExecutionMode, WORDS(entry, SpvExecutionModeContractionOff));
   append_named(w, &head, SpvOpName, WORDS(entry), symbol);
   return head;
}

static void write_module(FILE *out, const gn_shader *shader, const char *symbol,
                         gn_context *scratch)
{
   spirv_writer w = {scratch, shader, !gn_is_all_structured(shader),
                     .declared = gn_map_create(scratch)};
   w.extended_set = gn_spirv_ids(&w, 1);
   w.first_function = gn_spirv_ids(&w, shader->function_count);
   gn_spirv_declare_globals(&w);
   for (uint32_t number = 0; number < shader->function_count; number++)
      gn_spirv_function(&w, number);

   uint32_t header[] = {SpvMagicNumber, VERSION_1_0, 0, w.id_count + 1, 0};
   gn_indices sections[] = {head_of(&w, symbol), w.annotations, w.declarations, w.code};
   fwrite(header, sizeof(header), 1, out);
   for (size_t i = 0; i < GN_COUNT_OF(sections); i++) {
      if (sections[i].count)
         fwrite(sections[i].items, sizeof(uint32_t), sections[i].count, out);
   }
}

const gn_export_format gn_export_spirv = {
   .name = "spirv",
   .summary = "A SPIR-V module: for Vulkan if the program is structured, or else a kernel",
   .extension = "spv",
   .preamble = "",
   .one_program = true,
   .is_native = gn_spirv_is_native,
   .write = write_module,
};
