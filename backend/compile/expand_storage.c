/* Makes every access one to a buffer.
 *
 * Each variable or register that the code names gets words of local storage or shared memory, and
 * code ahead of the entry that initializes them. Every thread initializes the shared ones too, all
 * to the same words, and then waits at a barrier.
 */
#include <string.h>
#include <xxhash.h>

#include "backend/compile/prepare.h"
#include "ir/rewire.h"

enum {
   LONGEST_STRAIGHT_SETUP = 4 * GN_LANES, /* words; any more are stored by a loop */
   MOST_WORDS = 1 << 28,
};

/* A loop that sets the words from `first` to `end`: to zero, or to those of the constants. */
typedef struct {
   uint32_t buffer, first, end;
   uint32_t image; /* GN_NONE for zeros */
} setup_loop;

typedef struct {
   gn_context *scratch;
   gn_function *function;
   mir_storage *result;
   uint32_t *starts[GN_SPACE_COUNT]; /* by number in the space: the first word, once it has one */
   gn_builder setup;
   GN_VECTOR(setup_loop) loops;
} expander;

static uint32_t words_per_lane(gn_type type)
{
   return type.bits == 64 ? 2 : 1;
}

static uint32_t buffer_of(const gn_variable *variable)
{
   return variable && variable->shared ? MIR_SHARED_BUFFER : MIR_PRIVATE_BUFFER;
}

/* Returns where it begins among the constants. */
static uint32_t append_image(mir_storage *storage, const gn_variable *variable, uint32_t words)
{
   uint32_t first = storage->constants.count;

   for (uint32_t element = 0; element < gn_element_count(variable); element++) {
      const uint64_t *lanes = gn_initial_value(variable, element)->lanes;
      for (unsigned lane = 0; lane < variable->type.lanes; lane++) {
         uint64_t bits = variable->type.bits == 1 ? -lanes[lane] : lanes[lane];
         for (unsigned half = 0; half < words_per_lane(variable->type); half++)
            gn_push(storage, &storage->constants, (uint32_t)(bits >> 32 * half));
      }
   }
   while (storage->constants.count - first < words)
      gn_push(storage, &storage->constants, 0);
   return first;
}

static void set_up_straight(expander *e, setup_loop words)
{
   for (uint32_t at = 0; words.first + at < words.end; at += GN_LANES) {
      gn_lanes value = {0};
      for (unsigned lane = 0; lane < GN_LANES && words.image != GN_NONE; lane++)
         value.lanes[lane] = e->result->constants.items[words.image + at + lane];
      gn_instr *data = gn_build_lanes(&e->setup, (gn_type){32, GN_LANES}, &value);
      gn_build_store(&e->setup, words.buffer, gn_build_word(&e->setup, words.first + at), data);
   }
   if (words.image != GN_NONE)
      e->result->constants.count = words.image;
}

/* `variable` is NULL for a register. Returns the first word. */
static uint32_t reserve(expander *e, const gn_variable *variable, gn_type type, uint32_t elements)
{
   uint32_t buffer = buffer_of(variable);
   uint32_t *used =
      buffer == MIR_SHARED_BUFFER ? &e->result->shared_words : &e->result->private_words;
   uint32_t words = (elements * type.lanes * words_per_lane(type) + GN_LANES - 1) & -GN_LANES;
   setup_loop loop = {buffer, *used, *used + words, GN_NONE};

   if (loop.end > MOST_WORDS)
      gn_fail(e->scratch, GN_OVER_LIMIT, "the variables would be over the limit of 1 GiB");
   if (variable && variable->initializer)
      loop.image = append_image(e->result, variable, words);
   if (words <= LONGEST_STRAIGHT_SETUP)
      set_up_straight(e, loop);
   else
      gn_push(e->scratch, &e->loops, loop);
   *used = loop.end;
   return loop.first;
}

static void expand_variable(expander *e, gn_builder *b, gn_instr *instr)
{
   gn_space space = gn_ops[instr->op].space;
   const gn_variable *variable = gn_variable_of(e->function, instr);
   const gn_register *reg = variable ? NULL : &e->function->registers[instr->immediate];
   gn_type type = variable ? variable->type : reg->type;

   if (!e->starts[space])
      e->starts[space] = gn_array_of_none(e->scratch, gn_space_size(e->function, space));
   uint32_t *start = &e->starts[space][instr->immediate];
   if (*start == GN_NONE)
      *start = reserve(e, variable, type, variable ? gn_element_count(variable) : reg->length);

   gn_instr *index = gn_op_is(instr->op, GN_INDEXED) ? gn_operand(instr, 0) : gn_build_word(b, 0);
   if (type.lanes > 1)
      index = mir_build_with(b, GN_OP_IMUL, index, type.lanes);
   if (*start)
      index = mir_build_with(b, GN_OP_IADD, index, *start / words_per_lane(type));

   if (instr->op == GN_OP_ATOMIC_GLOBAL) {
      instr->op = GN_OP_ATOMIC;
      instr->immediate = buffer_of(variable);
      gn_use_set(&instr->operands[0], index);
   } else if (gn_has_result(instr)) {
      gn_instr_replace(instr, mir_build_load(b, type, buffer_of(variable), index));
   } else {
      gn_build_store(b, buffer_of(variable), index, gn_operand(instr, instr->operand_count - 1));
      gn_instr_remove(instr);
   }
}

static void post(gn_builder *b, uint32_t *word, gn_instr *value)
{
   gn_instr *words = gn_build_conversion(b, GN_OP_ZEXT, 32, value);

   gn_build_store(b, GN_MAILBOX, gn_build_word(b, *word), words);
   *word += value->type.lanes;
}

static void expand_print(gn_builder *b, gn_instr *print)
{
   const char *text = b->function->shader->formats[print->immediate]->text;
   uint32_t word = 0;

   post(b, &word, gn_build_word(b, XXH32(text, strlen(text), 0)));
   gn_foreach_operand(use, print) {
      if (use->value->type.bits != 64) {
         post(b, &word, use->value);
         continue;
      }
      for (unsigned lane = 0; lane < use->value->type.lanes; lane++) {
         gn_instr *both = mir_build_lane(b, use->value, lane);
         post(b, &word, both);
         post(b, &word, mir_build_with(b, GN_OP_USHR, both, 32));
      }
   }
   gn_instr_remove(print);
}

static void expand(expander *e, gn_instr *instr)
{
   gn_space space = gn_ops[instr->op].space;

   if (instr->op == GN_OP_LOAD_UNIFORM || instr->op == GN_OP_LOAD_DATA) {
      instr->immediate = MIR_FIRST_UNIFORM_BUFFER +
                         (instr->op == GN_OP_LOAD_DATA ? GN_UBO_CONSTANTS : GN_UBO_UNIFORMS);
      instr->op = GN_OP_LOAD;
   } else if (space == GN_SPACE_REGISTER || space == GN_SPACE_LOCAL || space == GN_SPACE_GLOBAL) {
      gn_builder b = gn_before(e->function, instr);
      expand_variable(e, &b, instr);
   } else if (space == GN_SPACE_FORMAT) {
      gn_builder b = gn_before(e->function, instr);
      expand_print(&b, instr);
   }
}

/* Its phi takes operand 0 from ahead of the loop. */
static void fill_loop(const expander *e, gn_block *block, setup_loop loop)
{
   gn_instr *at = gn_instr_create(e->function, GN_OP_PHI, GN_WORD, 2);
   gn_instr_insert(at, block, NULL);

   gn_builder b = gn_at_end(e->function, block);
   gn_type quad = {32, GN_LANES};
   gn_instr *data =
      loop.image == GN_NONE
         ? gn_build_const(&b, quad, 0)
         : mir_build_load(&b, quad, MIR_FIRST_UNIFORM_BUFFER + GN_UBO_CONSTANTS,
                          mir_build_with(&b, GN_OP_IADD, at, loop.image - loop.first));

   gn_build_store(&b, loop.buffer, at, data);
   gn_instr *next = mir_build_with(&b, GN_OP_IADD, at, GN_LANES);
   gn_use_set(&at->operands[0], gn_build_word(&b, loop.first));
   gn_use_set(&at->operands[1], next);
   mir_build(&b, GN_OP_BRANCH, mir_build_with(&b, GN_OP_ULT, next, loop.end), NULL);
   e->result->setup_rounds += (loop.end - loop.first) / GN_LANES;
}

/* They go after the straight setup. */
static void add_loops(const expander *e)
{
   gn_rewiring draft = gn_rewire_begin(e->function, e->scratch);
   gn_block *rest = gn_rewire_split(&draft, e->setup.before);
   gn_link onward = {rest->index, 0};

   gn_foreach(loop, &e->loops) {
      gn_block *block = gn_rewire_add_block(&draft, 2);
      gn_links(&draft, block->index)[0] = (gn_link){block->index, 1};
      gn_links(&draft, block->index)[1] = onward;
      fill_loop(e, block, *loop);
      onward = (gn_link){block->index, 0};
   }
   gn_rewire_jump(&draft, 0, onward);
   gn_rewire_finish(&draft, NULL);
}

mir_storage *gn_mir_expand_storage(gn_function *function, gn_context *scratch)
{
   const gn_shader *shader = function->shader;
   mir_storage *result = gn_new(scratch, mir_storage);
   expander e = {.scratch = scratch, .function = function, .result = result};

   for (uint32_t i = 0; i < shader->constant_words; i++)
      gn_push(result, &result->constants, shader->constant_data[i]);

   /* The setup goes ahead of an instruction that is never replaced. */
   e.setup = gn_at_start(function, function->blocks[0]);
   e.setup.before = gn_build_undef(&e.setup, GN_WORD);
   gn_foreach_block(block, function) {
      gn_foreach_instr_safe(instr, block)
         expand(&e, instr);
   }
   if (result->shared_words) {
      gn_builder after = {function, e.setup.block, e.setup.before->next};
      gn_build_instr(&after, GN_OP_BARRIER, GN_VOID, 0, NULL, 0);
   }
   if (e.loops.count)
      add_loops(&e);
   return result;
}
