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
   STORE_SIZE = 3, /* an index, a value and the store */
};

typedef struct {
   gn_function *function;
   bool is_called;
   bool *changes_local, *changes_register;
   gn_indices changed_locals, changed_registers;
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

static void note_change(inliner *in, bool *changes, gn_indices *changed, uint32_t number)
{
   if (!changes[number])
      gn_push(in->scratch, changed, number);
   changes[number] = true;
}

/* Returns the function's own size. */
static uint64_t survey(inliner *in, callee *self)
{
   const gn_function *function = self->function;
   uint64_t size = function->graph->block_count;
   self->changes_local = gn_array(in->scratch, bool, function->locals.count);
   self->changes_register = gn_array(in->scratch, bool, function->register_count);
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         size++;
         if (instr->op == GN_OP_CALL)
            in->callees[instr->immediate].is_called = true;
         else if (instr->op == GN_OP_STORE_LOCAL)
            note_change(in, self->changes_local, &self->changed_locals, instr->immediate);
         else if (instr->op == GN_OP_WRITE || instr->op == GN_OP_WRITE_AT)
            note_change(in, self->changes_register, &self->changed_registers, instr->immediate);
      }
   }
   return self->size = size;
}

static uint64_t size_of_resets(const callee *self)
{
   uint64_t elements = 0;
   gn_foreach(local, &self->changed_locals)
      elements += gn_element_count(self->function->locals.items[*local]);
   gn_foreach(reg, &self->changed_registers)
      elements += self->function->registers[*reg].length;
   return STORE_SIZE * elements;
}

static void check_growth(inliner *in, uint64_t input_size)
{
   uint64_t limit = MAX_GROWTH_FACTOR * input_size + MAX_GROWTH_BEYOND;
   for (uint32_t number = in->main->shader->function_count; number-- > 0;) {
      callee *self = &in->callees[number];
      if (!self->is_called)
         continue;
      self->size += number > 0 ? size_of_resets(self) : 0;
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
}

/* ---- Copying ---- */

static void store_element(gn_builder *b, gn_op op, uint32_t array, uint32_t element,
                          gn_instr *value)
{
   gn_build_instr(b, op, GN_VOID, array, (gn_instr *[]){gn_build_word(b, element), value}, 2);
}

static void reset_state(gn_builder *b, const callee *self)
{
   gn_foreach(number, &self->changed_locals) {
      const gn_variable *local = self->function->locals.items[*number];
      gn_instr *zero = local->initializer ? NULL : gn_build_const(b, local->type, 0);
      for (uint32_t i = 0, count = gn_element_count(local); i < count; i++)
         store_element(b, GN_OP_STORE_LOCAL, self->first_local + *number, i,
                       zero ? zero : gn_build_lanes(b, local->type, gn_initial_value(local, i)));
   }
   gn_foreach(number, &self->changed_registers) {
      gn_register reg = self->function->registers[*number];
      gn_instr *zero = gn_build_const(b, reg.type, 0);
      if (reg.length == 1)
         gn_build_write(b, self->first_register + *number, zero);
      for (uint32_t i = 0; reg.length > 1 && i < reg.length; i++)
         store_element(b, GN_OP_WRITE_AT, self->first_register + *number, i, zero);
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
   reset_state(&ahead, self);
   if (gn_has_result(call)) {
      if (self->result == GN_NONE)
         self->result = gn_register_create(in->main, call->type);
      gn_build_write(&ahead, self->result, gn_build_const(&ahead, call->type, 0));
   }

   uint32_t first = gn_clone_region(draft, &self->cloner, gn_dominance_of(self->function)->order,
                                    self->function->graph->block_count);
   gn_rewire_jump(draft, call->block->index, (gn_link){first, 0});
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
