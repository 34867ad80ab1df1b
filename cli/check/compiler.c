#include "cli/check/compiler.h"

#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "cli/check/symptom.h"
#include "fuzz/export/expectation.h"
#include "ir/clone.h"
#include "ir/formats/spirv/import.h"
#include "passes/pass.h"

#define INVALID_OUTPUT "outside/invalid-output"

enum {
   LOGGED_BYTES = 4000 /* of each stream */
};

typedef struct {
   const outside_compiler *compiler;
   const source *file; /* if there is no case yet */
   const gn_case *fuzz_case;
   double seconds;
   trial *result;

   gn_context *scratch;
   const char *step;
   const gn_expectation *expectation;
   const char *in, *out;
} attempt;

/* In one pass, so that a path is never taken for a placeholder. */
static char *command_line(const attempt *job)
{
   char *line = "";
   const char *rest = job->compiler->command;
   for (const char *at = rest; (at = strchr(at, '{')); at++) {
      bool is_in = strncmp(at, "{in}", strlen("{in}")) == 0;
      if (!is_in && strncmp(at, "{out}", strlen("{out}")) != 0)
         continue;
      line = text_of(job->scratch, "%s%.*s%s", line, (int)(at - rest), rest,
                     shell_word(job->scratch, is_in ? job->in : job->out));
      rest = strchr(at, '}') + 1;
   }
   return text_of(job->scratch, "%s%s", line, rest);
}

static void add_to_log(trial *result, contents printed)
{
   int length = (int)GN_MIN(printed.size, LOGGED_BYTES);
   result->output = text_of(result, "%s%.*s%s", result->output, length, printed.bytes,
                            length && printed.bytes[length - 1] != '\n' ? "\n" : "");
}

/* The rule must outlast the scratch context. */
static void fail_if_ill(const attempt *job, const char *who, symptom seen)
{
   if (seen.rule)
      gn_fail_rule(job->scratch, text_of(job->result, "%s", seen.rule), "%s %s", who, seen.message);
}

/* Fails unless it ends of its own accord. */
static symptom run_program(attempt *job, const char *who, const char *const *words, size_t count,
                           contents *output)
{
   uint64_t megabytes = job->compiler->megabytes;
   strings arguments = {0};
   add_strings(job->scratch, &arguments, words, count);
   bounded_run run = run_bounded(job->scratch, arguments, job->seconds, megabytes);
   add_to_log(job->result, run.output);
   add_to_log(job->result, run.errors);
   if ((job->result->abandoned = run.ending == RUN_ABANDONED))
      gn_fail(job->scratch, GN_OVER_LIMIT, "stopped");
   symptom seen = symptom_of(job->scratch, &run, job->seconds, megabytes);
   if (!seen.exited)
      fail_if_ill(job, who, seen);
   *output = run.output;
   return seen;
}

static void print_program(FILE *out, const void *expectation, gn_context *scratch)
{
   gn_write_whole_program(out, expectation, scratch);
}

/* In an empty folder, so that nothing of an earlier case can pass for the output. */
static void write_input(attempt *job)
{
   const gn_export_format *format = job->compiler->format;
   gn_text program = gn_printed(job->scratch, print_program, job->expectation);
   char *folder = text_of(job->scratch, "%s/%d", job->compiler->folder, (int)getpid());
   remove_folder(folder);
   make_folder(job->scratch, folder);
   job->in = text_of(job->scratch, "%s/in.%s", folder, format->extension);
   job->out = format == &gn_export_c
                 ? text_of(job->scratch, "%s/out", folder)
                 : text_of(job->scratch, "%s/out.%s", folder, format->extension);
   FILE *file = fopen(job->in, "we");
   if (!file || fwrite(program.chars, 1, program.size, file) != program.size || fclose(file) != 0)
      die_of_errno("write", job->in);
}

static void compile(attempt *job)
{
   contents ignored;
   job->step = "compile";
   const char *words[] = {"/bin/sh", "-c", command_line(job)};
   fail_if_ill(job, "the command",
               run_program(job, "the command", words, GN_COUNT_OF(words), &ignored));
   if (access(job->out, R_OK) != 0 || is_folder(job->out))
      gn_fail_rule(job->scratch, "outside/no-output", "the command wrote no {out}");
   if (job->compiler->format == &gn_export_c && access(job->out, X_OK) != 0)
      gn_fail_rule(job->scratch, INVALID_OUTPUT, "{out} is not executable");
}

static void check_executable(attempt *job)
{
   bool needs_lli = job->compiler->format == &gn_export_llvm;
   /* In LLVM 19 CodeGenPrepare crashes on some valid programs, and the command would be blamed. */
   const char *words[] = {job->compiler->lli, "-disable-cgp", job->out};
   size_t first = needs_lli ? 0 : GN_COUNT_OF(words) - 1;
   contents printed;
   job->step = "run";
   symptom seen =
      run_program(job, "the program", words + first, GN_COUNT_OF(words) - first, &printed);
   if (seen.rule && printed.size == 0)
      gn_fail_rule(job->scratch, INVALID_OUTPUT, "%s printed no result, and %s",
                   needs_lli ? job->compiler->lli : "the program", seen.message);
   gn_check_printed(job->expectation, printed.bytes, printed.size, job->scratch);
   fail_if_ill(job, "the program", seen);
}

static void check_module(attempt *job)
{
   contents ignored;
   job->step = "validate";
   const char *words[] = {"spirv-val", job->out};
   if (run_program(job, words[0], words, GN_COUNT_OF(words), &ignored).rule)
      gn_fail_rule(job->scratch, INVALID_OUTPUT, "spirv-val does not accept {out}");
   job->step = "run";
   contents module = read_file(job->scratch, job->out);
   gn_check_imported(job->expectation,
                     gn_import_spirv(job->scratch, module.bytes, module.size, "compiled", NULL),
                     job->scratch);
}

/* It borrows all but the shader. */
static const gn_case *structurized(gn_context *scratch, const gn_case *original)
{
   gn_case *copy = gn_new(scratch, gn_case);
   *copy = *original;
   copy->shader = gn_clone_shader(copy, original->shader, scratch);
   gn_run_pass(&gn_pass_structurize, copy->shader, scratch);
   return copy;
}

static void run_attempt(gn_context *scratch, void *data)
{
   attempt *job = data;
   job->scratch = scratch;
   if (job->file)
      job->fuzz_case = load_case(scratch, job->file);
   if (job->compiler->structured)
      job->fuzz_case = structurized(scratch, job->fuzz_case);
   job->expectation = gn_expect(scratch, job->compiler->format, job->fuzz_case);
   if (job->expectation->runs.count == 0)
      gn_fail(scratch, GN_OVER_LIMIT, "no input has a defined result: %s",
              job->expectation->left_out);
   write_input(job);
   compile(job);
   if (job->compiler->format == &gn_export_spirv)
      check_module(job);
   else
      check_executable(job);
   job->result->verdict.executions_checked = job->expectation->runs.count;
}

char *compiler_mark(void *owner, const outside_compiler *compiler)
{
   uint32_t hash = XXH32(compiler->command, strlen(compiler->command), compiler->structured);
   return text_of(owner, "%s-%06x", compiler->format->name, hash >> 8);
}

static gn_finding finding_of(const attempt *job, const gn_error *error)
{
   const char *mark = compiler_mark(job->result, job->compiler);
   const char *rule = error->failure == GN_BROKEN_RULE ? error->rule : "limit";
   return gn_make_finding(job->step, text_of(job->result, "%.120s/%s", rule, mark), error->message);
}

static trial *make_attempt(void *owner, attempt job)
{
   trial *result = job.result = gn_new(owner, trial);
   gn_error error;
   double started = now();
   job.step = "export";
   result->output = "";
   result->target = job.compiler->target;
   if (!gn_try(result, run_attempt, &job, &error)) {
      result->verdict.result = error.failure == GN_BROKEN_RULE ? GN_FOUND : GN_REFUSED;
      result->verdict.finding = finding_of(&job, &error);
   }
   result->seconds = now() - started;
   return result;
}

trial *try_compiler(void *owner, const outside_compiler *compiler, const gn_case *fuzz_case,
                    double seconds)
{
   return make_attempt(owner, (attempt){compiler, .fuzz_case = fuzz_case, .seconds = seconds});
}

trial *try_compiler_on_file(void *owner, const source *candidate, double seconds, void *compiler)
{
   return make_attempt(owner, (attempt){compiler, .file = candidate, .seconds = seconds});
}
