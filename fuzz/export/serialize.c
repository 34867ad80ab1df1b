/* With its calls inlined, main becomes a function that runs one workgroup, and a new main calls it
 * for each.
 *
 * A barrier or a return ends a thread's turn. It notes where it has got to, and the next thread
 * starts from where this one did. After the last, all go on from the noted place: a program whose
 * threads part at a barrier has no result. Whatever a thread keeps between turns, which includes
 * each value that leaves its block, is its own slice of a local array.
 */
#include "fuzz/export/serialize.h"

#include "ir/builder.h"
#include "ir/clone.h"
#include "passes/pass.h"

/* The blocks that come before the program's own. */
enum {
   ENTRY,
   DISPATCH,
   NEXT_THREAD,
   DONE,
   FIRST_OLD_BLOCK
};

#define ID_TYPE ((gn_type){32, GN_AXES})

typedef struct {
   gn_context *scratch;
   gn_function *function;
   uint32_t thread_count;
   /* Registers. A place is 0 for the start and the end, and otherwise counts barriers. */
   uint32_t thread, start_place, reached_place;
   uint32_t first_slices[GN_SPACE_COUNT]; /* the local for the first variable of a space */
   uint32_t local_ids;
} serializer;

static uint32_t volume(const uint32_t *extent)
{
   return extent[0] * extent[1] * extent[2];
}

static gn_instr *load_local(gn_builder *builder, uint32_t local, gn_instr *index)
{
   return gn_build_instr(builder, GN_OP_LOAD_LOCAL, builder->function->locals.items[local]->type,
                         local, &index, 1);
}

static void store_local(gn_builder *builder, uint32_t local, gn_instr *index, gn_instr *value)
{
   gn_build_instr(builder, GN_OP_STORE_LOCAL, GN_VOID, local, (gn_instr *[]){index, value}, 2);
}

static gn_variable *add_array(gn_function *function, gn_type type, uint32_t length)
{
   gn_variable *array = gn_variable_create(function, &function->locals, type, NULL);
   array->rank = 1;
   array->lengths[0] = length;
   return array;
}

/* A local with every id within `extent`, in the order in which they run. */
static uint32_t add_id_table(gn_function *function, const uint32_t *extent)
{
   gn_variable *table = add_array(function, ID_TYPE, volume(extent));
   gn_initializer_create(table);
   for (uint32_t i = 0; i < volume(extent); i++)
      *gn_initial_value(table, i) =
         (gn_lanes){{i % extent[0], i / extent[0] % extent[1], i / extent[0] / extent[1]}};
   return function->locals.count - 1;
}

/* ---- Turns ---- */

/* Moves `first` and the instructions after it, up to a barrier, into a new block. */
static gn_block *cut_piece(gn_function *function, gn_instr *first)
{
   gn_block *piece = gn_block_create(function);
   for (gn_instr *instr = first; instr && instr->op != GN_OP_BARRIER; instr = instr->next) {
      instr->block = piece;
      piece->first = first;
      piece->last = instr;
   }
   return piece;
}

typedef struct {
   GN_VECTOR(gn_block *) blocks;
   gn_indices first_pieces; /* by old block, and one more */
   gn_indices places;       /* the block at which each begins */
} pieces;

static void end_turn(const serializer *s, gn_block *block, uint32_t place)
{
   gn_builder builder = gn_at_end(s->function, block);
   gn_build_write(&builder, s->reached_place, gn_build_word(&builder, place));
}

static void split_block(const serializer *s, pieces *all, const gn_block *block)
{
   gn_push(s->scratch, &all->first_pieces, all->blocks.count);
   for (gn_instr *first = block->first;;) {
      gn_block *piece = cut_piece(s->function, first);
      gn_instr *barrier = piece->last ? piece->last->next : first;
      if (piece->last)
         piece->first->previous = piece->last->next = NULL;
      gn_push(s->scratch, &all->blocks, piece);
      if (!barrier)
         return;
      first = barrier->next;
      end_turn(s, piece, all->places.count);
      gn_push(s->scratch, &all->places, all->blocks.count);
   }
}

static gn_graph *graph_of_turns(const serializer *s, const pieces *all)
{
   const gn_graph *old = s->function->graph;
   uint32_t *first_edge = gn_array(s->scratch, uint32_t, all->blocks.count + 1);
   gn_indices targets = {0};
   gn_push(s->scratch, &targets, DISPATCH);
   first_edge[DISPATCH] = targets.count;
   gn_foreach(place, &all->places)
      gn_push(s->scratch, &targets, *place);
   first_edge[NEXT_THREAD] = targets.count;
   gn_push(s->scratch, &targets, DONE);
   gn_push(s->scratch, &targets, DISPATCH);
   first_edge[DONE] = first_edge[FIRST_OLD_BLOCK] = targets.count;

   for (uint32_t block = 0, piece = FIRST_OLD_BLOCK; piece < all->blocks.count; piece++) {
      bool is_last = piece + 1 == all->first_pieces.items[block + 1];
      if (is_last && gn_successor_count(old, block)) {
         gn_foreach_successor(successor, old, block)
            gn_push(s->scratch, &targets, all->first_pieces.items[successor]);
      } else {
         gn_push(s->scratch, &targets, NEXT_THREAD);
      }
      first_edge[piece + 1] = targets.count;
      block += is_last;
   }
   return gn_graph_create(s->function, all->blocks.count, first_edge, targets.items);
}

static void build_next_thread(const serializer *s, gn_builder *b)
{
   gn_instr *zero = gn_build_word(b, 0), *one = gn_build_word(b, 1);
   gn_instr *start = gn_build_read(b, s->start_place), *end = gn_build_read(b, s->reached_place);
   gn_instr *next = gn_build(b, GN_OP_IADD, gn_build_read(b, s->thread), one, NULL);
   gn_instr *was_last = gn_build(b, GN_OP_IEQ, next, gn_build_word(b, s->thread_count), NULL);
   gn_build_write(b, s->thread, gn_build(b, GN_OP_SELECT, was_last, zero, next));
   gn_build_write(b, s->start_place, gn_build(b, GN_OP_SELECT, was_last, end, start));
   gn_instr *returned = gn_build(b, GN_OP_IEQ, end, zero, NULL);
   gn_build(b, GN_OP_BRANCH, gn_build(b, GN_OP_AND, was_last, returned, NULL), NULL, NULL);
}

static void take_turns(const serializer *s)
{
   gn_function *function = s->function;
   pieces all = {0};
   while (all.blocks.count < FIRST_OLD_BLOCK)
      gn_push(s->scratch, &all.blocks, gn_block_create(function));
   gn_push(s->scratch, &all.places, FIRST_OLD_BLOCK);
   gn_foreach_block(block, function) {
      split_block(s, &all, block);
      if (gn_successor_count(function->graph, block->index) == 0)
         end_turn(s, gn_last(&all.blocks), 0);
   }
   gn_push(s->scratch, &all.first_pieces, all.blocks.count);
   gn_function_set_flow(function, graph_of_turns(s, &all), NULL, all.blocks.items);

   gn_builder builder = gn_at_end(function, function->blocks[DISPATCH]);
   if (all.places.count > 1)
      gn_build(&builder, GN_OP_SWITCH, gn_build_read(&builder, s->start_place), NULL, NULL);
   builder = gn_at_end(function, function->blocks[NEXT_THREAD]);
   build_next_thread(s, &builder);
}

/* ---- What each thread has for itself ---- */

static void keep_in_register(gn_function *function, gn_instr *value)
{
   uint32_t reg = GN_NONE;
   gn_foreach_use_safe(use, value) {
      if (gn_use_instr(use)->block == value->block)
         continue;
      reg = reg == GN_NONE ? gn_register_create(function, value->type) : reg;
      gn_builder builder = gn_before(function, gn_use_instr(use));
      gn_use_set(use, gn_build_read(&builder, reg));
   }
   if (reg != GN_NONE)
      gn_build_write(&(gn_builder){function, value->block, value->next}, reg, value);
}

static void add_slices(const serializer *s, const gn_variable *old)
{
   uint32_t length = gn_element_count(old), total = length * (old->shared ? 1 : s->thread_count);
   if (total > GN_MAX_ELEMENTS)
      gn_fail(s->scratch, GN_OVER_LIMIT,
              "%u threads with an array of %u elements each are over the limit of %u elements",
              s->thread_count, length, GN_MAX_ELEMENTS);
   gn_variable *slices = add_array(s->function, old->type, total);
   if (old->initializer)
      gn_initializer_create(slices);
   for (uint32_t i = 0; old->initializer && i < total; i++)
      *gn_initial_value(slices, i) = *gn_initial_value(old, i % length);
}

static void add_all_slices(serializer *s)
{
   gn_function *function = s->function;
   uint32_t old_locals = s->first_slices[GN_SPACE_LOCAL] = function->locals.count;
   for (uint32_t i = 0; i < old_locals; i++)
      add_slices(s, function->locals.items[i]);
   s->first_slices[GN_SPACE_GLOBAL] = function->locals.count;
   for (uint32_t i = 0; i < function->shader->globals.count; i++)
      add_slices(s, function->shader->globals.items[i]);
   s->first_slices[GN_SPACE_REGISTER] = function->locals.count;
   for (const gn_register *reg = function->registers;
        reg < function->registers + function->register_count; reg++)
      add_slices(s, &(gn_variable){.lengths = {reg->length}, .rank = 1, .type = reg->type});
}

static void use_slice(const serializer *s, gn_builder *b, gn_instr *access)
{
   uint32_t local = s->first_slices[gn_ops[access->op].space] + access->immediate;
   const gn_variable *old = gn_variable_of(s->function, access);
   gn_instr *index = gn_op_is(access->op, GN_INDEXED) ? gn_operand(access, 0) : NULL;
   if (!old || !old->shared) {
      uint32_t length = gn_element_count(s->function->locals.items[local]) / s->thread_count;
      gn_instr *start = gn_build_read(b, s->thread);
      if (length > 1)
         start = gn_build(b, GN_OP_IMUL, start, gn_build_word(b, length), NULL);
      index = index ? gn_build(b, GN_OP_IADD, start, index, NULL) : start;
   }
   gn_instr *loaded = gn_has_result(access) ? load_local(b, local, index) : NULL;
   if (gn_op_is(access->op, GN_EFFECT)) {
      gn_instr *given = gn_operand(access, access->operand_count - 1);
      if (loaded && access->variant != GN_OP_MOV)
         given = gn_build(b, access->variant, loaded, given, NULL);
      store_local(b, local, index, given);
   }
   if (loaded)
      gn_instr_replace(access, loaded);
   else
      gn_instr_remove(access);
}

static gn_instr *build_id(const serializer *s, gn_builder *b, const gn_instr *id)
{
   uint8_t axis = (uint8_t)id->immediate;
   gn_instr *local = load_local(b, s->local_ids, gn_build_read(b, s->thread));
   local = gn_build_swizzle(b, local, &axis, 1);
   gn_instr *group = gn_build_instr(b, GN_OP_PARAMETER, ID_TYPE, 0, NULL, 0);
   group = gn_build_swizzle(b, group, &axis, 1);
   if (id->op != GN_OP_GLOBAL_ID)
      return id->op == GN_OP_LOCAL_ID ? local : group;
   gn_instr *width = gn_build_word(b, s->function->shader->info->threads[axis]);
   return gn_build(b, GN_OP_IADD, gn_build(b, GN_OP_IMUL, group, width, NULL), local, NULL);
}

static void separate_threads(serializer *s)
{
   gn_function *function = s->function;
   gn_foreach_block(block, function) {
      gn_foreach_instr_safe(instr, block)
         keep_in_register(function, instr);
   }
   add_all_slices(s);
   s->local_ids = add_id_table(function, function->shader->info->threads);
   gn_variable_create(function, &function->parameters, ID_TYPE, NULL);

   gn_foreach_block(block, function) {
      gn_foreach_instr_safe(instr, block) {
         gn_builder builder = gn_before(function, instr);
         gn_space space = gn_ops[instr->op].space;
         bool is_common = instr->immediate >= s->thread && instr->immediate <= s->reached_place;
         if (space == GN_SPACE_AXIS)
            gn_instr_replace(instr, build_id(s, &builder, instr));
         else if (space == GN_SPACE_LOCAL || space == GN_SPACE_GLOBAL ||
                  (space == GN_SPACE_REGISTER && !is_common))
            use_slice(s, &builder, instr);
      }
   }
}

/* ---- Workgroups ---- */

static void call_for_each_group(gn_shader *shader)
{
   gn_function *group = shader->main, *main = gn_function_create(shader, "main");
   group->name = gn_copy_string(group, GN_KIND_STRING, "group", sizeof("group") - 1);
   shader->functions[0] = shader->main = main;
   shader->functions[1] = group;
   gn_function_set_flow(
      main, gn_graph_create(main, 3, (uint32_t[]){0, 1, 3, 3}, (uint32_t[]){1, 1, 2}), NULL, NULL);

   uint32_t ids = add_id_table(main, shader->info->groups), reg = gn_register_create(main, GN_WORD);
   gn_builder builder = gn_at_end(main, main->blocks[1]), *b = &builder;
   gn_instr *number = gn_build_read(b, reg), *id = load_local(b, ids, number);
   gn_build_instr(b, GN_OP_CALL, GN_VOID, 1, &id, 1);
   number = gn_build(b, GN_OP_IADD, number, gn_build_word(b, 1), NULL);
   gn_build_write(b, reg, number);
   gn_instr *count = gn_build_word(b, volume(shader->info->groups));
   gn_build(b, GN_OP_BRANCH, gn_build(b, GN_OP_ULT, number, count, NULL), NULL, NULL);
}

const gn_shader *gn_serialize_for(void *owner, const gn_export_format *format,
                                  const gn_shader *shader, gn_context *scratch)
{
   if (!format->one_thread || gn_thread_count(shader->info) == 1)
      return shader;
   gn_shader *copy = gn_clone_shader(scratch, shader, scratch);
   gn_run_pass(&gn_pass_inline, copy, scratch);
   gn_run_pass(&gn_pass_from_ssa, copy, scratch);

   serializer s = {gn_context_create(scratch), copy->main,
                   .thread_count = volume(copy->info->threads)};
   s.thread = gn_register_create(s.function, GN_WORD);
   s.start_place = gn_register_create(s.function, GN_WORD);
   s.reached_place = gn_register_create(s.function, GN_WORD);
   take_turns(&s);
   separate_threads(&s);
   call_for_each_group(copy);
   gn_free(s.scratch);

   for (unsigned axis = 0; axis < GN_AXES; axis++)
      copy->info->threads[axis] = copy->info->groups[axis] = 1;
   gn_run_pass(&gn_pass_remove_variables, copy, scratch);
   gn_run_pass(&gn_pass_dce, copy, scratch);
   return gn_give(owner, copy);
}
