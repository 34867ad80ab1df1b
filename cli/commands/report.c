#include "cli/commands/command.h"
#include "cli/options.h"
#include "cli/report/findings.h"
#include "cli/report/runs.h"
#include "cli/system/output.h"

#define DEFAULT_PAGE "gnarl-report.html"

static void put_heading(const page *doc, const state_folder *state, const ledger *book)
{
   uint32_t open = count_groups(book, STANDS_OPEN) + count_groups(book, STANDS_UNCONFIRMED);
   const char *verdict =
      open ? text_of(doc->scratch, "%u open finding%s", open, plural(open)) : "No open findings";
   /* The page has no script and fetches nothing, so it can forbid both. */
   put(doc,
       "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
       "<meta http-equiv=\"Content-Security-Policy\" "
       "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
       "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
       "<title>gnarl: %s</title>\n",
       verdict);
   fprintf(doc->out, "<style>\n%s</style>\n", PAGE_STYLE);
   put(doc,
       "<p class=\"soft\">gnarl report on <code>%s</code></p>\n<h1 class=\"%s\">%s</h1>\n"
       "<p>%u known, %u fixed</p>\n",
       state->path, open ? "open" : "fixed", verdict, count_groups(book, STANDS_KNOWN),
       count_groups(book, STANDS_FIXED));
}

static void put_page(const page *doc, const state_folder *state)
{
   const ledger *book = open_ledger(doc->scratch, state);
   json_t *runs = read_runs(doc->scratch, state);
   bool has_runs = json_array_size(runs) > 0;
   put_heading(doc, state, book);
   if (has_runs)
      put_last_run(doc, runs);
   else if (book->findings.count == 0)
      put(doc, "<p class=\"known\">This folder records no run of <code>gnarl fuzz</code>.</p>\n");
   put_findings(doc, book);
   if (has_runs) {
      put_progress(doc, runs);
      put_generated(doc, runs);
      put_run_table(doc, runs);
   }
   put(doc, "</html>\n");
   json_decref(runs);
}

static int run(gn_context *context, int argc, char **argv)
{
   static const struct argp_option table[] = {
      STATE_OPTION("Report on this folder"),
      OUTPUT_OPTION("FILE", "Write the page here, or - to print it (default " DEFAULT_PAGE ")"),
      {0},
   };
   static const struct argp parser = {
      table,
      parse_only_shared,
      .doc =
         "Writes one HTML page on a campaign: its findings, its coverage and speed over time, "
         "and what it generated.\vThe campaign may still be running. Graphviz draws the graphs.",
   };
   shared_options options = {
      .takes_no_paths = true, .state = DEFAULT_STATE, .output = DEFAULT_PAGE};
   argp_parse(&parser, argc, argv, 0, NULL, &options);

   const state_folder *state = view_state(context, options.state);
   output *out = open_output(context, options.output);
   bool is_file = out->stream != stdout;
   put_page(&(page){out->stream, context}, state);
   close_output(out);
   if (is_file)
      note("wrote %s", options.output);
   return STATUS_CLEAN;
}

const command report_command = {"report", "Write an HTML page about a campaign", run};
