/* Sketches as bytes.
 *
 * A record begins with a number whose bits say which optional fields follow. A later field takes
 * a new bit, which is clear in all that is stored today, so stored bytes keep their meaning.
 */
#include "ir/formats/binary.h"

#include "ir/formats/sketch.h"

enum {
   VERSION = 1,

   SHADER_HAS_LABEL = 1 << 0,
   SHADER_HAS_UNIFORMS = 1 << 1,
   SHADER_HAS_THREADS = 1 << 2,
   SHADER_HAS_USAGE = 1 << 3,

   VARIABLE_HAS_NAME = 1 << 0,
   VARIABLE_IS_SHARED = 1 << 1,
   VARIABLE_HAS_LENGTHS = 1 << 2,
   VARIABLE_HAS_INITIALIZER = 1 << 3,

   FUNCTION_HAS_RESULT = 1 << 0,
   FUNCTION_HAS_OUTLINE = 1 << 1,

   INSTR_HAS_TYPE = 1 << 0, /* without one it is i32 */
   INSTR_HAS_NAME = 1 << 1,
   INSTR_HAS_SWIZZLES = 1 << 2,
   INSTR_HAS_VARIANT = 1 << 3,
   INSTR_IS_EXACT = 1 << 4,
};

/* ---- Writing ---- */

static unsigned bit_if(bool condition, unsigned bit)
{
   return condition ? bit : 0;
}

static void write_variables(gn_writer *writer, const gn_sketch_variables *list)
{
   gn_write_number(writer, list->count);
   gn_foreach(variable, list) {
      gn_write_number(writer, bit_if(variable->name, VARIABLE_HAS_NAME) |
                                 bit_if(variable->shared, VARIABLE_IS_SHARED) |
                                 bit_if(variable->rank, VARIABLE_HAS_LENGTHS) |
                                 bit_if(variable->initial.count, VARIABLE_HAS_INITIALIZER));
      gn_write_number(writer, gn_type_number(variable->type));
      if (variable->name)
         gn_write_string(writer, variable->name);
      if (variable->rank)
         gn_write_words(writer, variable->lengths, variable->rank);
      if (variable->initial.count)
         gn_write_number(writer, variable->initial.count);
      gn_foreach(lane, &variable->initial)
         gn_write_number(writer, *lane);
   }
}

static bool has_swizzles(const gn_sketch_function *function, const gn_sketch_instr *instr)
{
   for (uint32_t i = 0; gn_op_is(instr->op, GN_ALU) && i < instr->operand_count; i++) {
      if (instr->operands[i].swizzle ||
          !gn_same_type(instr->operands[i].type, gn_sketch_operand_type(function, instr, i)))
         return true;
   }
   return false;
}

static void write_instr(gn_writer *writer, const gn_sketch_function *function,
                        const gn_sketch_instr *instr)
{
   bool has_type = instr->any.bits && !gn_same_type(instr->any, GN_WORD);
   bool swizzled = has_swizzles(function, instr);
   gn_write_number(writer, bit_if(has_type, INSTR_HAS_TYPE) | bit_if(instr->name, INSTR_HAS_NAME) |
                              bit_if(swizzled, INSTR_HAS_SWIZZLES) |
                              bit_if(instr->variant, INSTR_HAS_VARIANT) |
                              bit_if(instr->exact, INSTR_IS_EXACT));
   gn_write_number(writer, instr->op);
   if (has_type)
      gn_write_number(writer, gn_type_number(instr->any));
   if (instr->name)
      gn_write_string(writer, instr->name);
   if (instr->variant)
      gn_write_number(writer, instr->variant);
   if (gn_ops[instr->op].space)
      gn_write_number(writer, instr->immediate);
   for (unsigned lane = 0; instr->op == GN_OP_CONST && lane < instr->any.lanes; lane++)
      gn_write_number(writer, instr->constant.lanes[lane]);
   if (gn_op_is(instr->op, GN_VARIADIC))
      gn_write_number(writer, instr->operand_count);
   for (uint32_t i = 0; i < instr->operand_count; i++) {
      gn_write_number(writer, instr->operands[i].rank);
      if (swizzled) {
         gn_write_number(writer, gn_type_number(instr->operands[i].type));
         gn_write_number(writer, instr->operands[i].swizzle);
      }
   }
}

static void write_function(gn_writer *writer, const gn_sketch_function *function)
{
   gn_write_number(writer, bit_if(function->result.bits, FUNCTION_HAS_RESULT) |
                              bit_if(function->outline, FUNCTION_HAS_OUTLINE));
   if (function->number > 0)
      gn_write_string(writer, function->name);
   if (function->result.bits)
      gn_write_number(writer, gn_type_number(function->result));
   write_variables(writer, &function->parameters);
   write_variables(writer, &function->locals);
   write_variables(writer, &function->registers);
   if (function->outline) {
      gn_write_number(writer, function->outline->count);
      for (uint32_t i = 0; i < function->outline->count; i++)
         gn_write_number(writer, function->outline->marks[i]);
   }
   gn_write_number(writer, function->blocks.count);
   gn_foreach_sketch_block(block, function) {
      gn_write_number(writer, block->hint);
      gn_write_number(writer, block->successors.count);
      gn_foreach(successor, &block->successors)
         gn_write_number(writer, (*successor)->index);
      gn_write_number(writer, block->instrs.count);
      gn_foreach_sketch_instr(instr, block)
         write_instr(writer, function, instr);
   }
}

static void write_info(gn_writer *writer, const gn_info *info)
{
   gn_usage usage = info->usage;
   bool has_usage = usage.buffers_read || usage.buffers_written || usage.features;
   bool has_threads = gn_thread_count(info) > 1;
   gn_write_number(writer, bit_if(info->label, SHADER_HAS_LABEL) |
                              bit_if(info->uniform_words, SHADER_HAS_UNIFORMS) |
                              bit_if(has_threads, SHADER_HAS_THREADS) |
                              bit_if(has_usage, SHADER_HAS_USAGE));
   gn_write_string(writer, info->name);
   gn_write_number(writer, info->buffer_count);
   if (info->label)
      gn_write_string(writer, info->label);
   if (info->uniform_words)
      gn_write_number(writer, info->uniform_words);
   for (unsigned axis = 0; has_threads && axis < GN_AXES; axis++) {
      gn_write_number(writer, info->threads[axis]);
      gn_write_number(writer, info->groups[axis]);
   }
   if (has_usage) {
      gn_write_number(writer, usage.buffers_read);
      gn_write_number(writer, usage.buffers_written);
      gn_write_number(writer, usage.features);
   }
}

void gn_sketch_write(gn_writer *writer, const gn_sketch *sketch)
{
   gn_write_header(writer, "gns", VERSION);
   write_info(writer, &sketch->info);
   gn_write_words(writer, sketch->data.items, sketch->data.count);
   gn_write_number(writer, sketch->formats.count);
   gn_foreach(format, &sketch->formats) {
      gn_write_string(writer, format->text);
      write_variables(writer, &format->arguments);
   }
   write_variables(writer, &sketch->globals);
   gn_write_number(writer, sketch->functions.count);
   gn_foreach_sketch_function(function, sketch) write_function(writer, function);
}

/* ---- Reading ---- */

static uint32_t read_word(gn_reader *reader)
{
   return (uint32_t)gn_read_number(reader);
}

static gn_type read_type(gn_reader *reader)
{
   return gn_type_numbered(read_word(reader) % GN_TYPE_COUNT);
}

static void read_variables(gn_reader *reader, void *owner, gn_sketch_variables *list)
{
   for (uint32_t left = gn_read_count(reader); left && gn_has_more(reader); left--) {
      uint32_t fields = read_word(reader);
      gn_sketch_variable variable = {.type = read_type(reader),
                                     .shared = fields & VARIABLE_IS_SHARED};
      if (fields & VARIABLE_HAS_NAME)
         variable.name = gn_read_string(reader, owner);
      if (fields & VARIABLE_HAS_LENGTHS)
         variable.rank = read_word(reader) % (GN_MAX_RANK + 1);
      for (uint32_t axis = 0; axis < variable.rank; axis++)
         variable.lengths[axis] = read_word(reader);
      for (uint32_t i = fields & VARIABLE_HAS_INITIALIZER ? gn_read_count(reader) : 0; i; i--)
         gn_push(owner, &variable.initial, gn_read_number(reader));
      gn_push(owner, list, variable);
   }
}

static void read_instr(gn_reader *reader, gn_sketch_block *block)
{
   uint32_t fields = read_word(reader);
   gn_op op = read_word(reader) % GN_OP_COUNT;
   gn_type any = fields & INSTR_HAS_TYPE ? read_type(reader) : GN_WORD;
   gn_sketch_instr *instr = gn_sketch_insert(block, block->instrs.count, op, any);
   instr->exact = fields & INSTR_IS_EXACT;
   if (fields & INSTR_HAS_NAME)
      instr->name = gn_read_string(reader, instr);
   if (fields & INSTR_HAS_VARIANT)
      instr->variant = (uint8_t)read_word(reader);
   if (gn_ops[op].space)
      instr->immediate = read_word(reader);
   for (unsigned lane = 0; op == GN_OP_CONST && lane < any.lanes; lane++)
      instr->constant.lanes[lane] = gn_read_number(reader);
   if (gn_op_is(op, GN_VARIADIC))
      gn_sketch_set_operand_count(instr, gn_read_count(reader));
   for (uint32_t i = 0; i < instr->operand_count; i++) {
      instr->operands[i].rank = read_word(reader);
      if (fields & INSTR_HAS_SWIZZLES) {
         instr->operands[i].type = read_type(reader);
         instr->operands[i].swizzle = (uint8_t)read_word(reader);
      }
   }
}

static void read_block(gn_reader *reader, gn_sketch_function *function, gn_sketch_block *block)
{
   block->hint = (uint8_t)read_word(reader);
   for (uint32_t left = gn_read_count(reader); left; left--) {
      uint32_t target = read_word(reader) % function->blocks.count;
      gn_push(block, &block->successors, function->blocks.items[target]);
   }
   for (uint32_t left = gn_read_count(reader); left && gn_has_more(reader); left--)
      read_instr(reader, block);
}

static gn_outline *read_outline(gn_reader *reader, void *owner)
{
   uint32_t count = gn_read_count(reader);
   uint8_t *marks = gn_array_unset(owner, uint8_t, count);
   for (uint32_t i = 0; i < count; i++)
      marks[i] = read_word(reader) % GN_MARK_COUNT;
   return gn_outline_create(owner, marks, count);
}

static void read_function(gn_reader *reader, gn_sketch_function *function)
{
   uint32_t fields = read_word(reader);
   if (function->number > 0)
      function->name = gn_read_string(reader, function);
   if (fields & FUNCTION_HAS_RESULT)
      function->result = read_type(reader);
   read_variables(reader, function, &function->parameters);
   read_variables(reader, function, &function->locals);
   read_variables(reader, function, &function->registers);
   if (fields & FUNCTION_HAS_OUTLINE)
      function->outline = read_outline(reader, function);
   for (uint32_t left = gn_read_count(reader); left; left--)
      gn_sketch_add_block(function);
   gn_foreach_sketch_block(block, function)
      read_block(reader, function, block);
}

static void read_info(gn_reader *reader, void *owner, gn_info *info)
{
   uint32_t fields = read_word(reader);
   info->name = gn_read_string(reader, owner);
   info->buffer_count = read_word(reader);
   if (fields & SHADER_HAS_LABEL)
      info->label = gn_read_string(reader, owner);
   if (fields & SHADER_HAS_UNIFORMS)
      info->uniform_words = read_word(reader);
   for (unsigned axis = 0; fields & SHADER_HAS_THREADS && axis < GN_AXES; axis++) {
      info->threads[axis] = read_word(reader);
      info->groups[axis] = read_word(reader);
   }
   if (fields & SHADER_HAS_USAGE) {
      info->usage.buffers_read = read_word(reader);
      info->usage.buffers_written = read_word(reader);
      info->usage.features = read_word(reader);
   }
}

gn_sketch *gn_sketch_read(void *owner, gn_reader *reader)
{
   gn_sketch *sketch = gn_sketch_create(owner);
   gn_skip_header(reader);
   read_info(reader, sketch, &sketch->info);
   sketch->data = gn_read_words(reader, sketch);
   for (uint32_t left = gn_read_count(reader); left && gn_has_more(reader); left--) {
      gn_sketch_format format = {.text = gn_read_string(reader, sketch)};
      read_variables(reader, sketch, &format.arguments);
      gn_push(sketch, &sketch->formats, format);
   }
   read_variables(reader, sketch, &sketch->globals);
   for (uint32_t left = gn_read_count(reader); left && gn_has_more(reader); left--)
      read_function(reader, gn_sketch_add_function(sketch));
   gn_sketch_settle(sketch);
   return sketch;
}

/* ---- Shaders ---- */

void gn_shader_encode(void *owner, gn_bytes *bytes, const gn_shader *shader)
{
   gn_sketch *sketch = gn_sketch_of_shader(owner, shader);
   gn_sketch_write(&(gn_writer){bytes, owner}, sketch);
   gn_free(sketch);
}

gn_shader *gn_shader_decode(void *owner, const uint8_t *bytes, size_t size)
{
   gn_reader reader = gn_reader_start(bytes, size);
   gn_sketch *sketch = gn_sketch_read(owner, &reader);
   gn_shader *shader = gn_sketch_to_shader(owner, sketch);
   gn_free(sketch);
   return shader;
}
