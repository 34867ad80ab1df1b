/* What the parts of the validator share. */
#pragma once

#include "ir/validate.h"

typedef struct {
   const gn_shader *shader;
   const gn_instr **culprit;
   gn_rules rules;
   char where[32]; /* begins each message: empty in main */

   /* The function in hand. */
   const gn_function *function;
   uint32_t function_number;
   const gn_dominance *dominance;
   uint32_t *places; /* by instruction index: counts from 1 in each block; 0 if it is in none */
   size_t operand_count, use_count;
} validator;

__attribute__((noreturn, cold, format(printf, 4, 5))) void
gn_validator_fail(const validator *v, const gn_instr *culprit, const char *rule, const char *format,
                  ...);

#define REQUIRE(v, condition, instr, rule, ...)                       \
   do {                                                               \
      if (!(condition))                                               \
         gn_validator_fail(v, instr, "validator/" rule, __VA_ARGS__); \
   } while (0)

/* Everything but code, for the shader and all its functions. */
void gn_check_declarations(const validator *v);
/* What an instruction must be, whatever its operands are. */
void gn_check_shape(const validator *v, const gn_instr *instr);
/* Needs operands that are in the function. */
void gn_check_types(const validator *v, const gn_instr *instr);
