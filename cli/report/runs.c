#include "cli/report/runs.h"

#include <math.h>
#include <string.h>

#include "cli/campaign/history.h"
#include "cli/report/charts.h"

enum {
   LISTED_RUNS = 20,
   MOST_POINTS = 400, /* of one line */
};

/* What is missing or absurd counts as 0. */
static double amount(const json_t *value)
{
   double number = json_number_value(value);
   return number >= 0 && number < 0x1p62 ? number : 0;
}

static double number_in(const json_t *object, const char *key)
{
   return amount(json_object_get(object, key));
}

static const char *text_in(const json_t *object, const char *key)
{
   const char *text = json_string_value(json_object_get(object, key));
   return text ? text : "";
}

static double ratio(double part, double whole)
{
   return whole > 1e-6 ? part / whole : 0;
}

static const json_t *last_of(const json_t *array)
{
   return json_array_get(array, json_array_size(array) - 1);
}

json_t *read_runs(void *owner, const state_folder *state)
{
   json_t *runs = json_array();
   strings paths = list_state(owner, state, HISTORY_FOLDER);
   gn_foreach(path, &paths)
      json_array_append_new(runs, read_json(*path));
   return runs;
}

void put_last_run(const page *doc, const json_t *runs)
{
   const json_t *run = last_of(runs);
   double seconds = number_in(run, "seconds"), executions = number_in(run, "executions");
   put(doc,
       "<p class=\"soft\">The last run began %s, with %.0f job%s%s.</p>\n<div class=\"tiles\">",
       date_text(doc, (int64_t)number_in(run, "started")), number_in(run, "jobs"),
       plural((uint64_t)number_in(run, "jobs")),
       json_is_true(json_object_get(run, "ended")) ? "" : "; it is still going, or was killed");
   put_tile(doc, duration_text(doc, seconds), "of fuzzing");
   put_tile(doc, short_count_text(doc, executions), "executions");
   put_tile(doc, count_text(doc, ratio(executions, seconds)), "a second");
   put_tile(doc, count_text(doc, number_in(run, "corpus")), "inputs in the corpus");
   put(doc, "</div>\n");
}

/* ---- Over time ---- */

/* The runs, laid end to end. */
typedef struct {
   double seconds;
   series executions, cases, corpus;
   GN_VECTOR(series) edges;
} timeline;

static void add_edges(void *owner, timeline *line, const char *target, point at)
{
   uint32_t i = 0;
   while (i < line->edges.count && strcmp(line->edges.items[i].name, target) != 0)
      i++;
   if (i == line->edges.count)
      gn_push(owner, &line->edges, (series){.name = target});
   gn_push(owner, &line->edges.items[i].points, at);
}

/* A speed holds from one sample to the next. */
static void add_speed(void *owner, series *speed, const char *key, double start,
                      const json_t *before, const json_t *sample)
{
   double from = number_in(before, "seconds"), to = number_in(sample, "seconds");
   double value = fmax(ratio(number_in(sample, key) - number_in(before, key), to - from), 0);
   gn_push(owner, &speed->points, (point){start + from, value});
   gn_push(owner, &speed->points, (point){start + to, value});
}

/* Samples that are nearer than `gap` to the last are left out, but for the end of the run. */
static void add_run(void *owner, timeline *line, const json_t *run, double gap)
{
   const json_t *samples = json_object_get(run, "samples"), *before = NULL;
   for (size_t i = 0; i < json_array_size(samples); i++) {
      const json_t *sample = json_array_get(samples, i);
      double passed = number_in(sample, "seconds") - number_in(before, "seconds");
      if (passed < gap && sample != last_of(samples))
         continue;
      if (passed >= gap || !before) {
         add_speed(owner, &line->executions, "executions", line->seconds, before, sample);
         add_speed(owner, &line->cases, "cases", line->seconds, before, sample);
      }
      double seconds = line->seconds + number_in(sample, "seconds");
      gn_push(owner, &line->corpus.points, (point){seconds, number_in(sample, "corpus")});
      const char *target;
      const json_t *edges;
      json_object_foreach(json_object_get(sample, "edges"), target, edges)
         add_edges(owner, line, target, (point){seconds, amount(edges)});
      before = sample;
   }
   line->seconds += number_in(run, "seconds");
}

static void put_lanes(const page *doc, const json_t *run)
{
   put(doc, "<div class=\"table\"><table><tr><th>In the last run<th>Engine<th class=\"number\">Time"
            "<th class=\"number\">Executions<th class=\"number\">A second"
            "<th class=\"number\">Edges\n");
   const json_t *lanes = json_object_get(run, "lanes");
   for (size_t i = 0; i < json_array_size(lanes); i++) {
      const json_t *track = json_array_get(lanes, i);
      double seconds = number_in(track, "seconds"), executions = number_in(track, "executions");
      put(doc,
          "<tr><td>%s<td>%s<td class=\"number\">%s<td class=\"number\">%s<td class=\"number\">%s"
          "<td class=\"number\">%s\n",
          text_in(track, "target"), text_in(track, "engine"), duration_text(doc, seconds),
          count_text(doc, executions), count_text(doc, ratio(executions, seconds)),
          count_text(doc, number_in(track, "edges")));
   }
   put(doc, "</table></div>\n");
}

void put_progress(const page *doc, const json_t *runs)
{
   double total = 0;
   for (size_t i = 0; i < json_array_size(runs); i++)
      total += number_in(json_array_get(runs, i), "seconds");
   timeline line = {
      .executions.name = "executions", .cases.name = "cases", .corpus.name = "inputs"};
   for (size_t i = 0; i < json_array_size(runs); i++)
      add_run(doc->scratch, &line, json_array_get(runs, i), fmax(total / MOST_POINTS, 0.5));

   put(
      doc,
      "<h2>Coverage and speed</h2>\n<p class=\"soft\">Over %u run%s, laid end to end. Targets take "
      "turns, and those of raw bytes are much the fastest.</p>\n<div class=\"charts\">",
      (unsigned)json_array_size(runs), plural(json_array_size(runs)));
   put_time_chart(doc, "Edges covered", line.edges.items, line.edges.count, total);
   put_time_chart(doc, "Inputs in the corpus", &line.corpus, 1, total);
   put_time_chart(doc, "Programs a second", &line.cases, 1, total);
   put_time_chart(doc, "Executions a second, of all targets", &line.executions, 1, total);
   put(doc, "</div>\n");
   put_lanes(doc, last_of(runs));
}

/* ---- What was generated ---- */

/* Over all runs: a figure, or else one bucket of a histogram. */
static double generated(const json_t *runs, const char *key, uint32_t bucket)
{
   double sum = 0;
   for (size_t i = 0; i < json_array_size(runs); i++) {
      const json_t *value =
         json_object_get(json_object_get(json_array_get(runs, i), "generated"), key);
      sum += amount(json_is_array(value) ? json_array_get(value, bucket) : value);
   }
   return sum;
}

static void put_histogram(const page *doc, const json_t *runs, const char *title, const char *key,
                          bool by_bits)
{
   bar bars[GN_BUCKETS];
   for (uint32_t i = 0; i < GN_BUCKETS; i++) {
      uint32_t least = by_bits && i ? 1u << (i - 1) : i;
      bool is_range = (by_bits && i > 1) || i == GN_BUCKETS - 1;
      bars[i] = (bar){text_of(doc->scratch, "%u%s%s", least < 1024 ? least : least / 1024,
                              least < 1024 ? "" : "k", is_range ? "+" : ""),
                      generated(runs, key, i)};
   }
   put_bar_chart(doc, title, bars, GN_BUCKETS);
}

static void put_share(const page *doc, double part, double whole, const char *label)
{
   put_tile(doc, text_of(doc->scratch, "%.1f%%", 100 * ratio(part, whole)), label);
}

void put_generated(const page *doc, const json_t *runs)
{
   double cases = generated(runs, "cases", 0);
   if (cases == 0)
      return;
   put(doc, "<h2>What was generated</h2>\n<div class=\"tiles\">");
   put_tile(doc, short_count_text(doc, cases), "programs, in all runs");
   put_tile(doc, count_text(doc, generated(runs, "instructions", 0) / cases), "instructions each");
   put_tile(doc, count_text(doc, generated(runs, "blocks", 0) / cases), "blocks each");
   put_share(doc, generated(runs, "irreducible", 0), cases, "irreducible");
   put_share(doc, cases - generated(runs, "by_spills", 0), cases, "spill registers");
   put_share(doc, cases - generated(runs, "no_verdict", 0), cases, "ran, and were compared");
   put(doc, "</div>\n<div class=\"charts\">");
   put_histogram(doc, runs, "Programs by instructions", "by_instructions", true);
   put_histogram(doc, runs, "Programs by blocks", "by_blocks", true);
   put_histogram(doc, runs, "Programs by loop depth", "by_loop_depth", false);
   put_histogram(doc, runs, "Programs by spills", "by_spills", true);
   put(doc, "</div>\n");
}

void put_run_table(const page *doc, const json_t *runs)
{
   put(doc, "<h2>Runs</h2>\n<div class=\"table\"><table><tr><th>Began<th>Version<th>Seed"
            "<th class=\"number\">Jobs<th class=\"number\">Time<th class=\"number\">Executions"
            "<th class=\"number\">Findings\n");
   size_t count = json_array_size(runs);
   for (size_t i = 0; i < GN_MIN(count, LISTED_RUNS); i++) {
      const json_t *run = json_array_get(runs, count - 1 - i);
      put(doc,
          "<tr><td>%s<td>%s<td>%s<td class=\"number\">%.0f<td class=\"number\">%s"
          "<td class=\"number\">%s<td class=\"number\">%.0f\n",
          date_text(doc, (int64_t)number_in(run, "started")), text_in(run, "version"),
          text_in(run, "seed"), number_in(run, "jobs"),
          duration_text(doc, number_in(run, "seconds")),
          count_text(doc, number_in(run, "executions")),
          number_in(last_of(json_object_get(run, "samples")), "findings"));
   }
   put(doc, "</table></div>\n");
}
