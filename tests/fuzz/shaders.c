/* Each shader in tests/shaders gives the same results on lavapipe, in the interpreter and in
 * simulated Midgard code. With the argument `all`, that is for every way of compiling it. */
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/generator/random.h"
#include "ir/evaluate.h"
#include "tests/support/cases.h"
#include "tests/support/tools.h"
#include "tests/support/vulkan.h"

/* As in tests/shaders/common.glsl. */
enum {
   ROUGH_BUFFER = 2,
   UNIFORM_BINDING = 4,
   PUSH_WORDS = 4,
   GROUPS = 2,
};

enum {
   FEWEST_SHADERS = 30
};

/* Relative, or absolute for a number below 1. */
#define TOLERANCE 1e-3

/* Each makes variant.spv of $shader, or of the plain.spv that is made first. */
static const char *const variants[] = {
   "glslangValidator -V --quiet $shader -o plain.spv && cp plain.spv variant.spv",
   "spirv-opt -O plain.spv -o variant.spv",
   "spirv-opt -Os plain.spv -o variant.spv",
   "glslangValidator --target-env vulkan1.1 -gV --quiet $shader -o variant.spv",
   "glslangValidator --target-env vulkan1.3 -g --quiet $shader -o variant.spv",
   "spirv-opt --target-env=vulkan1.3 -O variant.spv -o variant.spv",
};

static size_t variant_count = 2;

static void fill(uint32_t *words, uint32_t count, gn_random *random)
{
   for (uint32_t i = 0; i < count; i++)
      words[i] = (uint32_t)gn_random_bits(random);
}

static gn_case *case_of(gn_context *heap, const void *module, size_t size)
{
   gn_loader loader = {.bytes = module, .size = size, .skip_inputs = true};
   gn_case *fuzz_case = load_next(heap, &loader).fuzz_case;
   gn_info *info = fuzz_case->shader->info;
   uint32_t words = fuzz_case->default_words;
   gn_random random = {1};

   info->groups[0] = GROUPS;
   gn_case_add_input(fuzz_case);
   for (uint32_t i = 0; i < info->buffer_count; i++)
      fill(gn_case_add_buffer(fuzz_case, i, words), i == ROUGH_BUFFER ? 0 : words, &random);
   fill(gn_case_add_uniforms(fuzz_case, info->uniform_words), info->uniform_words, &random);
   return fuzz_case;
}

static uint32_t *copy_words(gn_context *heap, gn_buffer buffer)
{
   return gn_copy(heap, GN_KIND_DATA, buffer.words, buffer.count * sizeof(uint32_t));
}

static vulkan_job job_of(gn_context *heap, const gn_case *fuzz_case)
{
   const gn_memory *input = fuzz_case->inputs.items;
   gn_buffer uniforms = input->uniforms;
   vulkan_job job = {.groups = {GROUPS, 1, 1}};

   for (uint32_t i = 0; i < fuzz_case->shader->info->buffer_count; i++)
      job.buffers[job.buffer_count++] =
         (vulkan_buffer){i, false, copy_words(heap, input->buffers[i]), input->buffers[i].count};
   if (uniforms.count) {
      job.buffers[job.buffer_count++] =
         (vulkan_buffer){UNIFORM_BINDING, true, uniforms.words, uniforms.count};
      job.push_words = &uniforms.words[uniforms.count - PUSH_WORDS];
      job.push_count = PUSH_WORDS;
   }
   return job;
}

static bool agree(uint32_t buffer, uint32_t ours, uint32_t theirs)
{
   double a = gn_float_decode(32, ours), b = gn_float_decode(32, theirs);
   return buffer == ROUGH_BUFFER ? fabs(a - b) <= TOLERANCE * fmax(fabs(b), 1) : ours == theirs;
}

/* Returns how many words differ. */
static uint32_t compare(gn_context *heap, const gn_case *fuzz_case, const vulkan_job *job)
{
   const gn_shader *shader = fuzz_case->shader;
   gn_execution *run = gn_interpret(heap, shader, fuzz_case->inputs.items, UINT32_MAX);
   uint32_t differences = 0;

   assert_int_equal(run->outcome, GN_FINISHED);
   assert_true(run->stores.count >= GROUPS);
   for (uint32_t buffer = 0; buffer < shader->info->buffer_count; buffer++) {
      const uint32_t *ours = run->memory.buffers[buffer].words,
                     *theirs = job->buffers[buffer].words;
      for (uint32_t i = 0; i < job->buffers[buffer].count; i++) {
         if (!agree(buffer, ours[i], theirs[i]) && differences++ == 0)
            print_error("buffer %u, word %u: 0x%x in the interpreter, and 0x%x on lavapipe\n",
                        buffer, i, ours[i], theirs[i]);
      }
   }
   return differences;
}

/* The oracles compare each form, and the machine code, with the interpreter. */
static void assert_compiles_right(gn_context *heap, gn_case *fuzz_case)
{
   gn_case *settings = case_from(heap, "gnarl 1\n"
                                       "schedule fuel=1000 structurize cleanup sweep midgard "
                                       "if-to-select unroll cleanup from-ssa midgard=3\n"
                                       "shader unused\nfunction main {\nb0:\nreturn\n}\n");

   fuzz_case->schedule = settings->schedule;
   gn_verdict verdict = must_pass(heap, fuzz_case, &gn_target_pipeline);
   assert_int_equal(verdict.finished, 1);
   assert_int_equal(verdict.executions_checked, fuzz_case->schedule.count - 1);
}

static bool variant_agrees(vulkan *device, const char *path, const char *variant)
{
   gn_context *heap = gn_heap_create(GN_HEAP_CHECKED);
   size_t size;

   assert_int_equal(setenv("shader", path, true), 0);
   assert_runs(variant);
   const void *module = read_file(heap, "variant.spv", &size);
   gn_case *fuzz_case = case_of(heap, module, size);
   vulkan_job job = job_of(heap, fuzz_case);
   job.module = module;
   job.module_size = size;
   vulkan_run(device, &job);

   uint32_t differences = compare(heap, fuzz_case, &job);
   if (differences)
      print_error("%u words differ for %s, after: %s\n", differences, path, variant);
   assert_compiles_right(heap, fuzz_case);
   gn_heap_destroy(heap);
   return differences == 0;
}

static void real_shaders_agree_everywhere(void **state)
{
   glob_t paths;
   size_t agreed = 0;

   require_tool("glslangValidator");
   require_tool("spirv-opt");
   vulkan *device = vulkan_open();
   if (!device)
      skip();
   assert_int_equal(glob(source_path(*state, "tests/shaders/*.comp"), 0, NULL, &paths), 0);
   for (size_t i = 0; i < paths.gl_pathc; i++) {
      for (size_t variant = 0; variant < variant_count; variant++)
         agreed += variant_agrees(device, paths.gl_pathv[i], variants[variant]);
   }
   print_message("# %zu modules of %zu shaders agree\n", agreed, paths.gl_pathc);
   assert_true(paths.gl_pathc >= FEWEST_SHADERS);
   assert_int_equal(agreed, paths.gl_pathc * variant_count);
   globfree(&paths);
   vulkan_close(device);
}

int main(int argc, char **argv)
{
   const struct CMUnitTest tests[] = {folder_test(real_shaders_agree_everywhere)};

   if (argc > 1 && strcmp(argv[1], "all") == 0)
      variant_count = GN_COUNT_OF(variants);
   return cmocka_run_group_tests(tests, NULL, NULL);
}
