#include "cli/triage/junit.h"

#include "cli/system/output.h"
#include "fuzz/round_trip.h"

/* The totals come first in the file, so the cases wait in memory. */
struct junit_report {
   output *out;
   strings cases;
   uint64_t failures;
   double seconds;
};

typedef struct {
   const trial *done;
   const char *account;
} result;

junit_report *open_junit(void *owner, const char *path)
{
   junit_report *report = gn_new(owner, junit_report);
   report->out = open_output(report, path);
   return report;
}

static void print_escaped(FILE *out, const char *before, const char *text, gn_context *scratch)
{
   fputs(before, out);
   print_as_markup(out, text, scratch);
}

static void print_case(FILE *out, const void *subject, gn_context *scratch)
{
   const result *item = subject;
   const gn_verdict *verdict = &item->done->verdict;
   print_escaped(out, "<testcase classname=\"", item->done->path, scratch);
   print_escaped(out, "\" name=\"", item->done->name, scratch);
   fprintf(out, "\" time=\"%.3f\">", item->done->seconds);
   if (verdict->result != GN_PASSED) {
      print_escaped(out, "<failure type=\"", verdict->finding.signature, scratch);
      print_escaped(out, "\" message=\"", verdict->finding.message, scratch);
      print_escaped(out, "\">", item->account, scratch);
      fputs("</failure>", out);
   }
   fputs("</testcase>\n", out);
}

void add_junit_case(junit_report *report, const trial *done, const char *account)
{
   gn_push(report, &report->cases, gn_printed(report, print_case, &(result){done, account}).chars);
   report->failures += done->verdict.result != GN_PASSED;
   report->seconds += done->seconds;
}

void close_junit(junit_report *report, bool lacks_input)
{
   FILE *out = report->out->stream;
   fprintf(out,
           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"gnarl "
           "replay\" tests=\"%u\" failures=\"%ju\" errors=\"%d\" time=\"%.3f\">\n",
           report->cases.count + lacks_input, report->failures, lacks_input, report->seconds);
   gn_foreach(each, &report->cases)
      fputs(*each, out);
   if (lacks_input)
      fputs("<testcase classname=\"gnarl\" name=\"input\"><error message=\"some input could not be "
            "read: see standard error\"/></testcase>\n",
            out);
   fputs("</testsuite>\n</testsuites>\n", out);
   close_output(report->out);
   gn_free(report);
}
