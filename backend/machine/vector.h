/* Test vectors: Midgard code as text, with inputs and the memory that they must leave behind.
 * docs/machine.md gives the format. */
#pragma once

#include <stdio.h>

#include "backend/machine/simulate.h"
#include "ir/memory/error.h"

/* Of a `near` word, relative to its magnitude or to 1, whichever is more. */
#define GN_VECTOR_TOLERANCE 0.00001

typedef struct {
   uint64_t address;
   uint32_t word;
   bool near; /* a float, compared with a tolerance */
   gn_position position;
} gn_vector_word;

typedef GN_VECTOR(gn_vector_word) gn_vector_words;

typedef struct {
   uint32_t number;
   gn_quad uniforms[GN_MAX_UNIFORM_REGISTERS];
   /* Each in ascending order of address. Every expected word is one of `memory`. */
   gn_vector_words uniform_buffers, memory, expected;
} gn_vector_case;

typedef struct {
   const char *name;
   gn_program *program;
   GN_VECTOR(gn_vector_case) cases;
} gn_test_vector;

typedef GN_VECTOR(gn_test_vector) gn_test_vectors;

/* Reads the one or more vectors of a file; each starts at its `name` line. The result owns its
 * parts. Fails with GN_BAD_INPUT and a position. */
gn_test_vectors *gn_read_vectors(void *owner, const char *text, size_t size);

/* Writes a vector's header and code, which its cases may follow. `remarks` are whole lines that
 * gn_read_vectors ignores. */
void gn_write_vector(FILE *out, const char *name, const char *remarks, const gn_program *program);
void gn_write_vector_case(FILE *out, const gn_program *program, const gn_vector_case *test);

/* The `origin` and `needs` lines for code that gn_check_code accepts. */
char *gn_vector_remarks(void *owner, const gn_code *code);

/* Checks the code and runs every case. Fails with the rule that the code breaks, or with
 * "vector/mismatch" or "vector/fuel"; the message names the case, the address and both words. */
void gn_run_vector(void *owner, const gn_test_vector *vector);
