#include <xxhash.h>

#include "fuzz/inputs.h"
#include "ir/evaluate.h"

enum {
   MIN_WORDS = 256,
   FLOAT_RANGE = 6,
   GROWTH = 8, /* of buffers that were too short */
   TRIAL_INSTRUCTIONS = 1 << 22,
   TRIAL_RUNS = 3, /* of that length, for all inputs together */
};

/* One input for each: its words are random, and have no bits but these. */
static const uint32_t masks[] = {0, 1, 1, 1, 3, 3, 15, UINT32_MAX};

typedef struct {
   uint64_t counter;
   uint32_t mask;
   unsigned float_bits; /* if not 0, the words hold small whole floats of this width instead */
} word_source;

static uint32_t next_word(word_source *source)
{
   uint64_t random = XXH3_64bits_withSeed("", 0, source->counter++);
   uint32_t word = (uint32_t)random & source->mask;

   for (unsigned done = 0; source->float_bits && done < 32; done += source->float_bits) {
      uint16_t part = (uint16_t)(random >> done);
      double value = (1 + (part >> 1) % FLOAT_RANGE) * (part & 1 ? -1 : 1);
      word |= (uint32_t)gn_float_encode(source->float_bits, value) << done;
   }
   return word;
}

static void fill(uint32_t *words, uint32_t count, word_source *source)
{
   for (uint32_t i = 0; i < count; i++)
      words[i] = next_word(source);
}

static void add_input(gn_case *fuzz_case, word_source *source)
{
   const gn_info *info = fuzz_case->shader->info;
   uint32_t size = GN_MAX((uint32_t)gn_fuel_for(fuzz_case->shader->main->graph), MIN_WORDS);

   if (fuzz_case->default_words)
      size = fuzz_case->default_words;
   gn_case_add_input(fuzz_case);
   for (uint32_t buffer = 0; buffer < info->buffer_count; buffer++)
      fill(gn_case_add_buffer(fuzz_case, buffer, size), size, source);
   if (info->uniform_words > 0)
      fill(gn_case_add_uniforms(fuzz_case, info->uniform_words), info->uniform_words, source);
}

/* As a set of widths. */
static unsigned floats_read(const gn_shader *shader)
{
   unsigned widths = 0;

   gn_foreach_function(function, shader) {
      gn_foreach_block(block, function) {
         gn_foreach_instr(instr, block) {
            /* The shader may not have been validated. */
            if (gn_op_is(instr->op, GN_READS_FLOAT) && instr->operand_count > 0)
               widths |= gn_operand(instr, 0)->type.bits;
         }
      }
   }
   return widths;
}

void gn_add_default_inputs(gn_case *fuzz_case)
{
   word_source source = {0};
   unsigned widths = floats_read(fuzz_case->shader);

   for (size_t input = 0; input < GN_COUNT_OF(masks); input++) {
      source.mask = masks[input];
      add_input(fuzz_case, &source);
   }
   source.mask = 0;
   for (source.float_bits = 16; source.float_bits <= 32; source.float_bits *= 2) {
      if (widths & source.float_bits)
         add_input(fuzz_case, &source);
   }
}

/* The long blocks count for more, since they may be where the time goes. */
uint64_t gn_trial_fuel(const gn_shader *shader)
{
   uint64_t total = 0, squares = 0;

   gn_foreach_function(function, shader) {
      gn_foreach_block(block, function) {
         uint64_t length = 1;
         gn_foreach_instr(instr, block)
            length += instr->op != GN_OP_CONST;
         total += length;
         squares += length * length;
      }
   }
   return GN_MAX(TRIAL_INSTRUCTIONS / (squares / total + 1), gn_fuel_for_shader(shader));
}

typedef struct {
   uint64_t longest; /* of the runs that finished */
   bool left_bounds;
} trials;

/* From the last input, which has the most varied words. Those that there is no time for go. */
static trials try_inputs(gn_case *fuzz_case, uint64_t fuel)
{
   gn_inputs all = fuzz_case->inputs;
   trials seen = {0};

   fuzz_case->inputs = (gn_inputs){0};
   for (uint64_t used = 0; all.count && used < TRIAL_RUNS * fuel;) {
      gn_push(fuzz_case, &fuzz_case->inputs, gn_pop(&all));
      gn_execution *run =
         gn_interpret(fuzz_case, fuzz_case->shader, &gn_last(&fuzz_case->inputs), fuel);
      if (run->outcome == GN_FINISHED)
         seen.longest = GN_MAX(seen.longest, run->fuel_used);
      seen.left_bounds |= run->outcome == GN_OUT_OF_BOUNDS;
      used += run->fuel_used;
      gn_free(run);
   }
   return seen;
}

uint64_t gn_add_tried_inputs(gn_case *fuzz_case)
{
   uint64_t fuel = gn_trial_fuel(fuzz_case->shader);

   for (uint32_t *words = &fuzz_case->default_words;; fuzz_case->inputs.count = 0) {
      gn_add_default_inputs(fuzz_case);
      trials seen = try_inputs(fuzz_case, fuel);
      if (seen.longest || !seen.left_bounds || *words == GN_MAX_DEFAULT_WORDS)
         return seen.longest ? seen.longest : fuel;
      *words = GN_MIN(*words * GROWTH, GN_MAX_DEFAULT_WORDS);
   }
}
