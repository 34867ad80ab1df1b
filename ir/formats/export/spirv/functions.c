/* Signatures, calls, and the instructions inside a block.
 *
 * A kernel has no variables for its buffers, and no private ones. So each of its functions takes a
 * pointer to all of those, after its own parameters.
 */
#include "ir/formats/export.h"
#include "ir/formats/export/spirv/writer.h"

typedef struct {
   uint32_t type, *id;
} passed_pointer;

typedef struct {
   passed_pointer items[MAX_SPIRV_PARAMETERS];
   uint32_t count;
} pointer_list;

static void pass(const spirv_writer *w, const gn_function *callee, pointer_list *list,
                 passed_pointer pointer)
{
   gn_spirv_limit(w, callee->parameters.count + list->count + 1, MAX_SPIRV_PARAMETERS,
                  "parameters, buffers and private variables for a function of a kernel");
   list->items[list->count++] = pointer;
}

static void list_pointers(spirv_writer *w, const gn_function *callee, pointer_list *list)
{
   const gn_shader *shader = w->shader;
   list->count = 0;
   if (!w->is_kernel)
      return;
   uint32_t word = gn_spirv_type(w, GN_WORD);
   uint32_t buffer = gn_spirv_pointer_type(w, SpvStorageClassCrossWorkgroup, word);
   for (uint32_t i = 0; i < shader->info->buffer_count + (shader->format_count > 0); i++)
      pass(w, callee, list, (passed_pointer){buffer, &w->buffers[i]});
   if (shader->info->uniform_words)
      pass(w, callee, list,
           (passed_pointer){gn_spirv_pointer_type(w, SpvStorageClassUniformConstant, word),
                            &w->uniforms});
   for (uint32_t i = 0; callee != shader->main && i < w->privates.count; i++) {
      uint32_t number = w->privates.items[i];
      pass(w, callee, list,
           (passed_pointer){gn_spirv_private_pointer_type(w, shader->globals.items[number]),
                            &w->globals[number]});
   }
}

void gn_spirv_begin_function(spirv_writer *w, uint32_t number)
{
   const gn_function *function = w->function = w->shader->functions[number];
   pointer_list pointers;
   list_pointers(w, function, &pointers);
   uint32_t own = function->parameters.count, count = own + pointers.count;
   uint32_t signature[2 + MAX_SPIRV_PARAMETERS] = {0, gn_spirv_type(w, function->result)};
   for (uint32_t i = 0; i < count; i++)
      signature[2 + i] = i < own ? gn_spirv_type(w, function->parameters.items[i]->type)
                                 : pointers.items[i - own].type;
   STATEMENT(w, SpvOpFunction, signature[1], w->first_function + number, SpvFunctionControlMaskNone,
             gn_spirv_declare(w, SpvOpTypeFunction, signature, 2 + count));

   w->first_parameter = gn_spirv_ids(w, count);
   for (uint32_t i = 0; i < count; i++) {
      STATEMENT(w, SpvOpFunctionParameter, signature[2 + i], w->first_parameter + i);
      if (i >= own)
         *pointers.items[i - own].id = w->first_parameter + i;
   }
   STATEMENT(w, SpvOpLabel, gn_spirv_ids(w, 1));
   w->values = gn_array(w->scratch, uint32_t, function->index_count);
   gn_spirv_declare_locals(w);
}

static uint32_t call(spirv_writer *w, const gn_instr *instr)
{
   const gn_function *callee = w->shader->functions[instr->immediate];
   pointer_list pointers;
   list_pointers(w, callee, &pointers);
   uint32_t own = instr->operand_count, count = own + pointers.count;
   uint32_t words[2 + MAX_SPIRV_PARAMETERS] = {gn_spirv_type(w, callee->result),
                                               w->first_function + instr->immediate};
   for (uint32_t i = 0; i < count; i++)
      words[2 + i] = i < own ? gn_spirv_operand(w, instr, i) : *pointers.items[i - own].id;
   return gn_spirv_define(w, &w->code, SpvOpFunctionCall, words, 2 + count);
}

static uint32_t constant(spirv_writer *w, const gn_instr *instr)
{
   gn_lanes value = gn_const_lanes(instr);
   return gn_spirv_constant(w, instr->type, &value);
}

void gn_spirv_instr(spirv_writer *w, const gn_instr *instr)
{
   uint32_t *id = &w->values[instr->index];
   switch (gn_is_undefined(w->shader, instr) ? GN_OP_UNDEF : instr->op) {
   case GN_OP_CONST: *id = constant(w, instr); break;
   case GN_OP_UNDEF: *id = gn_spirv_splat(w, instr->type, 0); break;
   case GN_OP_PARAMETER: *id = w->first_parameter + instr->immediate; break;
   case GN_OP_RESULT: STATEMENT(w, SpvOpStore, w->result, gn_spirv_operand(w, instr, 0)); break;
   case GN_OP_CALL: *id = call(w, instr); break;
   case GN_OP_PRINT: gn_spirv_print(w, instr); break;
   case GN_OP_BARRIER: gn_spirv_barrier(w); break;
   case GN_OP_LOCAL_ID:
   case GN_OP_GROUP_ID:
   case GN_OP_GLOBAL_ID: *id = gn_spirv_thread_id(w, instr->op, instr->immediate); break;
   default: *id = gn_op_is(instr->op, GN_ALU) ? gn_spirv_alu(w, instr) : gn_spirv_access(w, instr);
   }
}

void gn_spirv_return(spirv_writer *w)
{
   if (w->result)
      STATEMENT(w, SpvOpReturnValue,
                VALUE(w, SpvOpLoad, gn_spirv_type(w, w->function->result), w->result));
   else
      gn_spirv_append(w, &w->code, SpvOpReturn, NULL, 0);
}
