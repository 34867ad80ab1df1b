/* A fault that a case showed. It is a plain value, and can be copied between processes. */
#pragma once

typedef struct {
   char kind[32];  /* who saw it: the rule up to its first slash, such as "validator" */
   char step[32];  /* the first that failed, or "start" or "end" */
   char rule[160]; /* "kind/what" */
   /* Made of the step and the rule alone, such as "dce.validator.dominance". It holds only
    * lower-case letters, digits, `_`, `-` and `.`, so it can name a file. */
   char signature[192];
   char message[320];
} gn_finding;

/* `rule` must hold nothing that varies between runs, builds or engines. For a sanitizer's report
 * it is like "sanitizer/use-after-poison/top_frame/next_frame". What is too long is cut. */
gn_finding gn_make_finding(const char *step, const char *rule, const char *message);
