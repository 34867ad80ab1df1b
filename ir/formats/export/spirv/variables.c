/* The interface, the variables and the registers. docs/exports.md has the table. */
#include "ir/formats/export.h"
#include "ir/formats/export/spirv/writer.h"

static uint32_t variable_in(spirv_writer *w, gn_indices *section, SpvStorageClass storage,
                            uint32_t type, uint32_t initializer)
{
   uint32_t words[] = {gn_spirv_pointer_type(w, storage, type), storage, initializer};
   return gn_spirv_define(w, section, SpvOpVariable, words, 2 + (initializer != 0));
}

static uint32_t global(spirv_writer *w, SpvStorageClass storage, uint32_t type,
                       uint32_t initializer)
{
   gn_spirv_limit(w, ++w->global_count, MAX_SPIRV_GLOBALS, "global variables");
   return variable_in(w, &w->declarations, storage, type, initializer);
}

uint32_t gn_spirv_local(spirv_writer *w, uint32_t type, uint32_t initializer)
{
   gn_spirv_limit(w, ++w->local_count, MAX_SPIRV_LOCALS, "variables in a function");
   return variable_in(w, &w->code, SpvStorageClassFunction, type, initializer);
}

/* ---- Rows of elements ---- */

static uint32_t array_type(spirv_writer *w, gn_type element, uint32_t length)
{
   return gn_spirv_declare(w, SpvOpTypeArray,
                           WORDS(0, gn_spirv_type(w, element), gn_spirv_word(w, length)));
}

static uint32_t row_type(spirv_writer *w, gn_type element, uint32_t length)
{
   return length > 1 ? array_type(w, element, length) : gn_spirv_type(w, element);
}

static uint32_t type_of(spirv_writer *w, const gn_variable *variable)
{
   return row_type(w, variable->type, gn_element_count(variable));
}

static uint32_t zeros(spirv_writer *w, gn_type element, uint32_t length)
{
   return length > 1 ? gn_spirv_declare(w, SpvOpConstantNull, WORDS(row_type(w, element, length)))
                     : gn_spirv_splat(w, element, 0);
}

/* Room for the words of a constant array, with its type filled in. */
static uint32_t *start_array(spirv_writer *w, gn_type element, uint32_t length)
{
   gn_spirv_limit(w, length, MAX_SPIRV_CONSTITUENTS, "elements in an initializer or in the data");
   uint32_t *words = gn_array_unset(w->scratch, uint32_t, 1 + length);
   words[0] = array_type(w, element, length);
   return words;
}

static uint32_t initial_value(spirv_writer *w, const gn_variable *variable)
{
   uint32_t length = gn_element_count(variable);
   if (!variable->initializer)
      return zeros(w, variable->type, length);
   if (length == 1)
      return gn_spirv_constant(w, variable->type, gn_initial_value(variable, 0));
   uint32_t *words = start_array(w, variable->type, length);
   for (uint32_t i = 0; i < length; i++)
      words[1 + i] = gn_spirv_constant(w, variable->type, gn_initial_value(variable, i));
   return gn_spirv_declare(w, SpvOpConstantComposite, words, 1 + length);
}

/* ---- Outside the functions ---- */

/* `array` must be a type of its own, since no other array may have a stride. */
static uint32_t block_type(spirv_writer *w, uint32_t array, uint32_t stride, SpvDecoration kind)
{
   uint32_t block = gn_spirv_define(w, &w->declarations, SpvOpTypeStruct, WORDS(0, array));
   DECORATE(w, array, SpvDecorationArrayStride, stride);
   DECORATE(w, block, kind);
   gn_spirv_append(w, &w->annotations, SpvOpMemberDecorate,
                   WORDS(block, 0, SpvDecorationOffset, 0));
   return block;
}

static uint32_t bind(spirv_writer *w, uint32_t block, uint32_t binding)
{
   uint32_t variable = global(w, SpvStorageClassUniform, block, 0);
   DECORATE(w, variable, SpvDecorationDescriptorSet, 0);
   DECORATE(w, variable, SpvDecorationBinding, binding);
   return variable;
}

static void declare_bindings(spirv_writer *w)
{
   const gn_info *info = w->shader->info;
   uint32_t words = gn_spirv_declare(w, SpvOpTypeRuntimeArray, WORDS(0, gn_spirv_type(w, GN_WORD)));
   uint32_t block = block_type(w, words, sizeof(uint32_t), SpvDecorationBufferBlock);
   /* A barrier orders accesses to buffers too. */
   if (gn_thread_count(info) > 1)
      gn_spirv_append(w, &w->annotations, SpvOpMemberDecorate,
                      WORDS(block, 0, SpvDecorationCoherent));
   for (uint32_t i = 0; i < info->buffer_count + (w->shader->format_count > 0); i++)
      w->buffers[i] = bind(w, block, i);
   if (!info->uniform_words)
      return;

   uint32_t vectors = gn_spirv_define(w, &w->declarations, SpvOpTypeArray,
                                      WORDS(0, gn_spirv_type(w, (gn_type){32, 4}),
                                            gn_spirv_word(w, (info->uniform_words + 3) / 4)));
   block = block_type(w, vectors, 4 * sizeof(uint32_t), SpvDecorationBlock);
   w->uniforms = bind(w, block, GN_UNIFORMS_BINDING);
}

static void declare_data(spirv_writer *w)
{
   uint32_t length = w->shader->constant_words, *words = start_array(w, GN_WORD, length);
   for (uint32_t i = 0; i < length; i++)
      words[1 + i] = gn_spirv_word(w, w->shader->constant_data[i]);
   w->data = global(w, w->is_kernel ? SpvStorageClassUniformConstant : SpvStorageClassPrivate,
                    words[0], gn_spirv_declare(w, SpvOpConstantComposite, words, 1 + length));
}

static SpvStorageClass storage_of_global(const spirv_writer *w, const gn_variable *variable)
{
   return variable->shared ? SpvStorageClassWorkgroup
          : w->is_kernel   ? SpvStorageClassFunction
                           : SpvStorageClassPrivate;
}

void gn_spirv_declare_globals(spirv_writer *w)
{
   if (!w->is_kernel)
      declare_bindings(w);
   if (w->shader->constant_words)
      declare_data(w);
   w->globals = gn_array(w->scratch, uint32_t, w->shader->globals.count);
   for (uint32_t i = 0; i < w->shader->globals.count; i++) {
      const gn_variable *variable = w->shader->globals.items[i];
      SpvStorageClass storage = storage_of_global(w, variable);
      uint32_t type = type_of(w, variable);
      if (storage == SpvStorageClassFunction)
         gn_push(w->scratch, &w->privates, i);
      else
         w->globals[i] =
            global(w, storage, type, variable->shared ? 0 : initial_value(w, variable));
   }
}

/* ---- In a function ---- */

uint32_t gn_spirv_private_pointer_type(spirv_writer *w, const gn_variable *variable)
{
   return gn_spirv_pointer_type(w, SpvStorageClassFunction, type_of(w, variable));
}

static uint32_t initialized_local(spirv_writer *w, const gn_variable *variable)
{
   uint32_t type = type_of(w, variable);
   return gn_spirv_local(w, type, initial_value(w, variable));
}

static uint32_t zeroed_local(spirv_writer *w, gn_type element, uint32_t length)
{
   uint32_t type = row_type(w, element, length);
   return gn_spirv_local(w, type, zeros(w, element, length));
}

void gn_spirv_declare_locals(spirv_writer *w)
{
   const gn_function *function = w->function;
   w->local_count = 0;
   w->locals = gn_array(w->scratch, uint32_t, function->locals.count + function->register_count);
   w->registers = w->locals + function->locals.count;
   for (uint32_t i = 0; i < function->locals.count; i++)
      w->locals[i] = initialized_local(w, function->locals.items[i]);
   for (uint32_t i = 0; i < function->register_count; i++)
      w->registers[i] = zeroed_local(w, function->registers[i].type, function->registers[i].length);
   w->result = function->result.bits ? zeroed_local(w, function->result, 1) : 0;

   for (uint32_t i = 0; function == w->shader->main && i < w->privates.count; i++) {
      uint32_t number = w->privates.items[i];
      w->globals[number] = initialized_local(w, w->shader->globals.items[number]);
   }
}

uint32_t gn_spirv_element_pointer(spirv_writer *w, const gn_instr *instr)
{
   gn_space space = gn_ops[instr->op].space;
   const gn_variable *variable = gn_variable_of(w->function, instr);
   gn_register const *reg = variable ? NULL : &w->function->registers[instr->immediate];
   uint32_t row = (space == GN_SPACE_GLOBAL  ? w->globals
                   : space == GN_SPACE_LOCAL ? w->locals
                                             : w->registers)[instr->immediate];
   if ((variable ? gn_element_count(variable) : reg->length) == 1)
      return row;
   SpvStorageClass storage =
      space == GN_SPACE_GLOBAL ? storage_of_global(w, variable) : SpvStorageClassFunction;
   uint32_t element = gn_spirv_type(w, variable ? variable->type : reg->type);
   return VALUE(w, SpvOpAccessChain, gn_spirv_pointer_type(w, storage, element), row,
                gn_spirv_operand(w, instr, 0));
}

/* ---- Threads ---- */

uint32_t gn_spirv_thread_id(spirv_writer *w, gn_op op, uint32_t axis)
{
   static const SpvBuiltIn names[] = {SpvBuiltInLocalInvocationId, SpvBuiltInWorkgroupId,
                                      SpvBuiltInGlobalInvocationId};
   gn_type all = {w->is_kernel ? 64 : 32, GN_AXES};
   uint32_t *builtin = &w->builtins[op - GN_OP_LOCAL_ID], type = gn_spirv_type(w, all);
   if (!*builtin) {
      *builtin = global(w, SpvStorageClassInput, type, 0);
      DECORATE(w, *builtin, SpvDecorationBuiltIn, names[op - GN_OP_LOCAL_ID]);
   }
   uint32_t id = gn_spirv_lane(w, VALUE(w, SpvOpLoad, type, *builtin), all, axis);
   return gn_spirv_resize(w, id, (gn_type){all.bits, 1}, 32);
}

void gn_spirv_barrier(spirv_writer *w)
{
   uint32_t scope = gn_spirv_word(w, SpvScopeWorkgroup);
   uint32_t semantics =
      SpvMemorySemanticsWorkgroupMemoryMask |
      (w->is_kernel ? SpvMemorySemanticsSequentiallyConsistentMask |
                         SpvMemorySemanticsCrossWorkgroupMemoryMask
                    : SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsUniformMemoryMask);
   STATEMENT(w, SpvOpControlBarrier, scope, scope, gn_spirv_word(w, semantics));
}

/* Opens a block that only the first thread of a workgroup runs, and returns the label after it. */
static uint32_t begin_first_thread(spirv_writer *w)
{
   uint32_t any = gn_spirv_thread_id(w, GN_OP_LOCAL_ID, 0);
   for (uint32_t axis = 1; axis < GN_AXES; axis++)
      any = VALUE(w, SpvOpBitwiseOr, gn_spirv_type(w, GN_WORD), any,
                  gn_spirv_thread_id(w, GN_OP_LOCAL_ID, axis));
   uint32_t is_first = VALUE(w, SpvOpIEqual, gn_spirv_type(w, GN_BOOL), any, gn_spirv_word(w, 0));
   uint32_t first = gn_spirv_ids(w, 2), all = first + 1;
   if (!w->is_kernel)
      STATEMENT(w, SpvOpSelectionMerge, all, SpvSelectionControlMaskNone);
   STATEMENT(w, SpvOpBranchConditional, is_first, first, all);
   STATEMENT(w, SpvOpLabel, first);
   return all;
}

void gn_spirv_initialize_shared(spirv_writer *w)
{
   uint32_t after = 0;
   for (uint32_t i = 0; i < w->shader->globals.count; i++) {
      const gn_variable *variable = w->shader->globals.items[i];
      if (!variable->shared)
         continue;
      after = after ? after : begin_first_thread(w);
      STATEMENT(w, SpvOpStore, w->globals[i], initial_value(w, variable));
   }
   if (!after)
      return;
   STATEMENT(w, SpvOpBranch, after);
   STATEMENT(w, SpvOpLabel, after);
   gn_spirv_barrier(w);
}
