/* What the ALU operations compute. Each has a result for all inputs: see docs/ir.md. */
#pragma once

#include "ir/ir.h"

/* One lane of an ALU operation that neither reduces nor is `vec`. `bits` is the width of the
 * result, and `source_bits` that of the last operand. */
uint64_t gn_evaluate(gn_op op, unsigned bits, unsigned source_bits, uint64_t a, uint64_t b,
                     uint64_t c);

/* Any ALU instruction, given each operand's value before its swizzle. */
gn_lanes gn_evaluate_instr(const gn_instr *instr, const gn_lanes *const *operands);

/* Between a float of 16 or 32 bits and its value. Encoding rounds to nearest even, and makes every
 * NaN the positive quiet one. */
double gn_float_decode(unsigned bits, uint64_t encoding);
uint64_t gn_float_encode(unsigned bits, double value);
