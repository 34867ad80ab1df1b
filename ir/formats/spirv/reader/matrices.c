/* Matrices, whose leaves are their columns. */
#include "ir/formats/spirv/reader/reader.h"

typedef struct {
   gn_instr *const *columns;
   unsigned width, height;
} matrix;

static matrix matrix_at(reader *r, uint32_t position)
{
   const definition *value = spv_operand(r, position, ID_VALUE);

   if (value->type->kind != TYPE_MATRIX)
      spv_malformed(r, "%%%u must be a matrix", spv_word(r, position));
   return (matrix){value->leaves, value->type->length, value->type->element->length};
}

static gn_instr *transform(reader *r, matrix m, gn_instr *vector)
{
   gn_instr *sum = ALU(FMUL, m.columns[0], spv_lane(r, vector, 0));

   for (unsigned i = 1; i < m.width; i++)
      sum = ALU(FADD, sum, ALU(FMUL, m.columns[i], spv_lane(r, vector, i)));
   return sum;
}

static gn_instr *row_of(reader *r, matrix m, unsigned row)
{
   gn_instr *lanes[GN_MAX_LANES];

   for (unsigned i = 0; i < m.width; i++)
      lanes[i] = spv_lane(r, m.columns[i], row);
   return spv_vector(r, lanes, m.width);
}

static gn_instr *column_of(reader *r, uint32_t position, unsigned column)
{
   matrix m = matrix_at(r, position);

   if (column >= m.width)
      spv_malformed(r, "%%%u has no column %u", spv_word(r, position), column);
   return m.columns[column];
}

/* A column of the result, or a lane if that is a vector. */
static gn_instr *part_of_result(reader *r, unsigned i)
{
   switch (r->opcode) {
   case SpvOpTranspose: return row_of(r, matrix_at(r, 3), i);
   case SpvOpMatrixTimesScalar: return ALU(FMUL, column_of(r, 3, i), spv_leaf(r, 4));
   case SpvOpMatrixTimesMatrix: return transform(r, matrix_at(r, 3), column_of(r, 4, i));
   case SpvOpOuterProduct: return ALU(FMUL, spv_leaf(r, 3), spv_lane(r, spv_leaf(r, 4), i));
   default: return spv_dot(r, spv_leaf(r, 3), column_of(r, 4, i));
   }
}

static void give_by_parts(reader *r, type_kind kind)
{
   const data_type *type = spv_type(r, 1);
   gn_instr *parts[GN_MAX_LANES];

   if (type->kind != kind)
      spv_malformed(r, "its result cannot have the type %%%u", type->id);
   for (unsigned i = 0; i < type->length; i++)
      parts[i] = part_of_result(r, i);
   if (kind == TYPE_VECTOR)
      spv_give_leaf(r, spv_vector(r, parts, type->length));
   else
      spv_give(r, parts, type->length);
}

bool spv_read_matrix_operation(reader *r)
{
   switch (r->opcode) {
   case SpvOpTranspose:
   case SpvOpMatrixTimesScalar:
   case SpvOpMatrixTimesMatrix:
   case SpvOpOuterProduct: give_by_parts(r, TYPE_MATRIX); break;
   case SpvOpVectorTimesMatrix: give_by_parts(r, TYPE_VECTOR); break;
   case SpvOpMatrixTimesVector:
      spv_give_leaf(r, transform(r, matrix_at(r, 3), spv_leaf(r, 4)));
      break;
   default: return false;
   }
   return true;
}

/* A square matrix, and the determinants of parts of it, by their sets of columns and of rows. */
typedef struct {
   matrix m;
   unsigned all;
   gn_instr *known[1 << GN_MAX_LANES][1 << GN_MAX_LANES];
} minors;

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than GN_MAX_LANES */
static gn_instr *minor_of(reader *r, minors *table, unsigned columns, unsigned rows)
{
   gn_instr **sum = &table->known[columns][rows];
   unsigned first = (unsigned)__builtin_ctz(columns), others = columns & (columns - 1);

   if (*sum)
      return *sum;
   for (unsigned left = rows, place = 0; left; left &= left - 1, place++) {
      unsigned row = (unsigned)__builtin_ctz(left);
      gn_instr *term = spv_lane(r, table->m.columns[first], row);
      if (others)
         term = ALU(FMUL, term, minor_of(r, table, others, rows ^ 1u << row));
      *sum = place == 0 ? term : place % 2 ? FSUB(*sum, term) : ALU(FADD, *sum, term);
   }
   return *sum;
}

static minors minors_at(reader *r, uint32_t position)
{
   matrix m = matrix_at(r, position);

   if (m.width != m.height)
      spv_malformed(r, "the matrix must be square");
   return (minors){.m = m, .all = (1u << m.width) - 1};
}

gn_instr *spv_determinant(reader *r, uint32_t position)
{
   minors table = minors_at(r, position);
   return minor_of(r, &table, table.all, table.all);
}

void spv_give_inverse(reader *r, uint32_t position)
{
   minors table = minors_at(r, position);
   gn_instr *scale = ALU(FRCP, minor_of(r, &table, table.all, table.all));
   gn_instr *columns[GN_MAX_LANES], *lanes[GN_MAX_LANES];
   unsigned size = table.m.width;

   for (unsigned column = 0; column < size; column++) {
      for (unsigned row = 0; row < size; row++) {
         gn_instr *part = minor_of(r, &table, table.all ^ 1u << row, table.all ^ 1u << column);
         lanes[row] = (row + column) % 2 ? ALU(FNEG, part) : part;
      }
      columns[column] = ALU(FMUL, spv_vector(r, lanes, size), scale);
   }
   spv_give(r, columns, size);
}
