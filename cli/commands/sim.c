#include "backend/machine/vector.h"
#include "cli/commands/command.h"
#include "cli/options.h"
#include "cli/system/output.h"
#include "ir/formats/lexer.h"

typedef struct {
   shared_options shared;
   uint64_t passed, failed, cases, without_cases;
} sim_run;

static void run_vector(gn_context *scratch, void *data)
{
   gn_run_vector(scratch, data);
}

/* `error` is NULL if the vector passed. */
static void print_result(const source *file, const gn_test_vector *vector, const gn_error *error,
                         bool json)
{
   if (json) {
      print_json(json_pack("{so so sb si ss* so*}", "name", json_text(vector->name), "file",
                           json_text(file->path), "ok", !error, "cases", vector->cases.count,
                           "rule", error ? error->rule : NULL, "message",
                           error ? json_text(error->message) : NULL));
   } else if (error) {
      fputs("FAIL ", stdout);
      gn_print_string(stdout, vector->name);
      printf(" (%s)\n  %s: %s\n", file->path, error->rule, error->message);
   }
}

static void run_file(gn_context *scratch, const source *file, tally *seen, void *data)
{
   sim_run *sim = data;
   gn_test_vectors *vectors = gn_read_vectors(scratch, file->input.bytes, file->input.size);
   seen->items += vectors->count;
   gn_foreach(vector, vectors) {
      gn_error error;
      bool passed = gn_try(scratch, run_vector, vector, &error);
      if (!passed && error.failure != GN_BROKEN_RULE)
         gn_raise(scratch, &error);
      sim->without_cases += passed && vector->cases.count == 0;
      sim->passed += passed && vector->cases.count > 0;
      sim->failed += !passed;
      sim->cases += vector->cases.count;
      print_result(file, vector, passed ? NULL : &error, sim->shared.json);
   }
}

static int run(gn_context *context, int argc, char **argv)
{
   static const struct argp_option table[] = {
      JSON_OPTION("name, file, ok, cases, and on failure rule and message"),
      {0},
   };
   static const struct argp parser = {
      table,
      parse_only_shared,
      "VECTOR...",
      .doc = "Checks the Midgard code of test vectors, simulates their cases, and compares the "
             "memory with what they expect.\v"
             "A VECTOR is a file, a folder of .txt files, or - for standard input.",
   };
   sim_run sim = {.shared.sources.takes = VECTOR_FILES};
   argp_parse(&parser, argc, argv, 0, NULL, &sim.shared);

   int status = visit_sources(context, &sim.shared.sources, run_file, &sim);
   if (sim.without_cases && !sim.cases)
      die("there is no case to run, only code");
   if (sim.without_cases)
      fprintf(stderr, "gnarl: %ju vector%s had no case; the code was checked but not run\n",
              sim.without_cases, plural(sim.without_cases));
   if (!sim.shared.json && sim.cases)
      printf("%ju passed, %ju failed; %ju case%s\n", sim.passed, sim.failed, sim.cases,
             plural(sim.cases));
   return GN_MAX(status, sim.failed ? STATUS_FINDINGS : STATUS_CLEAN);
}

const command sim_command = {"sim", "Run test vectors on the Midgard simulator", run};
