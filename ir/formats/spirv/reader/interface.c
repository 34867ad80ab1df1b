/* What a shader gets from outside: buffers, uniforms, a kernel's parameters and built-ins. */
#include <stdlib.h>

#include "ir/formats/spirv/reader/reader.h"

enum {
   BLOCK_ALIGNMENT = 4, /* in words */
   /* For the size of the buffers that a shader is assumed to have. */
   FEWEST_BUFFER_WORDS = 1024,
   WORDS_PER_THREAD = 16,
   MOST_BUFFER_WORDS = 1 << 16,
};

typedef struct {
   uint64_t binding; /* with the set above it; push constants come last */
   uint32_t at;
   bool is_buffer;
} resource;

static int compare_resources(const void *first, const void *second)
{
   const resource *a = first, *b = second;
   return a->binding != b->binding ? (a->binding > b->binding) - (a->binding < b->binding)
                                   : (a->at > b->at) - (a->at < b->at);
}

static resource describe(reader *r)
{
   const data_type *block = spv_pointer_to(r, IN_BUFFER).type;
   uint32_t set = spv_decoration(r, spv_word(r, 2), GN_NONE, SpvDecorationDescriptorSet);
   uint32_t binding = spv_decoration(r, spv_word(r, 2), GN_NONE, SpvDecorationBinding);

   if (block->kind != TYPE_STRUCT && spv_word(r, 3) != SpvStorageClassUniformConstant)
      spv_refuse(r, "only single blocks are supported, and no arrays of them");
   return (resource){gn_pair_key(set, binding), r->at,
                     spv_word(r, 3) == SpvStorageClassStorageBuffer ||
                        spv_decoration(r, block->id, GN_NONE, SpvDecorationBufferBlock) != GN_NONE};
}

static uint64_t words_in(uint64_t bytes)
{
   return (bytes + sizeof(uint32_t) - 1) / sizeof(uint32_t);
}

/* A runtime array gets an element for each thread. */
static void place_buffer(reader *r, uint32_t number)
{
   pointer target = spv_pointer_to(r, IN_BUFFER);
   const data_type *block = target.type;
   uint64_t stride =
      block->members && block->length ? block->members[block->length - 1].type->stride : 0;
   uint64_t words = words_in(block->size + stride * gn_thread_count(r->shader->info));

   if (number >= GN_MAX_BUFFERS)
      spv_refuse(r, "a shader may have at most %d buffers", GN_MAX_BUFFERS);
   r->shader->info->buffer_count = GN_MAX(r->shader->info->buffer_count, number + 1);
   r->buffer_words = (uint32_t)GN_MIN(GN_MAX(r->buffer_words, words), MOST_BUFFER_WORDS);
   target.number = number;
   spv_give_pointer(r, target);
}

/* Appends `words` to the uniforms. */
static pointer place_uniforms(reader *r, const data_type *type, uint64_t words)
{
   uint32_t first = (r->shader->info->uniform_words + BLOCK_ALIGNMENT - 1) & -BLOCK_ALIGNMENT;

   if (first + words > GN_MAX_UNIFORM_WORDS)
      spv_refuse(r, "the uniforms may have at most %d words in all", GN_MAX_UNIFORM_WORDS);
   r->shader->info->uniform_words = first + (uint32_t)words;
   return (pointer){.type = type, .storage = IN_UNIFORMS, .offset = first * sizeof(uint32_t)};
}

void spv_place_resources(reader *r)
{
   uint32_t count = r->resources.count, rank = 0;
   resource *all = gn_array(r->scratch, resource, count);
   bool bindings_fit = true;

   r->buffer_words =
      GN_MAX(FEWEST_BUFFER_WORDS, WORDS_PER_THREAD * gn_thread_count(r->shader->info));
   for (uint32_t i = 0; i < count; i++) {
      spv_fetch(r, r->resources.items[i]);
      all[i] = describe(r);
      bindings_fit &= !all[i].is_buffer || all[i].binding < GN_MAX_BUFFERS;
   }
   qsort(all, count, sizeof(resource), compare_resources);

   for (const resource *each = all, *last_buffer = NULL; each < all + count; each++) {
      spv_fetch(r, each->at);
      const data_type *block = spv_type(r, 1)->element;
      if (each->is_buffer) {
         rank += last_buffer && last_buffer->binding != each->binding;
         last_buffer = each;
         place_buffer(r, bindings_fit ? (uint32_t)each->binding : rank);
      } else {
         spv_give_pointer(r, place_uniforms(r, block, words_in(block->size)));
      }
   }
}

void spv_read_kernel_parameter(reader *r)
{
   const data_type *type = spv_type(r, 1);

   if (type->kind != TYPE_POINTER) {
      spv_give_loaded(r, place_uniforms(r, type, words_in(type->size)));
   } else if (type->class == SpvStorageClassCrossWorkgroup) {
      place_buffer(r, r->shader->info->buffer_count);
   } else if (type->class == SpvStorageClassUniformConstant) {
      /* Nothing says how far it reaches, so it gets all that is left. */
      spv_give_pointer(r, place_uniforms(r, type->element, 0));
      r->shader->info->uniform_words = GN_MAX_UNIFORM_WORDS;
   } else {
      spv_unsupported(r, "SpvStorageClass", type->class);
   }
}

static gn_instr *id_on(reader *r, gn_op op, uint32_t axis)
{
   return spv_build(r, op, GN_WORD, axis, NULL, NULL);
}

static gn_instr *built_in_on(reader *r, SpvBuiltIn which, uint32_t axis)
{
   const gn_info *info = r->shader->info;

   switch (which) {
   case SpvBuiltInLocalInvocationId: return id_on(r, GN_OP_LOCAL_ID, axis);
   case SpvBuiltInWorkgroupId: return id_on(r, GN_OP_GROUP_ID, axis);
   case SpvBuiltInGlobalInvocationId: return id_on(r, GN_OP_GLOBAL_ID, axis);
   case SpvBuiltInWorkgroupSize:
   case SpvBuiltInGlobalSize: return WORD(info->threads[axis]);
   case SpvBuiltInNumWorkgroups: return WORD(1);
   default: spv_unsupported(r, "SpvBuiltIn", which);
   }
}

static gn_instr *local_index(reader *r)
{
   const uint32_t *threads = r->shader->info->threads;
   gn_instr *index = id_on(r, GN_OP_LOCAL_ID, 0);

   for (uint32_t axis = 1, stride = threads[0]; axis < GN_AXES; stride *= threads[axis++]) {
      if (threads[axis] > 1)
         index = ALU(IADD, index, ALU(IMUL, id_on(r, GN_OP_LOCAL_ID, axis), WORD(stride)));
   }
   return index;
}

gn_instr *spv_built_in(reader *r, SpvBuiltIn which, gn_type type, const gn_instr *lane)
{
   gn_instr *axes[GN_AXES];
   unsigned count = 0;

   if (which == SpvBuiltInLocalInvocationIndex)
      axes[count++] = local_index(r);
   else if (lane)
      axes[count++] = built_in_on(r, which, gn_const_value(lane) % GN_AXES);
   else
      for (; count < GN_AXES; count++)
         axes[count] = built_in_on(r, which, count);
   return spv_convert(r, GN_OP_ZEXT, type.bits, spv_vector(r, axes, count));
}
