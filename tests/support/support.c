#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ir/formats/cfg.h"
#include "ir/formats/text.h"
#include "ir/validate.h"

const char every_feature[] = "shader all\n"
                             "label \"a label\"\n"
                             "buffers 1\n"
                             "uniforms 4\n"
                             "threads 2 1 1\n"
                             "groups 1 2 1\n"
                             "usage 1 1 31\n"
                             "data 0x1 0x2 0x3 0x4 0x5 0x6 0x7 0x8\n"
                             "data 0x9\n"
                             "format format0 \"%u and %v\", i32, i8x2\n"
                             "private g0 i8x2[2][2] table = {{(1, 2), (3, 4)}, {(5, 6), (7, 8)}}\n"
                             "shared g1 i32\n"
                             "function main {\n"
                             "   local v0 bool flag = true\n"
                             "   register r0 i64[3]\n"
                             "b0:\n"
                             "   %0 = global_id i32 axis0\n"
                             "   %1 = load_global i8x2 g0, %0\n"
                             "   %2 = atomic_global iadd i32 g1, %0, %0\n"
                             "   barrier\n"
                             "   %3 = call i32 function1, %1\n"
                             "   print format0, %3, %1\n"
                             "   %4 = load_local bool v0, %0\n"
                             "   branch flatten %4, b1, b1\n"
                             "b1: keep\n"
                             "   return\n"
                             "}\n"
                             "structured function \"the callee\" {\n"
                             "   returns i32\n"
                             "   parameter p0 i8x2 pair\n"
                             "b0:\n"
                             "   %0 = parameter i8x2 p0\n"
                             "   %1 = u2f f32x3 %0[yxy]\n"
                             "   %2 = const i32x2 (1, 0x3f800000)\n"
                             "   %3 = exact fdot f32 %1[zx], %2\n"
                             "   %4 = vec i32x2 %3, %2[y]\n"
                             "   %5 = all_equal bool %4, %2\n"
                             "   if keep not %5 {\n"
                             "   b1:\n"
                             "      result %3\n"
                             "   }\n"
                             "b2:\n"
                             "   return\n"
                             "}\n";

int create_heap(void **state)
{
   *state = gn_heap_create(GN_HEAP_CHECKED);
   return *state ? 0 : -1;
}

int destroy_heap(void **state)
{
   gn_heap_destroy(*state);
   return 0;
}

void must_succeed(gn_context *heap, gn_task *task, void *data)
{
   gn_error error;
   if (!gn_try(heap, task, data, &error))
      fail_msg("%u:%u: %s: %s", error.position.line, error.position.column,
               error.rule ? error.rule : "error", error.message);
}

gn_error must_fail(gn_context *heap, gn_task *task, void *data)
{
   gn_error error = {0};
   assert_false(gn_try(heap, task, data, &error));
   return error;
}

typedef struct {
   const char *text;
   gn_shader *shader;
} reading;

static void read_shader(gn_context *scratch, void *data)
{
   reading *r = data;
   gn_lexer lexer = gn_lexer_start(scratch, r->text, strlen(r->text)), ahead = lexer;
   void *owner = gn_owner_of(scratch);
   r->shader = gn_lex_take_keyword(&ahead, "cfg")
                  ? gn_cfg_shader(owner, gn_parse_cfg(scratch, &lexer))
                  : gn_parse_shader(owner, &lexer, GN_ALL_RULES);
}

gn_shader *shader_from(gn_context *heap, const char *text)
{
   reading r = {text, NULL};
   must_succeed(heap, read_shader, &r);
   return r.shader;
}

static char *adopt_string(gn_context *heap, char *malloced, size_t length)
{
   char *copy = gn_copy_string(heap, GN_KIND_STRING, malloced, length);
   free(malloced);
   return copy;
}

char *text_of(gn_context *heap, const gn_shader *shader)
{
   char *text;
   size_t size;
   FILE *out = open_memstream(&text, &size);
   gn_print_shader(out, shader, heap);
   fclose(out);
   return adopt_string(heap, text, size);
}

static void validate(gn_context *scratch, void *shader)
{
   gn_validate(shader, scratch, NULL);
}

void assert_valid(gn_context *heap, const gn_shader *shader)
{
   must_succeed(heap, validate, (void *)shader);
}

void assert_prints_as(gn_context *heap, const gn_shader *shader, const char *expected)
{
   assert_valid(heap, shader);
   assert_string_equal(text_of(heap, shader), text_of(heap, shader_from(heap, expected)));
}

char *read_file(gn_context *heap, const char *path, size_t *size)
{
   FILE *file = fopen(path, "rb");
   assert_non_null(file);
   fseek(file, 0, SEEK_END);
   size_t length = (size_t)ftell(file);
   char *text = gn_array(heap, char, length + 1);
   rewind(file);
   assert_int_equal(fread(text, 1, length, file), length);
   fclose(file);
   if (size)
      *size = length;
   return text;
}

static char *joined(gn_context *heap, const char *folder, const char *relative)
{
   char *path;
   int length = asprintf(&path, "%s/%s", folder, relative);
   assert_true(length > 0);
   return adopt_string(heap, path, (size_t)length);
}

char *source_path(gn_context *heap, const char *relative)
{
   return joined(heap, GN_SOURCE_DIR, relative);
}

char *shared_path(gn_context *heap, const char *relative)
{
   char *path = joined(heap, GN_SOURCE_DIR "/../shared", relative);
   if (access(path, R_OK) != 0)
      skip();
   return path;
}
