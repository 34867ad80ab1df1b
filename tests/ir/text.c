#include <string.h>

#include "ir/formats/cfg.h"
#include "ir/formats/text.h"
#include "tests/support/support.h"

static void printed_text_reads_back_unchanged(void **state)
{
   static const char *const samples[] = {
      "shader \"a\\x22b #c\"\nbuffers 1\nfunction main {\n"
      "   register r0 i32\n"
      "b0:\n"
      "   %\"$(x)\".0 = const i32 0xffffffff\n"
      "   %7.1 = read i32 r0\n"
      "   switch %7.1, b1, b1, b2\n"
      "b1:\n"
      "   %a.2.2 = phi i32 b0: %7.1, b1: %3\n"
      "   %3 = load i32 buffer0, %a.2.2\n"
      "   jump b1\n"
      "b2:\n"
      "   return\n"
      "}\n",
      "shader s\nbuffers 0\nstructured function main {\n"
      "b0:\n"
      "   %0 = const bool true\n"
      "   loop {\n"
      "   b1:\n"
      "      if not %0 {\n"
      "         break\n"
      "      } else {\n"
      "      b2:\n"
      "         continue\n"
      "      }\n"
      "   }\n"
      "b3:\n"
      "   return\n"
      "}\n",
      every_feature,
   };
   for (size_t i = 0; i < GN_COUNT_OF(samples); i++)
      assert_string_equal(text_of(*state, shader_from(*state, samples[i])), samples[i]);
}

static void untidy_files_read_as_clean_ones(void **state)
{
   assert_prints_as(*state, shader_from(*state, "\xef\xbb\xbf\r\nCFG\tg \r\n\r\n0 :\t1 # c\r\n 1:"),
                    "cfg g\n0: 1\n1:\n");
   assert_prints_as(
      *state, shader_from(*state, "SHADER s\rFunction MAIN{\r\tx:\r%v=CONST I32 -1\rReturn\r}"),
      "shader s\nfunction main {\nb0:\n%v.0 = const i32 0xffffffff\nreturn\n}\n");
}

static void read_text(gn_context *scratch, void *text)
{
   gn_lexer lexer = gn_lexer_start(scratch, text, strlen(text));
   if (strncmp(text, "cfg", 3) == 0)
      gn_parse_cfg(scratch, &lexer);
   else
      gn_parse_shader(scratch, &lexer, GN_ALL_RULES);
}

#define GOTOS "shader s\nfunction main {\nb0:\n"
#define TREE "shader s\nstructured function main {\nb0:\n"

static void bad_text_gets_a_position_and_a_cause(void **state)
{
   static const char *const samples[][2] = {
      {"cfg g\n0: 1  2\n1:", "2:7: there is no block 2"},
      {"cfg g\n4: 1\n1:\n4:", "4:1: block 4 is listed twice"},
      {"cfg g\n0: 1,2", "2:5: expected a block number, found ','"},
      {"cfg g\n0: 4294967296", "2:4: 4294967296 is too large"},
      {"cfg g\ncfg h", "1:1: the graph has no blocks"},
      {"cfg g 0: 1\n1:", "1:8: a graph's name may not hold ':'"},
      {"\xff\xfe", "1:1: the file is in UTF-16"},
      {GOTOS "jump b9\n}", "4:6: the label b9 is not defined"},
      {GOTOS "jump b0\n}", "2:1: the first block may not be jumped to"},
      {GOTOS "%0 = mov i32 %1\nreturn\n}", "4:14: the value %1 is not defined"},
      {GOTOS "%0 = mov i32 %0\nreturn\n}", "4:1: operand 0 of mov in b0 is mov in b0, which"},
      {GOTOS "%0 = undef i32\n%0 = undef i32", "5:1: the value %0 is defined twice"},
      {GOTOS "%0 = frob i32", "4:6: there is no operation 'frob'"},
      {GOTOS "%0 = read i32 r0", "4:15: r0 is not declared"},
      {GOTOS "%0 = undef i32\nbranch %0, b1, b1\nb1:\nreturn\n}",
       "5:1: branch in b0 needs bool as operand 0"},
      {GOTOS "jump b1\nb1:\n%0 = phi i32 b1: %0\nreturn\n}", "6:1: b1 does not lead to this"},
      {GOTOS "b1:", "4:1: the block above must end in"},
      {GOTOS "return", "4:7: expected '}', found the end of the file"},
      {GOTOS "%0 = undef i32x2\n%1 = mov i32 %0\nreturn\n}",
       "5:1: operand 0 has 2 lanes, and mov reads 1"},
      {GOTOS "%0 = undef i32x2\n%1 = mov i32 %0[z]\nreturn\n}", "5:1: mov in b0 reads a lane"},
      {GOTOS "%0 = undef i32x2\n%1 = mov i32 %0[q]", "5:17: expected one to four of the letters"},
      {GOTOS "%0 = undef i8\n%1 = fneg i8 %0\nreturn\n}", "5:1: fneg in b0 is not defined for"},
      {GOTOS "%0 = const i8 256", "4:15: 256 is too large"},
      {GOTOS "%0 = const i64 1.5", "4:16: expected a whole number"},
      {GOTOS "call function0\nreturn\n}", "4:1: call in b0 must name a later function"},
      {GOTOS "return\n}\nfunction f {\nb0:\ncall function2\nreturn\n}",
       "8:1: in function1, call in b0 names number 2"},
      {"shader s\nthreads 8 129 1", "2:11: 129 is too large"},
      {"shader s\nbuffers 1\nbuffers 2", "3:1: 'buffers' is given twice"},
      {"shader s\nprivate g1 i32", "2:9: the next to declare is g0"},
      {"shader s\nprivate g0 i32[0]", "2:16: the length of this axis must be at least 1"},
      {"shader s\nprivate g0 i32[2] = {1}", "2:23: expected ','"},
      {TREE "break\n}", "4:1: a break must be in a loop"},
      {TREE "loop {\n}\n}", "5:1: a function or loop must begin with"},
      {TREE "return\nb1:\nreturn\n}", "5:1: nothing may follow"},
      {TREE "}", "4:1: control runs off the end"},
   };
   for (size_t i = 0; i < GN_COUNT_OF(samples); i++) {
      gn_error error = must_fail(*state, read_text, (void *)samples[i][0]);
      char found[sizeof(error.message) + 32];
      snprintf(found, sizeof(found), "%u:%u: %s", error.position.line, error.position.column,
               error.message);
      found[strlen(samples[i][1])] = '\0';
      assert_string_equal(found, samples[i][1]);
      assert_int_equal(error.failure, GN_BAD_INPUT);
      assert_int_equal(gn_heap_live_nodes(*state), 0);
   }
}

int main(void)
{
   const struct CMUnitTest tests[] = {
      heap_test(printed_text_reads_back_unchanged),
      heap_test(untidy_files_read_as_clean_ones),
      heap_test(bad_text_gets_a_position_and_a_cause),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
