#include "fuzz/export/case_vector.h"

#include <string.h>

#include "backend/machine/check.h"
#include "backend/machine/launch.h"
#include "backend/machine/vector.h"
#include "fuzz/export/portable.h"

static const char description[] = "desc compiled by gnarl; the results are its interpreter's\n";

static gn_vector_words words_of(void *owner, gn_address_space space)
{
   gn_vector_words words = {0};
   for (uint32_t i = 0; i < space.count; i++) {
      const uint32_t *values = space.regions[i].bytes;
      for (size_t at = 0; at < space.regions[i].size; at += sizeof(uint32_t))
         gn_push(owner, &words,
                 (gn_vector_word){.address = space.regions[i].address + at, .word = *values++});
   }
   return words;
}

static gn_vector_case vector_case(void *owner, const gn_shader *shader, const gn_launch *launch,
                                  const gn_portable_result *result)
{
   /* The mailbox is the last region. A case must map something. */
   gn_address_space memory = launch->memory;
   memory.count -= shader->format_count == 0 && memory.count > 1;

   gn_vector_case test = {.uniform_buffers = words_of(owner, launch->uniform_buffers),
                          .memory = words_of(owner, memory)};
   memcpy(test.uniforms, launch->uniforms, sizeof(test.uniforms));
   gn_foreach(word, result) {
      uint64_t address = gn_buffer_address(word->buffer) + word->index * sizeof(uint32_t);
      gn_push(owner, &test.expected,
              (gn_vector_word){.address = address, .word = word->value, .near = word->near});
   }
   return test;
}

uint32_t gn_export_vector(FILE *out, const char *name, const gn_case *fuzz_case,
                          const gn_program *program, gn_context *scratch)
{
   gn_code *code = gn_decode(scratch, program);
   gn_check_code(code);
   const char *features = gn_vector_remarks(code, code);
   char *remarks = gn_alloc(code, GN_KIND_STRING, sizeof(description) + strlen(features));
   stpcpy(stpcpy(remarks, description), features);
   gn_write_vector(out, name, remarks, program);
   gn_free(code);

   uint32_t count = 0;
   for (uint32_t i = 0; i < fuzz_case->inputs.count; i++) {
      const gn_memory *input = &fuzz_case->inputs.items[i];
      gn_portable_result *result =
         gn_portable_run(scratch, fuzz_case->shader, input, gn_fuel_for_case(fuzz_case));
      if (!result)
         continue;
      gn_vector_case test =
         vector_case(result, fuzz_case->shader, gn_prepare_launch(result, program, input), result);
      test.number = count++;
      gn_write_vector_case(out, program, &test);
      gn_free(result);
   }
   return count;
}
