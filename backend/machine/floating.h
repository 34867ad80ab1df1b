/* Floats of 16, 32 and 64 bits, held as their bits. Every NaN that these make is the quiet,
 * positive one. They leave the host's rounding mode alone. */
#pragma once

#include "backend/isa.h"

double gn_float_value(unsigned bits, uint64_t a);
/* The nearest float. */
uint64_t gn_float_bits(unsigned bits, double value);
uint64_t gn_float_convert(unsigned from_bits, unsigned to_bits, uint64_t a, gn_rounding rounding);
/* a * b + c, rounded once. */
uint64_t gn_float_fused(unsigned bits, double a, double b, double c, gn_rounding rounding);
/* Applies an output modifier. */
uint64_t gn_float_clamp(unsigned bits, uint64_t a, unsigned outmod);

/* One lane of a binary, unary or table opcode with a float input or output. */
uint64_t gn_float_operation(gn_alu_op op, unsigned bits, uint64_t a, uint64_t b);
