/* Sketches as bytes.
 *
 * A record begins with a number whose bits say which optional fields follow. A later field takes
 * a new bit, which is clear in all that is stored today, so stored bytes keep their meaning.
 */
#include "ir/formats/binary.h"

#include "ir/formats/sketch.h"

enum {
   VERSION = 1,

   SHADER_HAS_REGISTERS = 1 << 0,
   SHADER_HAS_OUTLINE = 1 << 1,

   INSTR_HAS_TYPE = 1 << 0, /* without one it is i32 */
   INSTR_HAS_NAME = 1 << 1,

   LANES_SHIFT = 7, /* a type is its bits, and above them its lanes less one */
};

/* ---- Writing ---- */

static void write_type(gn_writer *writer, gn_type type)
{
   gn_write_number(writer, type.bits | (type.lanes - 1U) << LANES_SHIFT);
}

static void write_instr(gn_writer *writer, const gn_sketch_instr *instr)
{
   bool has_type =
      !gn_same_type(instr->any, GN_WORD) && gn_ops[instr->op].space != GN_SPACE_REGISTER;
   gn_write_number(writer, (has_type ? INSTR_HAS_TYPE : 0) | (instr->name ? INSTR_HAS_NAME : 0));
   gn_write_number(writer, instr->op);
   if (has_type)
      write_type(writer, instr->any);
   if (instr->name)
      gn_write_string(writer, instr->name);
   if (gn_sketch_has_immediate(instr))
      gn_write_number(writer, instr->immediate);
   if (instr->op == GN_OP_PHI)
      gn_write_number(writer, instr->operand_count);
   for (uint32_t i = 0; i < instr->operand_count; i++)
      gn_write_number(writer, instr->operands[i].rank);
}

static void write_block(gn_writer *writer, const gn_sketch_block *block)
{
   gn_write_number(writer, block->successors.count);
   gn_foreach(successor, &block->successors)
      gn_write_number(writer, (*successor)->index);
   gn_write_number(writer, block->instrs.count);
   gn_foreach_sketch_instr(instr, block)
      write_instr(writer, instr);
}

void gn_sketch_write(gn_writer *writer, const gn_sketch *sketch)
{
   gn_write_header(writer, "gns", VERSION);
   gn_write_number(writer, (sketch->registers.count ? SHADER_HAS_REGISTERS : 0) |
                              (sketch->outline ? SHADER_HAS_OUTLINE : 0));
   gn_write_string(writer, sketch->name);
   gn_write_number(writer, sketch->buffer_count);
   if (sketch->registers.count) {
      gn_write_number(writer, sketch->registers.count);
      gn_foreach(type, &sketch->registers)
         write_type(writer, *type);
   }
   if (sketch->outline) {
      gn_write_number(writer, sketch->outline->count);
      for (uint32_t i = 0; i < sketch->outline->count; i++)
         gn_write_number(writer, sketch->outline->marks[i]);
   }
   gn_write_number(writer, sketch->blocks.count);
   gn_foreach_sketch_block(block, sketch)
      write_block(writer, block);
}

/* ---- Reading ---- */

static gn_type read_type(gn_reader *reader)
{
   uint64_t code = gn_read_number(reader);
   return (gn_type){code % (1 << LANES_SHIFT), (uint8_t)((code >> LANES_SHIFT) + 1)};
}

static void read_instr(gn_reader *reader, gn_sketch *sketch, gn_sketch_block *block)
{
   uint64_t fields = gn_read_number(reader);
   gn_op op = gn_read_number(reader) % GN_OP_COUNT;
   gn_type any = fields & INSTR_HAS_TYPE ? read_type(reader) : GN_WORD;
   gn_sketch_instr *instr = gn_sketch_insert(sketch, block, block->instrs.count, op, any);
   if (fields & INSTR_HAS_NAME)
      instr->name = gn_read_string(reader, sketch);
   if (gn_sketch_has_immediate(instr))
      instr->immediate = gn_read_number(reader);
   if (op == GN_OP_PHI)
      gn_sketch_reset_phi(sketch, instr, gn_read_count(reader));
   for (uint32_t i = 0; i < instr->operand_count; i++)
      instr->operands[i].rank = (uint32_t)gn_read_number(reader);
}

static void read_block(gn_reader *reader, gn_sketch *sketch, gn_sketch_block *block)
{
   for (uint32_t left = gn_read_count(reader); left; left--) {
      uint64_t target = gn_read_number(reader) % sketch->blocks.count;
      gn_push(sketch, &block->successors, sketch->blocks.items[target]);
   }
   for (uint32_t left = gn_read_count(reader); left && gn_has_more(reader); left--)
      read_instr(reader, sketch, block);
}

static gn_outline *read_outline(gn_reader *reader, gn_sketch *sketch)
{
   uint32_t count = gn_read_count(reader);
   uint8_t *marks = gn_array_unset(sketch, uint8_t, count);
   for (uint32_t i = 0; i < count; i++)
      marks[i] = gn_read_number(reader) % GN_MARK_COUNT;
   return gn_outline_create(sketch, marks, count);
}

gn_sketch *gn_sketch_read(void *owner, gn_reader *reader)
{
   gn_sketch *sketch = gn_sketch_create(owner);
   gn_skip_header(reader);
   uint64_t fields = gn_read_number(reader);
   sketch->name = gn_read_string(reader, sketch);
   sketch->buffer_count = (uint32_t)gn_read_number(reader);
   if (fields & SHADER_HAS_REGISTERS) {
      for (uint32_t left = gn_read_count(reader); left; left--)
         gn_push(sketch, &sketch->registers, read_type(reader));
   }
   if (fields & SHADER_HAS_OUTLINE)
      sketch->outline = read_outline(reader, sketch);

   for (uint32_t left = gn_read_count(reader); left; left--)
      gn_sketch_add_block(sketch);
   gn_foreach_sketch_block(block, sketch)
      read_block(reader, sketch, block);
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
