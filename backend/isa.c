#include "backend/isa.h"

const gn_unit_info gn_units[GN_UNIT_COUNT] = {
   [GN_UNIT_VMUL] = {.name = "vmul", .control_bit = 17, .body_bytes = 6, .stage = 1},
   [GN_UNIT_SADD] =
      {.name = "sadd", .control_bit = 19, .body_bytes = 4, .stage = 1, .scalar = true},
   [GN_UNIT_VADD] = {.name = "vadd", .control_bit = 21, .body_bytes = 6, .stage = 2},
   [GN_UNIT_SMUL] =
      {.name = "smul", .control_bit = 23, .body_bytes = 4, .stage = 2, .scalar = true},
   [GN_UNIT_LUT] = {.name = "lut", .control_bit = 25, .body_bytes = 6, .stage = 2},
   [GN_UNIT_COMPACT_BRANCH] = {.name = "brc", .control_bit = 26, .body_bytes = 2, .stage = 3},
   [GN_UNIT_BRANCH] = {.name = "brx", .control_bit = 27, .body_bytes = 6, .stage = 3},
};

const gn_inline_piece gn_vector_inline_pieces[2] = {
   {.constant = {.shift = 8, .width = 3}, .source = {.shift = 2, .width = 3}},
   {.constant = {.shift = 0, .width = 8}, .source = {.shift = 5, .width = 8}},
};

const gn_inline_piece gn_scalar_inline_pieces[4] = {
   {.constant = {.shift = 9, .width = 2}, .source = {.shift = 0, .width = 2}},
   {.constant = {.shift = 8, .width = 1}, .source = {.shift = 2, .width = 1}},
   {.constant = {.shift = 5, .width = 3}, .source = {.shift = 3, .width = 3}},
   {.constant = {.shift = 0, .width = 5}, .source = {.shift = 6, .width = 5}},
};

#define IS_FLOAT true
#define IS_INT false
#define ALU_ROW(id, name, number, units, input, output, shape) \
   [number] = {name, GN_UNITS_##units, IS_##input, IS_##output, GN_SHAPE_##shape},

const gn_alu_op_info gn_alu_ops[256] = {GN_ALU_OPS(ALU_ROW)};

#define LDST_ROW(id, name, number, kind, bytes, swap) \
   [number] = {name, GN_ACCESS_##kind, bytes, swap},

const gn_ldst_op_info gn_ldst_ops[256] = {GN_LDST_OPS(LDST_ROW)};
