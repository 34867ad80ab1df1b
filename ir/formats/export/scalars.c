#include "ir/formats/export/scalars.h"

#include <string.h>
#include <xxhash.h>

#include "ir/formats/export.h"

enum {
   WORD_BITS = 32,
   /* In a frame, for a value of any type. */
   VALUE_WORDS = 2 * GN_MAX_LANES,
   MAX_POINTERS = GN_MAX_BUFFERS + 4,
};

/* ---- Words and lanes in arrays ---- */

static gn_term binary(gn_scalars *w, gn_op op, gn_term a, gn_term b)
{
   return gn_operate(w, op, a.bits, (gn_term[]){a, b});
}

static gn_term with_literal(gn_scalars *w, gn_op op, gn_term a, uint64_t b)
{
   bool changes = b != (op == GN_OP_IMUL);
   return changes ? binary(w, op, a, gn_literal(w, a.bits, b)) : a;
}

static gn_term resized(gn_scalars *w, gn_term term, unsigned bits)
{
   return gn_operate(w, GN_OP_ZEXT, bits, &term);
}

static gn_term named(const char *name)
{
   return (gn_term){name, WORD_BITS, false};
}

static gn_term load_word(gn_scalars *w, gn_term array, gn_term index)
{
   return gn_fill(w, w->language->operations[GN_OP_LOAD], WORD_BITS, (gn_term[]){index, array}, 2);
}

static void store_word(gn_scalars *w, gn_term array, gn_term index, gn_term word)
{
   gn_write_statement(w, w->language->operations[GN_OP_STORE], (gn_term[]){index, array, word}, 3);
}

/* The word in which an element of `bits` begins. */
static gn_term word_index(gn_scalars *w, gn_term element, unsigned bits)
{
   return gn_settled(w, bits < WORD_BITS
                           ? with_literal(w, GN_OP_USHR, element, __builtin_ctz(WORD_BITS / bits))
                           : with_literal(w, GN_OP_IMUL, element, bits / WORD_BITS));
}

static gn_term load_element(gn_scalars *w, gn_term array, gn_term element, unsigned bits)
{
   element = gn_settled(w, element);
   gn_term index = word_index(w, element, bits), word = load_word(w, array, index);
   if (bits < WORD_BITS)
      word = binary(w, GN_OP_USHR, word, with_literal(w, GN_OP_IMUL, element, bits));
   gn_term low = resized(w, word, bits);
   if (bits <= WORD_BITS)
      return low;
   gn_term high = resized(w, load_word(w, array, with_literal(w, GN_OP_IADD, index, 1)), bits);
   return binary(w, GN_OP_OR, low, with_literal(w, GN_OP_SHL, high, WORD_BITS));
}

static void store_element(gn_scalars *w, gn_term array, gn_term element, gn_term value)
{
   element = gn_settled(w, element);
   gn_term index = word_index(w, element, value.bits), word = resized(w, value, WORD_BITS);
   if (value.bits < WORD_BITS) {
      gn_term shift = gn_settled(w, with_literal(w, GN_OP_IMUL, element, value.bits));
      gn_term mask =
         binary(w, GN_OP_SHL, gn_literal(w, WORD_BITS, gn_lane_mask(value.bits)), shift);
      gn_term kept = gn_operate(w, GN_OP_NOT, WORD_BITS, &mask);
      kept = binary(w, GN_OP_AND, load_word(w, array, index), kept);
      word = binary(w, GN_OP_OR, kept, binary(w, GN_OP_SHL, word, shift));
   }
   store_word(w, array, index, word);
   if (value.bits > WORD_BITS) {
      word = resized(w, with_literal(w, GN_OP_USHR, value, WORD_BITS), WORD_BITS);
      store_word(w, array, with_literal(w, GN_OP_IADD, index, 1), word);
   }
}

/* Where a value is. Its lanes are neighbouring elements, of `bits` each. */
typedef struct {
   gn_term array, index; /* the index has no text if it is 0 */
   uint32_t offset;      /* in elements */
   unsigned bits;
} location;

static gn_term element_of(gn_scalars *w, location at, unsigned lane)
{
   return at.index.text ? with_literal(w, GN_OP_IADD, at.index, at.offset + lane)
                        : gn_literal(w, WORD_BITS, at.offset + lane);
}

static void load_value(gn_scalars *w, location at, const gn_instr *value)
{
   for (unsigned lane = 0; lane < value->type.lanes; lane++) {
      gn_term element = load_element(w, at.array, element_of(w, at, lane), at.bits);
      gn_write_assignment(w, gn_lane_term(w, value, lane), resized(w, element, value->type.bits));
   }
}

static void store_value(gn_scalars *w, location at, const gn_instr *value)
{
   for (unsigned lane = 0; lane < value->type.lanes; lane++) {
      gn_term element = resized(w, gn_lane_term(w, value, lane), at.bits);
      store_element(w, at.array, element_of(w, at, lane), element);
   }
}

/* ---- Where things are ---- */

/* Outside buffers, a narrow lane has a word to itself. */
static unsigned lane_words(gn_type type)
{
   return type.bits > WORD_BITS ? 2 : 1;
}

static uint32_t words_of(gn_type type, uint32_t count)
{
   return count * type.lanes * lane_words(type);
}

/* `word` is even. */
static location at_word(gn_term array, uint32_t word, gn_type type)
{
   return (location){array, {0}, word / lane_words(type), lane_words(type) * WORD_BITS};
}

static gn_term buffer_name(const gn_scalars *w, uint32_t buffer)
{
   return w->in_and_out ? named(buffer ? "out" : "in")
                        : gn_term_of(w, WORD_BITS, "buffer%u", buffer);
}

static gn_term array_name(const gn_scalars *w, gn_space space, uint32_t number)
{
   return space == GN_SPACE_GLOBAL
             ? named("globals")
             : gn_term_of(w, WORD_BITS, "%s%u", space == GN_SPACE_LOCAL ? "local" : "r", number);
}

static location location_of(gn_scalars *w, const gn_instr *instr, gn_type type)
{
   gn_space space = gn_ops[instr->op].space;
   gn_term index = {0};
   if (gn_op_is(instr->op, GN_INDEXED))
      index = gn_lane_term(w, gn_operand(instr, 0), 0);

   if (space == GN_SPACE_BUFFER)
      return (location){buffer_name(w, instr->immediate), index, 0, type.bits};
   if (instr->op == GN_OP_LOAD_UNIFORM || instr->op == GN_OP_LOAD_DATA)
      return (location){named(instr->op == GN_OP_LOAD_DATA ? "globals" : "uniforms"), index, 0,
                        type.bits};
   if (instr->op == GN_OP_RESULT || instr->op == GN_OP_PARAMETER)
      return at_word(named("frame"),
                     instr->op == GN_OP_RESULT ? 0 : (instr->immediate + 1) * VALUE_WORDS, type);

   location at = at_word(array_name(w, space, instr->immediate),
                         space == GN_SPACE_GLOBAL ? w->global_words[instr->immediate] : 0, type);
   if (index.text)
      at.index = gn_settled(w, with_literal(w, GN_OP_IMUL, index, type.lanes));
   return at;
}

static bool writes_first_buffer(const gn_shader *shader)
{
   gn_foreach_function(function, shader) {
      gn_foreach_block(block, function) {
         gn_foreach_instr(instr, block) {
            if ((instr->op == GN_OP_STORE || instr->op == GN_OP_ATOMIC) && instr->immediate == 0)
               return true;
         }
      }
   }
   return false;
}

gn_scalars gn_scalars_start(FILE *out, const gn_language *language, const gn_shader *shader,
                            const char *symbol, gn_context *scratch)
{
   gn_scalars w = {out,    language,           shader,
                   symbol, .scratch = scratch, .terms = gn_context_create(scratch)};
   w.in_and_out = language->is_c && shader->info->buffer_count == 2 && !writes_first_buffer(shader);
   w.global_words = gn_array(scratch, uint32_t, shader->globals.count + 1);

   uint64_t end = shader->constant_words;
   for (uint32_t i = 0; i <= shader->globals.count; i++) {
      const gn_variable *global = i < shader->globals.count ? shader->globals.items[i] : NULL;
      end += end % 2;
      if (end > UINT32_MAX / sizeof(uint32_t))
         gn_fail(scratch, GN_OVER_LIMIT, "the global variables take more than 4 GiB");
      w.global_words[i] = (uint32_t)end;
      end += global ? words_of(global->type, gn_element_count(global)) : 0;
   }
   return w;
}

/* ---- Functions ---- */

typedef struct {
   const char *type;
   gn_term name;
} pointer;

static uint32_t global_word_count(const gn_scalars *w)
{
   return w->global_words[w->shader->globals.count];
}

/* `frame` is the last of them, and NULL for main. Returns their number. */
static unsigned list_pointers(const gn_scalars *w, const char *frame, pointer *pointers)
{
   const char *plain = w->language->pointer, *constant = w->language->constant_pointer;
   unsigned count = 0;
   for (uint32_t i = 0; i < w->shader->info->buffer_count; i++)
      pointers[count++] = (pointer){w->in_and_out && i == 0 ? constant : plain, buffer_name(w, i)};
   if (w->shader->info->uniform_words)
      pointers[count++] = (pointer){constant, named("uniforms")};
   if (w->shader->format_count)
      pointers[count++] = (pointer){plain, named("mailbox")};
   if (frame && global_word_count(w))
      pointers[count++] = (pointer){plain, named("globals")};
   if (frame)
      pointers[count++] = (pointer){plain, named(frame)};
   return count;
}

static const char *own_frame(const gn_scalars *w)
{
   return w->function == w->shader->main ? NULL : "frame";
}

static gn_term pointer_list(const gn_scalars *w, const char *frame, bool declares)
{
   pointer pointers[MAX_POINTERS];
   unsigned count = list_pointers(w, frame, pointers);
   gn_term list = named(count == 0 && w->language->is_c ? "void" : "");
   for (unsigned i = 0; i < count; i++)
      list = gn_term_of(w, WORD_BITS, "%s%s%s%s", list.text, i ? ", " : "",
                        declares ? pointers[i].type : w->language->argument, pointers[i].name.text);
   return list;
}

static gn_term function_name(const gn_scalars *w, uint32_t function)
{
   return function ? gn_term_of(w, WORD_BITS, "gnarl_%s_%u", w->symbol, function)
                   : named(w->symbol);
}

void gn_write_signature(gn_scalars *w, uint32_t function)
{
   w->function = w->shader->functions[function];
   w->numbers = gn_number_values(w->scratch, w->function);
   fprintf(w->out, "%s(%s)", function_name(w, function).text,
           pointer_list(w, own_frame(w), true).text);
}

void gn_write_for_parameters(gn_scalars *w, const char *template)
{
   pointer pointers[MAX_POINTERS];
   unsigned count = list_pointers(w, own_frame(w), pointers);
   for (unsigned i = 0; i < count; i++)
      gn_write_statement(w, template, &pointers[i].name, 1);
}

static void declare(gn_scalars *w, gn_term array, uint32_t words)
{
   gn_write_statement(w, w->language->array, (gn_term[]){array, gn_literal(w, WORD_BITS, words)},
                      2);
}

static void store_literal(gn_scalars *w, gn_term array, uint32_t index, uint32_t word)
{
   store_word(w, array, gn_literal(w, WORD_BITS, index), gn_literal(w, WORD_BITS, word));
}

static void initialize(gn_scalars *w, gn_term array, uint32_t index, const gn_variable *variable)
{
   unsigned per_lane = lane_words(variable->type);
   for (uint32_t i = 0; variable->initializer && i < gn_element_count(variable); i++) {
      const uint64_t *lanes = gn_initial_value(variable, i)->lanes;
      for (unsigned part = 0; part < words_of(variable->type, 1); part++, index++) {
         uint32_t word = (uint32_t)(lanes[part / per_lane] >> part % per_lane * WORD_BITS);
         if (word)
            store_literal(w, array, index, word);
      }
   }
}

static void write_globals(gn_scalars *w)
{
   declare(w, named("globals"), global_word_count(w));
   for (uint32_t i = 0; i < w->shader->constant_words; i++)
      store_literal(w, named("globals"), i, w->shader->constant_data[i]);
   for (uint32_t i = 0; i < w->shader->globals.count; i++)
      initialize(w, named("globals"), w->global_words[i], w->shader->globals.items[i]);
}

/* What the frames of the function's calls need. */
static uint32_t outgoing_words(const gn_function *function)
{
   uint32_t words = 0;
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         if (instr->op == GN_OP_CALL)
            words = GN_MAX(words, (instr->operand_count + 1) * VALUE_WORDS);
      }
   }
   return words;
}

void gn_write_arrays(gn_scalars *w)
{
   const gn_function *function = w->function;
   if (!own_frame(w) && global_word_count(w))
      write_globals(w);
   for (uint32_t i = 0; i < words_of(function->result, 1); i++)
      store_literal(w, named("frame"), i, 0);
   if (outgoing_words(function))
      declare(w, named("outgoing"), outgoing_words(function));

   for (uint32_t i = 0; i < function->register_count; i++)
      declare(w, array_name(w, GN_SPACE_REGISTER, i),
              words_of(function->registers[i].type, function->registers[i].length));
   for (uint32_t i = 0; i < function->locals.count; i++) {
      const gn_variable *local = function->locals.items[i];
      declare(w, array_name(w, GN_SPACE_LOCAL, i), words_of(local->type, gn_element_count(local)));
      initialize(w, array_name(w, GN_SPACE_LOCAL, i), 0, local);
   }
}

/* ---- Instructions ---- */

static gn_term operand_lane(const gn_scalars *w, const gn_instr *instr, uint32_t position,
                            unsigned lane)
{
   return gn_lane_term(w, gn_operand(instr, position), instr->operands[position].swizzle[lane]);
}

static gn_term operate_on_lane(gn_scalars *w, gn_op op, const gn_instr *instr, unsigned lane)
{
   gn_term operands[GN_MAX_ARITY];
   for (uint32_t i = 0; i < instr->operand_count; i++)
      operands[i] = operand_lane(w, instr, i, lane);
   return gn_operate(w, op, instr->type.bits, operands);
}

static gn_term reduce(gn_scalars *w, const gn_instr *instr, gn_op each, gn_op all)
{
   gn_term total = operate_on_lane(w, each, instr, 0);
   for (unsigned lane = 1; lane < instr->variant; lane++)
      total = binary(w, all, total, operate_on_lane(w, each, instr, lane));
   return total;
}

static gn_term result_lane(gn_scalars *w, const gn_instr *instr, unsigned lane)
{
   switch (gn_is_undefined(w->shader, instr) ? GN_OP_UNDEF : instr->op) {
   case GN_OP_CONST: return gn_literal(w, instr->type.bits, gn_const_lane(instr, lane));
   case GN_OP_UNDEF:
   case GN_OP_LOCAL_ID:
   case GN_OP_GROUP_ID:
   case GN_OP_GLOBAL_ID: return (gn_term){"0", instr->type.bits, false};
   case GN_OP_VEC: return operand_lane(w, instr, lane, 0);
   case GN_OP_ALL_EQUAL: return reduce(w, instr, GN_OP_IEQ, GN_OP_AND);
   case GN_OP_ANY_DIFFER: return reduce(w, instr, GN_OP_INE, GN_OP_OR);
   default: return operate_on_lane(w, instr->op, instr, lane);
   }
}

static void write_access(gn_scalars *w, const gn_instr *instr)
{
   const gn_instr *value =
      gn_has_result(instr) ? instr : gn_operand(instr, instr->operand_count - 1);
   location at = location_of(w, instr, value->type);
   if (gn_has_result(instr))
      load_value(w, at, value);
   else
      store_value(w, at, value);

   if (gn_op_is(instr->op, GN_COMBINES)) {
      gn_term word = operand_lane(w, instr, 1, 0);
      if (instr->variant != GN_OP_MOV)
         word = binary(w, instr->variant, gn_lane_term(w, instr, 0), word);
      store_word(w, at.array, element_of(w, at, 0), word);
   }
}

static void write_call(gn_scalars *w, const gn_instr *call)
{
   gn_foreach_operand(use, call)
      store_value(w,
                  at_word(named("outgoing"), (use->position + 1) * VALUE_WORDS, use->value->type),
                  use->value);
   gn_write_statement(
      w, w->language->operations[GN_OP_CALL],
      (gn_term[]){function_name(w, call->immediate), pointer_list(w, "outgoing", false)}, 2);
   load_value(w, at_word(named("outgoing"), 0, call->type), call);
}

static void write_print(gn_scalars *w, const gn_instr *print)
{
   const char *text = w->shader->formats[print->immediate]->text;
   uint32_t index = 0;
   store_literal(w, named("mailbox"), index++, XXH32(text, strlen(text), 0));
   gn_foreach_operand(use, print) {
      unsigned per_lane = lane_words(use->value->type);
      for (unsigned part = 0; part < words_of(use->value->type, 1); part++) {
         gn_term word = with_literal(w, GN_OP_USHR, gn_lane_term(w, use->value, part / per_lane),
                                     (uint64_t)(part % per_lane) * WORD_BITS);
         store_word(w, named("mailbox"), gn_literal(w, WORD_BITS, index++),
                    resized(w, word, WORD_BITS));
      }
   }
}

void gn_write_instr(gn_scalars *w, const gn_instr *instr)
{
   gn_space space = gn_ops[instr->op].space;
   bool is_access = gn_op_is(instr->op, GN_INDEXED) || space == GN_SPACE_REGISTER ||
                    space == GN_SPACE_PARAMETER || instr->op == GN_OP_RESULT;
   bool is_literal = instr->op == GN_OP_CONST || instr->op == GN_OP_UNDEF;

   if (instr->op == GN_OP_CALL) {
      write_call(w, instr);
   } else if (instr->op == GN_OP_PRINT) {
      write_print(w, instr);
   } else if (is_access && !gn_is_undefined(w->shader, instr)) {
      write_access(w, instr);
   } else if (!is_literal || w->language->is_c) {
      for (unsigned lane = 0; lane < instr->type.lanes; lane++)
         gn_write_assignment(w, gn_lane_term(w, instr, lane), result_lane(w, instr, lane));
   }
   gn_forget_terms(w);
}
