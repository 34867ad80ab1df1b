/* Each damaged file is one edit away from a valid one, so only the check for that edit stands
 * between it and acceptance. Besides the listed edits, each symbol is left out in turn, and each
 * line gets a word too many.
 */
#include "fuzz/oracles/refusals.h"

#include <string.h>

#include "backend/machine/vector.h"
#include "fuzz/load.h"
#include "fuzz/round_trip.h"

typedef struct {
   const char *old, *new; /* at the first place where `old` stands */
} edit;

typedef struct {
   gn_task *read; /* takes a gn_text */
   const char *text;
   const edit *edits; /* up to an empty one */
} specimen;

static const char case_text[] =
   "gnarl 1\nnote \"\\x41\"\nschedule dce midgard=16\n"
   "shader s\nbuffers 1\nuniforms 1\nthreads 2 1 1\nformat format0 t, i8, i8, i8, i8\n"
   "private g0 i8x2[2] n = {(1, -128), (255, 0)}\nprivate g1 i8[1][1][1] n\n"
   "function main {\nregister r0 i8[2]\n"
   "b0:\n%c = const bool true\n%v = const i32x4 (1, 2, 3, 4)\n%f = const f32 1.5\n"
   "%x = mov i32 %v[y]\n%w = mov i32x4 %v[wzyx]\nbranch %c, b1, b2\n"
   "b1:\njump b2\n"
   "b2:\n%p = phi i32 b0: %x, b1: %f\nstore buffer0, %x, %p\nreturn\n}\n"
   "structured function f {\nreturns i8\nparameter p0 i8 n\n"
   "b3:\n%d = const bool false\nloop {\nb4:\nif %d {\nb5:\nbreak\n} else {\nb6:\ncontinue\n}\n}\n"
   "b7:\nreturn\n}\n"
   "input\nbuffer 0 size 1: 7\nuniforms size 1: 7\n";

static const edit case_edits[] = {
   {"gnarl 1", "gnarl 2"},
   {"gnarl 1\n", ""},
   {"note", "kind a\nkind"},
   {"x41", "x00"},
   {"x41", "x4g"},
   {"x41", "y41"},
   {"dce", "dc"},
   {"dce", "dce=0"},
   {"dce", "dce\nschedule"},
   {"=16", "=17"},
   {"=16", "=every"},
   {"shader s", "shader"},
   {"buffers 1", "buffers 1\nbuffers 1"},
   {"buffers 1", "buffers 18446744073709551617"},
   {"uniforms 1\n", ""},
   {"threads 2", "threads 0"},
   {"threads 2", "threads a"},
   {"threads 2 1 1", "threads 2 1"},
   {"threads 2 1 1", "threads 256 256 256"},
   {"t, i8", "t, i8, i8"},
   {"g0", "g1"},
   {"g0", "r0"},
   {"g1 i8", "g1 i7"},
   {"[1][1][1]", "[1][1][1][1]"},
   {"[1][1][1]", "[256][256][2]"},
   {"-128", "-129"},
   {"255", "256"},
   {"255", "0x"},
   {"255", "1.5"},
   {", (255, 0)", ""},
   {"function main", "function other"},
   {"function main", "main"},
   {"i8[2]\n", "i8[0]\n"},
   {"i8[2]\n", "i8[65537]\n"},
   {"b0:\n", ""},
   {"true", ""},
   {"1.5", "1.5x"},
   {"%w =", "%x ="},
   {"%w = ", ""},
   {"mov i32 ", "mv i32 "},
   {"[y]", "[q]"},
   {"[y]", "[yy]"},
   {"[y]", ""},
   {"wzyx", "wzyxx"},
   {"branch %c", "branch %x"},
   {"b1, b2", "b1, b9"},
   {"b1, b2", "b1"},
   {"jump b2\n", ""},
   {"jump b2", "jump b2\njump b2"},
   {"b1: %f", "b0: %f"},
   {"b1: %f", "b2: %f"},
   {"b1: %f", "b1: %g"},
   {", b1: %f", ""},
   {"store", "%s = store i32"},
   {"buffer0", "buffer1"},
   {"%p\nreturn", "%p"},
   {"returns i8", "returns i8\nreturns i8"},
   {"p0 i8", "p0 i8[1]"},
   {"p0 i8 n", "p0 i8 n = 1"},
   {"loop {\nb4:", "loop {\nbreak\n}\nloop {\nb4:"},
   {"b5:\nbreak", "b5:\nbreak\nb8:"},
   {"b5:\nbreak", "b5:\nbreak\nbreak"},
   {"b5:\nbreak", "return"},
   {"b5:\nbreak", "b5:\nbranch %d"},
   {"b6:", "b5:"},
   {"continue\n}", "continue\nb8:\n}"},
   {"continue\n}", "continue\n} else {\n}"},
   {"continue\n}\n}", "continue\n}\n} else {\n}"},
   {"b7:\nreturn", "b7:\nreturn\nb8:\nreturn"},
   {"b7:\nreturn", "b7:\nbreak"},
   {"b7:\nreturn", "b7:\ncontinue"},
   {"b7:\nreturn", "b7:"},
   {"input\n", "function g {\n}\ninput\n"},
   {"buffer 0", "buffer 1"},
   {"buffer 0", "buffer 0 size 1:\nbuffer 0"},
   {"0 size 1", "0 1"},
   {"size 1", "size 0"},
   {"size 1", "size 16386"},
   {"uniforms size", "uniforms size 1:\nuniforms size"},
   {0},
};

/* A graph's name is all the rest of its line, so this one has a comment to end it. */
static const char graph_text[] = "cfg g #\n0: 0 5\n5:\n";

static const edit graph_edits[] = {
   {"cfg", "cf"},
   {" g", ""},
   {" g", " g 1:"},
   {"0: 0 5\n5:\n", ""},
   {"0 5", "0 1"},
   {"5:", "5:\n0:"},
   {"5:", "5:\n5:"},
   {"5:", "4294967301:"},
   {0},
};

static const char vector_text[] =
   "name v\nfirst_tag 8\nwork_regs 0\nuniform_regs 1\ntls_size 0\nshared_size 0\n"
   "local_size 1 1 1\ngroups 1 1 1\ncode 58000800f86a7b040118000000000000\n"
   "case 0\nuniform 0 1 2 3 4\nubo 0 0 1 2\nmem 10 1 2 3 4\nexpect 10 1\nend\n";

static const edit vector_edits[] = {
   {"name v", "v"},
   {"tls_size 0\n", ""},
   {"tls_size 0", "tls_size 0\ntls_size 0"},
   {"first_tag 8", "first_tag 100"},
   {"groups 1", "groups 0"},
   {"code 58", "code 5"},
   {"code 58", "code 5g"},
   {"code 58", "code 588"},
   {"uniform 0", "uniform 0 1 2 3 4\nuniform 0"},
   {"uniform 0", "uniform 20"},
   {"ubo 0", "ubo 0 7 1\nubo 0"},
   {"ubo 0", "ubo 100"},
   {"mem 10", "mem 1f 0\nmem 10"},
   {"mem 10 1", "mem 10 0 1"},
   {"mem 10 1 2 3 4\nexpect 10 1\n", ""},
   {"expect 10", "expect 20"},
   {"expect 10", "expect 11"},
   {"expect 10", "near 10 1\nexpect 10"},
   {"end\n", ""},
   {"end\n", "end\n0\n"},
   {0},
};

static void read_cases(gn_context *scratch, void *data)
{
   const gn_text *text = data;
   gn_loader loader = {.bytes = text->chars, .size = text->size, .skip_inputs = true};

   for (gn_loaded loaded; gn_load_next(scratch, &loader, &loaded);)
      continue;
}

static void read_vectors(gn_context *scratch, void *data)
{
   const gn_text *text = data;
   gn_read_vectors(scratch, text->chars, text->size);
}

static const specimen specimens[] = {
   {read_cases, case_text, case_edits},
   {read_cases, graph_text, graph_edits},
   {read_vectors, vector_text, vector_edits},
};

static void require_refusal(const specimen *valid, const char *at, int length, const char *new,
                            gn_context *scratch)
{
   size_t room = strlen(valid->text) + strlen(new) + 1;
   char *chars = gn_array_unset(scratch, char, room);
   int ahead = (int)(at - valid->text);
   gn_text text = {.chars = chars};
   gn_error error;

   text.size = (size_t)snprintf(chars, room, "%.*s%s%s", ahead, valid->text, new, at + length);
   if (gn_try(scratch, valid->read, &text, &error))
      gn_fail_rule(scratch, "refusal/accepted", "a file is read with '%s' for '%.*s' at byte %d",
                   new, length, at, ahead);
   if (error.failure != GN_BAD_INPUT)
      gn_raise(scratch, &error);
   gn_free(chars);
}

void gn_check_refusals(gn_context *scratch)
{
   for (const specimen *valid = specimens; valid < specimens + GN_COUNT_OF(specimens); valid++) {
      gn_text whole = {.chars = (char *)valid->text, .size = strlen(valid->text)};
      gn_read_back(scratch, valid->read, &whole);
      for (const edit *e = valid->edits; e->old; e++)
         require_refusal(valid, strstr(valid->text, e->old), (int)strlen(e->old), e->new, scratch);
      for (const char *at = valid->text; *at; at++) {
         if (strchr("%,:=\"()[]{}", *at))
            require_refusal(valid, at, 1, " ", scratch);
         else if (*at == '\n' && at[-1] != '#')
            require_refusal(valid, at, 0, " more", scratch);
      }
   }
}
