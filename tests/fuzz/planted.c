/* Replays the case in a file, with no sanitizer, and prints the finding if there is one.
 * tests/fuzz/planted.py builds it with faults. */
#include <stdio.h>

#include "tests/support/cases.h"

int main(int argc, char **argv)
{
   assert_int_equal(argc, 2);
   gn_context *heap = gn_heap_create(GN_HEAP_CHECKED);
   const gn_case *fuzz_case = case_from(heap, read_file(heap, argv[1], NULL));
   const char *target = fuzz_case->record.target;
   gn_run_options options = {.target = target ? gn_target_named(target) : NULL};
   gn_verdict verdict = gn_run_case(heap, fuzz_case, &options);

   printf("%s\n%s\n", verdict.finding.signature, verdict.finding.message);
   gn_heap_destroy(heap);
   return verdict.result != GN_PASSED;
}
