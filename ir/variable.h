/* What a shader declares besides code: variables, registers and formats. */
#pragma once

#include "ir/memory/vector.h"
#include "ir/type.h"

#define GN_MAX_RANK 3
#define GN_MAX_ELEMENTS 65536
#define GN_MAX_ARGUMENTS 4

/* As deep as its variable's rank. It owns its element list, which owns the elements. */
typedef struct gn_initializer {
   struct gn_initializer **elements; /* NULL in a leaf */
   uint32_t count;
   gn_lanes value; /* of a leaf */
} gn_initializer;

/* One value or an array of them. Instructions index the elements as one row, last axis fastest.
 * It owns its name and its initializer. */
typedef struct {
   char *name;                  /* optional */
   gn_initializer *initializer; /* NULL: it starts as zeros */
   uint32_t lengths[GN_MAX_RANK], rank;
   gn_type type;
   bool shared; /* a global that a workgroup has one of; otherwise each thread has */
} gn_variable;

/* The list's storage is a node of kind GN_KIND_LIST, or NULL while it is empty. */
typedef struct {
   gn_variable **items;
   uint32_t count;
} gn_variables;

typedef struct {
   gn_type type;
   uint16_t length; /* `read` and `write` need 1 */
} gn_register;

/* What a `print` shows. It owns its text and its types. */
typedef struct {
   char *text;
   gn_type *arguments; /* NULL if there are none */
   uint32_t argument_count;
} gn_print_format;

/* Appends a variable of rank 0. `owner`, a shader or a function, owns it and the list. */
gn_variable *gn_variable_create(void *owner, gn_variables *list, gn_type type, const char *name);
/* Appends a copy of `source`, which shares nothing with it. */
gn_variable *gn_variable_copy(void *owner, gn_variables *list, const gn_variable *source);

uint32_t gn_element_count(const gn_variable *variable);

/* Gives the variable, whose lengths are set, an initializer of zeros. */
void gn_initializer_create(gn_variable *variable);
/* An element's value in the variable's initializer, which it must have. */
gn_lanes *gn_initial_value(const gn_variable *variable, uint32_t element);

/* Makes room for one more pointer or other item in a list of `count`, whose storage may be NULL. */
void *gn_list_grow(void *owner, gn_kind kind, void *items, uint32_t count, size_t item_size);
