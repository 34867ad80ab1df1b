/* Variables.
 *
 * One of the IR's is a row of equal elements, so a variable with structs in it becomes one for
 * each member, or field. An element's place in its row comes from the arrays around it alone.
 */
#include "ir/formats/spirv/reader/reader.h"

enum {
   /* In all variables, counting those of a thread once for each in a workgroup. */
   MAX_LIVE_ELEMENTS = 1 << 21
};

void spv_give_pointer(reader *r, pointer target)
{
   const data_type *type = spv_type(r, 1);

   if (type->kind != TYPE_POINTER || type->element != target.type)
      spv_malformed(r, "its result cannot have the type %%%u", type->id);
   spv_define(r, 2, ID_POINTER)->pointer =
      gn_copy(r->scratch, GN_KIND_DATA, &target, sizeof(target));
}

static gn_variables *list_for(const reader *r, storage place)
{
   return place == IN_LOCAL ? &r->shader->main->locals : &r->shader->globals;
}

static void add_field(reader *r, storage place, gn_type type, uint64_t count)
{
   const char *name = spv_entry(r, spv_word(r, 2))->name;
   void *owner = place == IN_LOCAL ? (void *)r->shader->main : r->shader;
   gn_variable *variable =
      gn_variable_create(owner, list_for(r, place), type, name && *name ? name : NULL);

   variable->shared = place == IN_SHARED;
   variable->rank = count > 1;
   variable->lengths[0] = count > 1 ? (uint32_t)count : 0;
   *(variable->shared ? &r->shared_elements : &r->thread_elements) += count;
}

static void add_fields(reader *r, pointer target)
{
   typedef struct {
      const data_type *type;
      uint64_t count;
   } part;
   GN_VECTOR(part) waiting = {0};

   gn_push(r->scratch, &waiting, (part){target.type, 1});
   while (waiting.count) {
      part next = gn_pop(&waiting);
      const data_type *type = next.type;
      spv_spend(r, 1 + (type->kind == TYPE_STRUCT ? type->length : 0));
      if (next.count == 0 || type->kind == TYPE_OTHER)
         spv_malformed(r, "its type has no size");
      if (next.count > GN_MAX_ELEMENTS)
         spv_refuse(r, "a variable may have at most %d elements", GN_MAX_ELEMENTS);

      if (type->kind == TYPE_STRUCT) {
         for (uint32_t i = type->length; i-- > 0;)
            gn_push(r->scratch, &waiting, (part){type->members[i].type, next.count});
      } else if (spv_is_leaf(type) && !(type->element && target.storage == IN_SHARED)) {
         add_field(r, target.storage, type->leaf, next.count);
      } else {
         gn_push(r->scratch, &waiting, (part){type->element, next.count * type->length});
      }
   }
   gn_free(waiting.items);
}

void spv_check_variable_room(const reader *r)
{
   if (r->thread_elements * gn_thread_count(r->shader->info) + r->shared_elements >
       MAX_LIVE_ELEMENTS)
      spv_refuse(r, "the variables of a workgroup's threads may have at most %d elements in all",
                 MAX_LIVE_ELEMENTS);
}

static void initialize(reader *r, pointer target, gn_instr *const *leaves)
{
   spv_spend(r, (uint64_t)target.type->leaf_count * target.type->depth);
   for (uint32_t i = 0; i < target.type->leaf_count; i++) {
      if (leaves[i]->op != GN_OP_CONST)
         spv_malformed(r, "its initializer is not a constant");
      gn_lanes value = gn_const_lanes(leaves[i]);
      if ((value.lanes[0] | value.lanes[1] | value.lanes[2] | value.lanes[3]) == 0)
         continue;
      if (target.storage == IN_SHARED)
         spv_malformed(r, "shared memory can only start as zeros");

      pointer leaf = spv_leaf_pointer(r, target, i);
      gn_variable *variable = list_for(r, target.storage)->items[leaf.number];
      if (!variable->initializer)
         gn_initializer_create(variable);
      *gn_initial_value(variable, leaf.offset) = value;
   }
}

static void declare(reader *r, pointer target, gn_instr *const *initial)
{
   target.number = list_for(r, target.storage)->count;
   add_fields(r, target);
   spv_check_variable_room(r);
   if (initial)
      initialize(r, target, initial);
   spv_give_pointer(r, target);
}

/* To index a constant array, glslang copies it to a variable of its own each time. All those
 * become one table, which starts as the constant. */
static void declare_table(reader *r, pointer target, definition *constant)
{
   definition *self = spv_entry(r, spv_word(r, 2));

   if (!constant->table) {
      declare(r, target, constant->leaves);
      constant->table = self->pointer;
   }
   spv_give_pointer(r, *constant->table);
   self->pointer = constant->table;
}

/* Since nothing recurses, all calls of a function can use the same variables. */
static void read_local(reader *r, pointer target, bool is_called)
{
   const definition *self = spv_entry(r, spv_word(r, 2));
   gn_instr *const *initial = r->length > 4 ? spv_value(r, 4, target.type) : NULL;
   bool is_reset = initial && is_called && self->writes > 0;

   if (!initial && self->writes == 1 && self->stored && self->stored->type == target.type &&
       target.type->kind == TYPE_ARRAY)
      declare_table(r, target, self->stored);
   else if (self->kind != ID_POINTER || self->at != r->at)
      declare(r, target, is_reset ? NULL : initial);
   if (is_reset)
      spv_store(r, *self->pointer, initial);
}

static void read_built_in(reader *r, pointer target)
{
   target.number = spv_decoration(r, spv_word(r, 2), GN_NONE, SpvDecorationBuiltIn);
   if (target.number == GN_NONE || !spv_is_leaf(target.type))
      spv_refuse(r, "an input that is not a built-in scalar or vector is not supported");
   spv_give_pointer(r, target);
}

pointer spv_pointer_to(reader *r, storage place)
{
   if (spv_type(r, 1)->kind != TYPE_POINTER)
      spv_malformed(r, "its type is not a pointer");
   return (pointer){.type = spv_type(r, 1)->element, .storage = place};
}

void spv_read_global(reader *r)
{
   SpvStorageClass class = spv_word(r, 3);
   pointer target = spv_pointer_to(r, class == SpvStorageClassWorkgroup ? IN_SHARED : IN_PRIVATE);

   /* Without an initializer, it is one of OpenGL's uniforms outside a block. */
   if (class == SpvStorageClassUniformConstant && r->length <= 4)
      class = SpvStorageClassUniform;
   switch (class) {
   case SpvStorageClassInput: read_built_in(r, spv_pointer_to(r, IN_BUILT_IN)); break;
   case SpvStorageClassUniform:
   case SpvStorageClassStorageBuffer:
   case SpvStorageClassPushConstant: gn_push(r->scratch, &r->resources, r->at); break;
   case SpvStorageClassUniformConstant:
   case SpvStorageClassPrivate:
   case SpvStorageClassWorkgroup:
      if (spv_decoration(r, target.type->id, GN_NONE, SpvDecorationBlock) != GN_NONE)
         spv_refuse(r, "a block in shared or private memory is not supported");
      declare(r, target, r->length > 4 ? spv_value(r, 4, target.type) : NULL);
      break;
   default: spv_unsupported(r, "SpvStorageClass", class);
   }
}

void spv_read_local(reader *r, bool is_called)
{
   if (spv_word(r, 3) != SpvStorageClassFunction)
      spv_malformed(r, "within a function, its storage class must be Function");
   read_local(r, spv_pointer_to(r, IN_LOCAL), is_called);
}

/* ---- The survey ---- */

static definition *root_at(const reader *r, uint32_t position)
{
   uint32_t number = gn_map_get(r->ids, spv_word(r, position));
   return number == GN_NONE ? NULL : r->definitions.items[number]->root;
}

static void survey_store(reader *r)
{
   definition *root = root_at(r, 1), *value = spv_entry(r, spv_word(r, 2));

   if (!root)
      return;
   root->writes++;
   /* No code has been read yet, so any value is a constant. */
   if (root == spv_entry(r, spv_word(r, 1)) && value->kind == ID_VALUE)
      root->stored = value;
}

void spv_survey_writes(reader *r)
{
   switch (r->opcode) {
   case SpvOpVariable: spv_entry(r, spv_word(r, 2))->root = spv_entry(r, spv_word(r, 2)); break;
   case SpvOpAccessChain:
   case SpvOpInBoundsAccessChain: spv_entry(r, spv_word(r, 2))->root = root_at(r, 3); break;
   case SpvOpStore: survey_store(r); break;
   case SpvOpFunctionCall:
   case SpvOpCopyMemory:
   case SpvOpCopyObject:
   case SpvOpBitcast:
   case SpvOpAtomicStore:
   case SpvOpExtInst:
      if (r->opcode == SpvOpExtInst && spv_operand(r, 3, ID_SET)->set == SET_IGNORED)
         break;
      for (uint32_t position = 1; position < r->length; position++) {
         if (root_at(r, position))
            root_at(r, position)->writes++;
      }
      break;
   default: break;
   }
}
