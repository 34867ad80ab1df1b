/* Programs with several threads, whose result does not depend on the order in which those run.
 *
 * Ordinary code keeps to the thread's own slice of a buffer (access.c). Threads meet only in the
 * forms below, between barriers or through atomics that commute. A barrier must be reached by all:
 * so either it is in the entry of main, or no condition depends on the thread, but for
 * the one that staggers a wait.
 */
#include "fuzz/generator/edits.h"

bool gn_has_threads(const gn_editor *editor)
{
   return gn_thread_count(&editor->sketch->info) > 1;
}

void gn_make_threads(gn_editor *editor)
{
   gn_random *random = &editor->random;
   gn_info *info = &editor->sketch->info;
   uint32_t axis = gn_below(random, GN_AXES);
   info->threads[axis] = gn_between(random, 2, gn_chance(random, 95) ? 3 : 17);
   if (gn_chance(random, 15))
      info->threads[gn_below(random, GN_AXES)] *= 2;
   if (gn_chance(random, 30))
      axis = gn_below(random, GN_AXES);
   if (gn_chance(random, 35))
      info->groups[axis] = 2 + gn_chance(random, 20);
   editor->style.lockstep = gn_chance(random, 50);
}

bool gn_needs_lockstep(const gn_editor *editor)
{
   if (!gn_has_threads(editor))
      return false;
   gn_foreach_sketch_function(function, editor->sketch)
   {
      gn_foreach_sketch_block(block, function) {
         gn_foreach_sketch_instr(instr, block) {
            if (instr->op == GN_OP_BARRIER && (function->number > 0 || block->index > 0))
               return true;
         }
      }
   }
   return false;
}

static gn_value emit_id(gn_editor *editor, gn_op op, uint32_t axis)
{
   gn_value id = gn_emit(editor, op, GN_WORD, NULL, NULL);
   id->immediate = axis;
   return id;
}

static gn_value emit_scaled(gn_editor *editor, gn_value value, uint32_t factor)
{
   return gn_emit_binary(editor, GN_OP_IMUL, value, gn_emit_word(editor, factor));
}

gn_value gn_emit_thread_number(gn_editor *editor, bool among_all)
{
   const gn_info *info = &editor->sketch->info;
   gn_value number = NULL;
   for (uint32_t axis = 0; axis < GN_AXES; axis++) {
      uint32_t extent = info->threads[axis] * (among_all ? info->groups[axis] : 1);
      if (extent == 1)
         continue;
      gn_value id = emit_id(editor, among_all ? GN_OP_GLOBAL_ID : GN_OP_LOCAL_ID, axis);
      number =
         number ? gn_emit_binary(editor, GN_OP_IADD, emit_scaled(editor, number, extent), id) : id;
   }
   return number ? number : emit_id(editor, GN_OP_LOCAL_ID, 0);
}

gn_value gn_emit_slice_index(gn_editor *editor, gn_type type)
{
   uint32_t elements = GN_SLICE_WORDS * GN_WORD.bits / type.bits;
   gn_value start = emit_scaled(editor, gn_emit_thread_number(editor, true), elements);
   if (gn_chance(&editor->random, 50))
      return start;
   uint32_t offset = gn_below(&editor->random, elements - type.lanes + 1);
   return gn_emit_binary(editor, GN_OP_IADD, start, gn_emit_word(editor, offset));
}

/* ---- Cooperation ---- */

uint32_t gn_declare_shared(gn_editor *editor, gn_type type, uint32_t length)
{
   gn_sketch *sketch = editor->sketch;
   gn_sketch_variable variable = {
      .lengths = {length}, .rank = length > 1, .type = type, .shared = true};
   for (uint32_t left = gn_chance(&editor->random, 40) ? length * type.lanes : 0; left; left--)
      gn_push(sketch, &variable.initial, gn_random_lane(editor, type.bits, false));
   gn_push(sketch, &sketch->globals, variable);
   return sketch->globals.count - 1;
}

/* Mixed with the thread's number, for the threads to differ. */
static gn_value emit_contribution(gn_editor *editor, gn_type type)
{
   return gn_emit_use(editor, gn_emit_thread_number(editor, true), type);
}

/* Each index has its own operation, so that all those on one word commute. Returns the atomic. */
static gn_value emit_contended(gn_editor *editor, gn_op op, uint32_t immediate,
                               uint32_t index_count)
{
   gn_op combiner;
   do
      combiner = gn_random_combiner(editor);
   while (combiner == GN_OP_MOV);
   uint32_t index = 0;
   for (gn_op earlier = 0; earlier < combiner; earlier++)
      index += gn_op_can_combine(earlier);
   gn_value given = emit_contribution(editor, GN_WORD);
   gn_value atomic = gn_emit(editor, op, GN_WORD, gn_emit_word(editor, index % index_count), given);
   atomic->immediate = immediate;
   atomic->variant = combiner;
   return atomic;
}

static gn_value emit_contended_in_buffer(gn_editor *editor)
{
   return emit_contended(editor, GN_OP_ATOMIC, GN_CONTENDED_BUFFER,
                         gn_draft_buffer_size(editor->draft, GN_CONTENDED_BUFFER));
}

/* Each thread sets its own element of a new shared array, which is returned. */
static uint32_t emit_sharing(gn_editor *editor)
{
   const gn_info *info = &editor->sketch->info;
   bool atomically = gn_chance(&editor->random, 30);
   gn_type type = atomically ? GN_WORD : gn_random_type(editor, GN_WIDTHS_ALL);
   uint32_t array =
      gn_declare_shared(editor, type, info->threads[0] * info->threads[1] * info->threads[2]);
   gn_value given = emit_contribution(editor, type), own = gn_emit_thread_number(editor, false);
   gn_value access =
      gn_emit(editor, atomically ? GN_OP_ATOMIC_GLOBAL : GN_OP_STORE_GLOBAL, type, own, given);
   access->immediate = array;
   access->variant = gn_random_combiner(editor);
   if (atomically)
      gn_emit_sink(editor, access);
   return array;
}

/* A new shared variable, which all threads write. */
static uint32_t emit_shared_writes(gn_editor *editor)
{
   if (gn_chance(&editor->random, 65))
      return emit_sharing(editor);
   uint32_t sum = gn_declare_shared(editor, GN_WORD, 1);
   emit_contended(editor, GN_OP_ATOMIC_GLOBAL, sum, 1);
   return sum;
}

void gn_emit_exchange(gn_editor *editor, bool may_repeat)
{
   uint32_t variable = emit_shared_writes(editor);
   gn_emit(editor, GN_OP_BARRIER, GN_WORD, NULL, NULL);
   gn_value seen = gn_emit_access(editor, GN_OP_LOAD_GLOBAL, GN_WORD, variable, NULL);
   /* In a loop, no thread may write again before all have read. */
   if (may_repeat)
      gn_emit(editor, GN_OP_BARRIER, GN_WORD, NULL, NULL);
   gn_emit_sink(editor, seen);
}

/* Only the second read is sure to see what all threads wrote, so the first cancels out. */
void gn_add_read_across_barrier(gn_editor *editor)
{
   const uint32_t *groups = editor->sketch->info.groups;
   gn_value early;
   gn_move_to_end(editor, editor->function->blocks.items[0]);
   if (groups[0] * groups[1] * groups[2] == 1 && gn_chance(&editor->random, 60)) {
      gn_value index = emit_contended_in_buffer(editor)->operands[0].value;
      early = gn_emit(editor, GN_OP_LOAD, GN_WORD, index, NULL);
      early->immediate = GN_CONTENDED_BUFFER;
   } else {
      early = gn_emit_access(editor, GN_OP_LOAD_GLOBAL, GN_WORD, emit_shared_writes(editor), NULL);
   }
   gn_emit(editor, GN_OP_BARRIER, GN_WORD, NULL, NULL);
   gn_value late = gn_emit_twin(editor, early);
   gn_emit(editor, GN_OP_BARRIER, GN_WORD, NULL, NULL);
   gn_value mixed = gn_emit_binary(editor, GN_OP_XOR, late, early);
   gn_value seen = gn_emit_binary(editor, GN_OP_XOR, mixed, early);
   gn_emit_store(editor, seen->any.bits > 1
                            ? seen
                            : gn_emit(editor, GN_OP_ZEXT, (gn_type){GN_WORD.bits, seen->any.lanes},
                                      seen, NULL));
   gn_schedule_early(editor, &gn_pass_cse);
}

/* A barrier at the cursor: as it is, in a function of its own, or in a loop that seems to repeat.
 * `bit` is 0 or 1. */
static void emit_hidden_barrier(gn_editor *editor, gn_value bit)
{
   uint32_t form = gn_below(&editor->random, 3);
   if (form == 0) {
      gn_editor inner = *editor;
      inner.function = gn_sketch_add_function(editor->sketch);
      inner.function->name = gn_random_name(editor);
      gn_move_to_end(&inner, gn_sketch_add_block(inner.function));
      gn_emit(&inner, GN_OP_BARRIER, GN_WORD, NULL, NULL);
      gn_sketch_settle_code(inner.function);
      gn_emit_access(editor, GN_OP_CALL, GN_WORD, inner.function->number, NULL);
      return;
   }
   gn_emit(editor, GN_OP_BARRIER, GN_WORD, NULL, NULL);
   if (form == 1) {
      gn_emit_branch(editor, gn_emit_binary(editor, GN_OP_ULE, bit, gn_emit_word(editor, 1)));
      gn_lead(editor->block, editor->block);
   }
}

/* Calls a new function with a loop of two trips. Odd threads wait in one trip and even threads in
 * the other, so they meet only as long as there is just one copy of the barrier. */
static void emit_staggered_wait(gn_editor *editor)
{
   gn_editor inner = *editor;
   inner.function = gn_sketch_add_function(editor->sketch);
   inner.function->name = gn_random_name(&inner);
   enum {
      ENTRY,
      HEADER,
      WAIT,
      LATCH,
      END,
      BLOCKS
   };
   static const uint8_t edges[][2] = {{ENTRY, HEADER}, {HEADER, WAIT},  {HEADER, LATCH},
                                      {WAIT, LATCH},   {LATCH, HEADER}, {LATCH, END}};
   gn_sketch_block *blocks[BLOCKS];
   for (uint32_t i = 0; i < BLOCKS; i++)
      blocks[i] = gn_sketch_add_block(inner.function);
   for (size_t i = 0; i < GN_COUNT_OF(edges); i++)
      gn_push(blocks[edges[i][0]], &blocks[edges[i][0]]->successors, blocks[edges[i][1]]);
   uint32_t counter = gn_add_variable(&inner, GN_WORD);

   gn_move_to_end(&inner, blocks[ENTRY]);
   gn_value one = gn_emit_write(&inner, counter, gn_emit_word(&inner, 1));
   gn_value turn = gn_emit_binary(&inner, GN_OP_AND, gn_emit_thread_number(&inner, false), one);
   gn_move_to_end(&inner, blocks[HEADER]);
   gn_value now = gn_emit_read(&inner, counter);
   gn_emit_branch(&inner, gn_emit_binary(&inner, GN_OP_IEQ, now, turn));
   gn_move_to_end(&inner, blocks[WAIT]);
   emit_hidden_barrier(&inner, turn);
   gn_move_to_end(&inner, blocks[LATCH]);
   gn_emit_write(&inner, counter, gn_emit_binary(&inner, GN_OP_ISUB, now, one));
   gn_emit_branch(&inner, gn_emit_binary(&inner, GN_OP_IEQ, now, one));
   gn_sketch_settle_code(inner.function);
   gn_promote_some(&inner, 0);

   editor->random = inner.random;
   gn_emit_access(editor, GN_OP_CALL, GN_WORD, inner.function->number, NULL);
}

void gn_add_cooperation(gn_editor *editor)
{
   gn_random *random = &editor->random;
   bool anywhere = editor->style.lockstep || !gn_has_threads(editor);
   gn_move_anywhere(editor);
   if (gn_chance(random, 20) || (!anywhere && editor->function->number > 0)) {
      if (editor->sketch->info.buffer_count > GN_CONTENDED_BUFFER)
         emit_contended_in_buffer(editor);
      return;
   }

   if (!anywhere)
      gn_move_to_end(editor, editor->function->blocks.items[0]);
   if (editor->style.lockstep && gn_chance(random, 15)) {
      emit_staggered_wait(editor);
      gn_schedule_early(editor, &gn_pass_unroll);
   } else {
      gn_emit_exchange(editor, anywhere);
   }
}
