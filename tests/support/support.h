/* What most tests need. A failure under these helpers fails the test with the error's message. */
#pragma once

/* cmocka.h needs these before it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ir/ir.h"
#include "ir/memory/heap.h"

/* A test whose `*state` is a fresh checked heap. */
#define heap_test(function) cmocka_unit_test_setup_teardown(function, create_heap, destroy_heap)
int create_heap(void **state);
int destroy_heap(void **state);

void must_succeed(gn_context *heap, gn_task *task, void *data);
gn_error must_fail(gn_context *heap, gn_task *task, void *data);

/* A shader that uses each kind of declaration, exactly as it prints. */
extern const char every_feature[];

/* Text that begins with `shader`, or a .cfg graph, which gets the standard body. */
gn_shader *shader_from(gn_context *heap, const char *text);
char *text_of(gn_context *heap, const gn_shader *shader);
void assert_valid(gn_context *heap, const gn_shader *shader);
/* Compares with `expected` as that would print, so its numbering and layout are free. */
void assert_prints_as(gn_context *heap, const gn_shader *shader, const char *expected);

/* A file's contents, terminated. `size` may be NULL. */
char *read_file(gn_context *heap, const char *path, size_t *size);
/* A path below the source folder, or below ../shared; the latter skips the test if it is absent. */
char *source_path(gn_context *heap, const char *relative);
char *shared_path(gn_context *heap, const char *relative);
