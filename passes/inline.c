/* Copies each callee into main, until main is the only function.
 *
 * Only main grows, and calls in a copy are met in their turn, so the cost is that of the result.
 * Functions do not recurse, so all copies of one can share one set of locals and registers, which
 * each call sets anew.
 */

#include "ir/builder.h"
#include "ir/clone_region.h"
#include "passes/pass.h"
#include "passes/reshape.h"

/* Calls can double a program's size with each function. Instructions and blocks count alike. */
enum {
   MAX_GROWTH_FACTOR = 16,
   MAX_GROWTH_BEYOND = 1 << 18,
};

enum {
   MAX_STORES_IN_LINE = 16, /* a longer array is reset by a loop, which is no larger */
   STORE_SIZE = 3,          /* an index, a value and the store */
};

/* A local or a register that a function changes. */
typedef struct {
   const gn_variable *initialized; /* NULL if it starts as zeros */
   gn_op op;                       /* stores an element */
   gn_type type;
   uint32_t number, length;
   uint32_t original; /* a local that keeps the initializer for a loop to copy, or GN_NONE */
} reset;

typedef struct {
   gn_function *function;
   bool is_called;
   GN_VECTOR(reset) resets;
   uint64_t size;                                /* of a copy, with all that it calls */
   uint32_t first_local, first_register, result; /* in main */
   gn_cloner cloner;
} callee;

typedef struct {
   gn_function *main;
   gn_context *scratch;
   callee *callees; /* by function */
   gn_rewiring *draft;
} inliner;

/* ---- Planning ---- */

static reset reset_for(const gn_function *function, const gn_instr *store)
{
   if (store->op == GN_OP_STORE_LOCAL) {
      const gn_variable *local = gn_variable_of(function, store);
      return (reset){local->initializer ? local : NULL, store->op, local->type, store->immediate,
                     gn_element_count(local),           GN_NONE};
   }
   gn_register reg = function->registers[store->immediate];
   return (reset){NULL,       reg.length == 1 ? GN_OP_WRITE : GN_OP_WRITE_AT,
                  reg.type,   store->immediate,
                  reg.length, GN_NONE};
}

/* Returns the function's own size. */
static uint64_t survey(inliner *in, callee *self)
{
   const gn_function *function = self->function;
   bool *is_reset = gn_array(in->scratch, bool, function->locals.count + function->register_count);
   self->size = function->graph->block_count;
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         self->size++;
         if (instr->op == GN_OP_CALL)
            in->callees[instr->immediate].is_called = true;
         if (instr->op != GN_OP_STORE_LOCAL && instr->op != GN_OP_WRITE &&
             instr->op != GN_OP_WRITE_AT)
            continue;
         uint32_t place =
            instr->immediate + (instr->op == GN_OP_STORE_LOCAL ? 0 : function->locals.count);
         if (!is_reset[place])
            gn_push(in->scratch, &self->resets, reset_for(function, instr));
         is_reset[place] = true;
      }
   }
   return self->size;
}

static void check_growth(inliner *in, uint64_t input_size)
{
   uint64_t limit = MAX_GROWTH_FACTOR * input_size + MAX_GROWTH_BEYOND;
   for (uint32_t number = in->main->shader->function_count; number-- > 0;) {
      callee *self = &in->callees[number];
      if (!self->is_called)
         continue;
      for (uint32_t i = 0; number > 0 && i < self->resets.count; i++)
         self->size += STORE_SIZE * GN_MIN(self->resets.items[i].length, MAX_STORES_IN_LINE);
      gn_foreach_block(block, self->function) {
         gn_foreach_instr(instr, block) {
            if (instr->op == GN_OP_CALL)
               self->size += in->callees[instr->immediate].size;
         }
      }
      if (self->size > limit)
         gn_fail(in->scratch, GN_OVER_LIMIT,
                 "inlining would make more than %llu instructions and blocks",
                 (unsigned long long)limit);
   }
}

static void move_in(inliner *in, callee *self)
{
   const gn_function *function = self->function;
   self->first_local = in->main->locals.count;
   self->first_register = in->main->register_count;
   self->result = GN_NONE;
   self->cloner = gn_cloner_create(in->scratch, function);
   gn_foreach(local, &function->locals)
      gn_variable_copy(in->main, &in->main->locals, *local);
   for (uint32_t i = 0; i < function->register_count; i++) {
      uint32_t reg = gn_register_create(in->main, function->registers[i].type);
      in->main->registers[reg] = function->registers[i];
   }
   gn_foreach(array, &self->resets) {
      array->number += array->op == GN_OP_STORE_LOCAL ? self->first_local : self->first_register;
      if (array->initialized && array->length > MAX_STORES_IN_LINE) {
         array->original = in->main->locals.count;
         gn_variable_copy(in->main, &in->main->locals, array->initialized);
      }
   }
}

/* ---- Copying ---- */

/* Leaves the builder in a new block behind the loop. */
static void reset_in_loop(inliner *in, gn_builder *b, const reset *array)
{
   uint32_t counter = gn_register_create(in->main, GN_WORD);
   gn_build_write(b, counter, gn_build_word(b, 0));
   gn_block *loop = gn_rewire_add_block(in->draft, 2);
   gn_rewire_jump(in->draft, b->block->index, (gn_link){loop->index, 0});

   *b = gn_at_end(in->main, loop);
   gn_instr *index = gn_build_read(b, counter);
   gn_instr *value = array->original == GN_NONE ? gn_build_const(b, array->type, 0)
                                                : gn_build_instr(b, GN_OP_LOAD_LOCAL, array->type,
                                                                 array->original, &index, 1);
   gn_build_instr(b, array->op, GN_VOID, array->number, (gn_instr *[]){index, value}, 2);
   gn_instr *next = gn_build(b, GN_OP_IADD, index, gn_build_word(b, 1), NULL);
   gn_build_write(b, counter, next);
   gn_build(b, GN_OP_BRANCH, gn_build(b, GN_OP_ULT, next, gn_build_word(b, array->length), NULL),
            NULL, NULL);

   *b = gn_at_end(in->main, gn_rewire_add_block(in->draft, 0));
   gn_links(in->draft, loop->index)[0] = (gn_link){loop->index, 0};
   gn_links(in->draft, loop->index)[1] = (gn_link){b->block->index, 0};
}

static void reset_in_line(gn_builder *b, const reset *array)
{
   for (uint32_t i = 0; i < array->length; i++) {
      gn_instr *value = array->initialized
                           ? gn_build_lanes(b, array->type, gn_initial_value(array->initialized, i))
                           : gn_build_const(b, array->type, 0);
      if (array->op == GN_OP_WRITE)
         gn_build_write(b, array->number, value);
      else
         gn_build_instr(b, array->op, GN_VOID, array->number,
                        (gn_instr *[]){gn_build_word(b, i), value}, 2);
   }
}

static void adapt_copy(const callee *self, const gn_instr *call, gn_block *copy)
{
   gn_foreach_instr_safe(instr, copy) {
      if (instr->op == GN_OP_PARAMETER) {
         gn_instr_replace(instr, gn_operand(call, instr->immediate));
      } else if (instr->op == GN_OP_RESULT) {
         instr->op = GN_OP_WRITE;
         instr->immediate = self->result;
      } else if (gn_ops[instr->op].space == GN_SPACE_LOCAL) {
         instr->immediate += self->first_local;
      } else if (gn_ops[instr->op].space == GN_SPACE_REGISTER) {
         instr->immediate += self->first_register;
      }
   }
}

static void inline_call(inliner *in, gn_instr *call)
{
   gn_rewiring *draft = in->draft;
   callee *self = &in->callees[call->immediate];
   gn_block *rest = gn_rewire_split(draft, call);
   gn_builder ahead = gn_before(in->main, call), behind = {in->main, rest, rest->first};
   gn_foreach(array, &self->resets) {
      if (array->length > MAX_STORES_IN_LINE)
         reset_in_loop(in, &ahead, array);
      else
         reset_in_line(&ahead, array);
   }
   if (gn_has_result(call)) {
      if (self->result == GN_NONE)
         self->result = gn_register_create(in->main, call->type);
      gn_build_write(&ahead, self->result, gn_build_const(&ahead, call->type, 0));
   }

   uint32_t first = gn_clone_region(draft, &self->cloner, gn_dominance_of(self->function)->order,
                                    self->function->graph->block_count);
   gn_rewire_jump(draft, ahead.block->index, (gn_link){first, 0});
   for (uint32_t block = first; block < draft->blocks.count; block++) {
      adapt_copy(self, call, draft->blocks.items[block].block);
      if (gn_link_count(draft, block) == 0)
         gn_rewire_jump(draft, block, (gn_link){rest->index, 0});
   }

   if (gn_has_result(call)) {
      gn_instr *result = gn_build_read(&behind, self->result);
      gn_instr_set_name(result, call->name);
      gn_instr_replace(call, result);
   } else {
      gn_instr_remove(call);
   }
}

static void inline_all_calls(inliner *in)
{
   gn_reshaping reshaping = gn_reshape_begin(in->main, in->scratch);
   in->draft = &reshaping.draft;
   for (uint32_t i = 0; i < in->draft->blocks.count; i++) {
      /* Backwards, so that splitting moves each instruction once. */
      for (gn_instr *instr = in->draft->blocks.items[i].block->last, *previous; instr;
           instr = previous) {
         previous = instr->previous;
         if (instr->op == GN_OP_CALL)
            inline_call(in, instr);
      }
   }
   gn_reshape_finish(&reshaping);
}

static bool inline_functions(gn_shader *shader, gn_context *scratch)
{
   if (shader->function_count == 1)
      return false;

   inliner in = {shader->main, scratch, gn_array(scratch, callee, shader->function_count), NULL};
   uint64_t input_size = 0;
   in.callees[0].is_called = true;
   for (uint32_t number = 0; number < shader->function_count; number++) {
      in.callees[number].function = shader->functions[number];
      input_size += in.callees[number].is_called ? survey(&in, &in.callees[number]) : 0;
   }
   bool has_calls = input_size > in.callees[0].size;
   check_growth(&in, input_size);

   for (uint32_t number = 1; number < shader->function_count; number++) {
      if (in.callees[number].is_called)
         move_in(&in, &in.callees[number]);
   }
   if (has_calls)
      inline_all_calls(&in);
   while (shader->function_count > 1)
      shader->functions[--shader->function_count] = NULL;
   return true;
}

const gn_pass gn_pass_inline = {
   .name = "inline",
   .summary = "Copy all called functions into main, and drop the others",
   .run_on_shader = inline_functions,
};
