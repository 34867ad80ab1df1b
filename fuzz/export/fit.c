#include "fuzz/export/fit.h"

#include <xxhash.h>

#include "fuzz/case_bytes.h"
#include "fuzz/export/doubts.h"
#include "fuzz/export/floats.h"
#include "fuzz/export/serialize.h"
#include "fuzz/round_trip.h"
#include "ir/builder.h"
#include "passes/pass.h"

enum {
   /* Settling one float can unsettle the next, so a long program may need more rounds than this. */
   MAX_ROUNDS = 16,
   MAX_TRIES = 200,
};

/* ---- Stores ---- */

/* Makes the buffer one word longer than it is in any input, and returns that word's index. */
static uint32_t add_tally(gn_case *fuzz_case, uint32_t buffer)
{
   uint32_t index = 0;
   gn_foreach(input, &fuzz_case->inputs)
      index = GN_MAX(index, input->buffers[buffer].count);
   gn_foreach(input, &fuzz_case->inputs) {
      gn_buffer old = input->buffers[buffer];
      uint32_t *words = gn_array(fuzz_case, uint32_t, index + 1);
      for (uint32_t i = 0; i < old.count; i++)
         words[i] = old.words[i];
      input->buffers[buffer] = (gn_buffer){words, index + 1};
   }
   return index;
}

static gn_instr *sum_of_lanes(gn_builder *b, gn_instr *value)
{
   if (value->type.bits > 32) {
      gn_instr *high = gn_build(b, GN_OP_USHR, value, gn_build_const(b, value->type, 32), NULL);
      value = gn_build(b, GN_OP_IADD, value, high, NULL);
   }
   if (value->type.bits != 32)
      value = gn_build_conversion(b, GN_OP_ZEXT, 32, value);
   gn_instr *sum = value;
   for (uint8_t lane = 1; lane < value->type.lanes; lane++) {
      sum = gn_build_instr(b, GN_OP_IADD, GN_WORD, 0, (gn_instr *[]){sum, value}, 2);
      sum->operands[1].swizzle[0] = lane;
   }
   return sum;
}

/* Reads back what was stored, and adds it to the tally, where no later store can hide it. */
static void add_to_tally(gn_function *function, const gn_instr *store, uint32_t tally)
{
   gn_builder builder = {function, store->block, store->next}, *b = &builder;
   uint32_t buffer = store->immediate;
   gn_instr *index = gn_operand(store, 0);
   gn_instr *seen = gn_build_instr(b, GN_OP_LOAD, gn_operand(store, 1)->type, buffer, &index, 1);
   seen = sum_of_lanes(b, seen);
   index = gn_build_word(b, tally);
   if (gn_thread_count(function->shader->info) > 1)
      gn_build_instr(b, GN_OP_ATOMIC, GN_WORD, buffer, (gn_instr *[]){index, seen}, 2)->variant =
         GN_OP_IADD;
   else
      gn_build_store(b, buffer, index,
                     gn_build(b, GN_OP_IADD, gn_build_load(b, buffer, index), seen, NULL));
}

static void tally_stores(gn_case *fuzz_case, gn_context *scratch)
{
   uint32_t *tallies = gn_array_of_none(scratch, GN_MAX_BUFFERS);
   gn_foreach_function(function, fuzz_case->shader) {
      gn_foreach_block(block, function) {
         gn_foreach_instr_safe(instr, block) {
            if (instr->op != GN_OP_STORE)
               continue;
            if (tallies[instr->immediate] == GN_NONE)
               tallies[instr->immediate] = add_tally(fuzz_case, instr->immediate);
            add_to_tally(function, instr, tallies[instr->immediate]);
         }
      }
   }
}

/* ---- Floats ---- */

/* Even those that never run, since C would need its maths library for them. */
static void replace_table_functions(gn_shader *shader)
{
   static const gn_op roundings[] = {GN_OP_FFLOOR, GN_OP_FCEIL, GN_OP_FTRUNC, GN_OP_FROUND};
   gn_foreach_function(function, shader) {
      gn_foreach_block(block, function) {
         gn_foreach_instr(instr, block) {
            if (gn_is_table_function(instr->op))
               instr->op = roundings[instr->op % GN_COUNT_OF(roundings)];
         }
      }
   }
}

/* An operation on integers with the same types. */
static gn_op integer_twin(gn_op op)
{
   const gn_op_info *info = &gn_ops[op];
   if (!gn_op_is(op, GN_READS_FLOAT | GN_MAKES_FLOAT))
      return op;
   if (gn_source_widths(info->operands[0]))
      return GN_OP_ZEXT;
   if (info->result == GN_SLOT_TRUTH)
      return gn_op_is(op, GN_COMMUTES) ? GN_OP_INE : GN_OP_ILT;
   return info->arity == 1 ? GN_OP_INEG : GN_OP_IADD;
}

/* If some input's result is in doubt, replaces the floats that were open on it. */
static bool settle_floats(gn_case *fuzz_case, const gn_export_format *format, gn_context *scratch)
{
   bool changed = false;
   gn_foreach(input, &fuzz_case->inputs) {
      gn_doubting_run *run = gn_run_with_doubts(scratch, format, fuzz_case->shader, input);
      for (uint32_t i = 0; run->doubt && i < run->open_floats.count; i++, changed = true) {
         gn_instr *instr = (gn_instr *)run->open_floats.items[i];
         instr->op = integer_twin(instr->op);
         instr->variant = 0;
      }
      gn_free(run);
   }
   return changed;
}

/* ---- Cases ---- */

static const char *drop_doubtful_inputs(gn_case *fuzz_case, const gn_export_format *format,
                                        gn_context *scratch)
{
   const char *doubt = "it has no input";
   uint32_t kept = 0;
   gn_foreach(input, &fuzz_case->inputs) {
      gn_doubting_run *run = gn_run_with_doubts(scratch, format, fuzz_case->shader, input);
      doubt = run->doubt;
      if (!doubt)
         fuzz_case->inputs.items[kept++] = *input;
      gn_free(run);
   }
   fuzz_case->inputs.count = kept;
   return kept ? NULL : doubt;
}

typedef struct {
   const gn_export_format *format;
   const gn_shader *shader;
} trial;

static void print_trial(FILE *out, const void *subject, gn_context *scratch)
{
   const trial *t = subject;
   gn_export(gn_exporter_create(scratch, t->format, out),
             gn_serialize_for(scratch, t->format, t->shader, scratch), scratch);
}

static void export_trial(gn_context *scratch, void *data)
{
   gn_printed(scratch, print_trial, data);
}

static bool can_express(const gn_export_format *format, const gn_shader *shader,
                        gn_context *scratch)
{
   gn_error error;
   if (gn_try(scratch, export_trial, &(trial){format, shader}, &error))
      return true;
   if (error.failure != GN_OVER_LIMIT)
      gn_raise(scratch, &error);
   return false;
}

const char *gn_fit_case(gn_case *fuzz_case, const gn_export_format *format, gn_context *scratch)
{
   gn_shader *shader = fuzz_case->shader;
   if (format == &gn_export_spirv && shader->format_count &&
       shader->info->buffer_count == GN_MAX_BUFFERS)
      return "its mailbox would be a ninth buffer, which cannot be imported";
   fuzz_case->schedule = (gn_schedule){0};
   tally_stores(fuzz_case, scratch);
   replace_table_functions(shader);
   for (unsigned round = 0; round < MAX_ROUNDS && settle_floats(fuzz_case, format, scratch);)
      round++;
   const char *doubt = drop_doubtful_inputs(fuzz_case, format, scratch);
   return doubt || can_express(format, shader, scratch) ? doubt : "the format cannot express it";
}

gn_case *gn_generate_for(void *owner, const gn_export_format *format, uint64_t seed,
                         gn_block_range blocks)
{
   const char *reason = NULL;
   for (uint32_t attempt = 0; attempt < MAX_TRIES; attempt++) {
      gn_context *scratch = gn_context_create(owner);
      uint64_t dice = XXH64(&attempt, sizeof(attempt), seed);
      gn_bytes bytes = gn_generate(scratch, dice, blocks);
      gn_case *fuzz_case = gn_case_decode(scratch, bytes.items, bytes.count);
      if (format == &gn_export_spirv && dice % 2)
         gn_run_pass(&gn_pass_structurize, fuzz_case->shader, scratch);
      reason = gn_fit_case(fuzz_case, format, scratch);
      if (!reason)
         gn_give(owner, fuzz_case);
      gn_free(scratch);
      if (!reason)
         return fuzz_case;
   }
   gn_fail(owner, GN_OVER_LIMIT, "none of %u cases fits the format '%s'; as for the last, %s",
           MAX_TRIES, format->name, reason);
}
