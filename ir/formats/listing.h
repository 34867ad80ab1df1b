/* Prints instructions by filling in templates. For the exports. */
#pragma once

#include <stdio.h>

#include "ir/ir.h"

typedef struct {
   FILE *out;
   const gn_function *function;
   const uint32_t *numbers; /* by index: values count up in order, so equal programs print alike */
   const char *sigil;       /* ahead of a value's number */
   bool inlines_constants;  /* a constant prints as its value, and an undef as 0 */
} gn_listing;

const uint32_t *gn_number_values(void *owner, const gn_function *function);

void gn_list_value(const gn_listing *listing, const gn_instr *value);

/* Copies `text`, with these put in:
 *
 *    $r  the result          $0 $1 $2  the operands
 *    $i  the immediate       $k        the value of a constant
 *    $b  the bits of the result, or else of operand 0
 *    $m  a mask of that many ones
 */
void gn_list(const gn_listing *listing, const char *text, const gn_instr *instr);
