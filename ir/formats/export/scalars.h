/* What the exports to C and LLVM IR share: instructions lowered to operations on scalars.
 *
 * Each lane of a value has a name of its own. Everything else is in arrays of 32-bit words: the
 * buffers, each register and local, `globals` (the constant data, then the global variables) and a
 * call's `frame` (the result, then the parameters). So a language needs only its control flow and
 * a template for each operation.
 */
#pragma once

#include <stdio.h>

#include "ir/ir.h"

/* In a template,
 *
 *    $0 $1 $2  are the operands       $t  is a new number, for names
 *    $b  is the result's width        $m  a mask of that many ones    $c  32 or 64, to hold them
 *    $s  is the last operand's width  $n  $s - 1
 *
 * Its last line is the result, and any others are statements that come first. Floats are computed
 * as doubles. */
typedef struct {
   /* By gn_op. `load` and `store` have an index, an array's name and a word. `zext` and `sext`
    * widen. `call` has a function and its arguments. */
   const char *const *operations;
   const char *truncate, *negate; /* the second is `not` of a bool */
   const char *wrap;              /* optional: clears what an operation leaves above 8 or 16 bits */
   const char *decode, *encode;   /* from bits to a double, and back */
   const char *array;             /* declares $0, with $1 words of zero */
   const char *sigil, *literal_suffix, *terminator;
   const char *pointer, *constant_pointer, *argument; /* each ahead of an array's name */
   /* Expressions nest, and constants get variables. Otherwise each result gets a name, and
    * constants are written where they are used. */
   bool is_c;
} gn_language;

typedef struct {
   const char *text;
   unsigned bits;
   bool compound; /* not a name or a literal */
} gn_term;

/* Writes one function after another. */
typedef struct {
   FILE *out;
   const gn_language *language;
   const gn_shader *shader;
   const char *symbol;
   gn_context *scratch, *terms;
   unsigned indent; /* of each line; the language's to set */

   const gn_function *function;
   const uint32_t *numbers; /* of values */
   uint32_t *global_words;  /* by global, and one more: where it begins */
   uint32_t name_count;
   bool in_and_out; /* the two buffers have those names */
} gn_scalars;

gn_scalars gn_scalars_start(FILE *out, const gn_language *language, const gn_shader *shader,
                            const char *symbol, gn_context *scratch);

/* Turns to a function, and writes its name and its parameters in brackets. */
void gn_write_signature(gn_scalars *writer, uint32_t function);
/* Writes a line for each of the function's parameters, which is $0 in the template. */
void gn_write_for_parameters(gn_scalars *writer, const char *template);
/* Declares and initializes the function's arrays. */
void gn_write_arrays(gn_scalars *writer);
/* Any instruction but a phi, a branch or a switch. */
void gn_write_instr(gn_scalars *writer, const gn_instr *instr);

/* ---- Terms ---- */

__attribute__((format(printf, 3, 4))) gn_term gn_term_of(const gn_scalars *writer, unsigned bits,
                                                         const char *format, ...);
/* Frees all terms so far, as gn_write_instr does too. */
void gn_forget_terms(gn_scalars *writer);
gn_term gn_literal(const gn_scalars *writer, unsigned bits, uint64_t value);
gn_term gn_lane_term(const gn_scalars *writer, const gn_instr *value, unsigned lane);
/* The same value, fit to be used more than once. */
gn_term gn_settled(gn_scalars *writer, gn_term term);

gn_term gn_fill(gn_scalars *writer, const char *template, unsigned bits, const gn_term *operands,
                unsigned count);
/* Fills a template and writes it out. Its last line gets the language's terminator. */
void gn_write_statement(gn_scalars *writer, const char *template, const gn_term *operands,
                        unsigned count);
void gn_write_assignment(gn_scalars *writer, gn_term name, gn_term value);
/* One lane of an ALU operation that neither reduces nor is `vec`. `bits` is the result's width. */
gn_term gn_operate(gn_scalars *writer, gn_op op, unsigned bits, const gn_term *operands);
