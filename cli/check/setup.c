#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/check/compiler.h"
#include "cli/options.h"
#include "cli/targets.h"

#define DEFAULT_LLI "lli-19"

static const double LEAST_AMPLE_SECONDS = 0.1, AMPLE_TRIVIAL_PROGRAMS = 4;

/* It has no branch and no store, so that a compiler which gets those wrong has findings. */
static const char TRIVIAL_PROGRAM[] = "shader trivial\nbuffers 1\nfunction main {\nb0:\nreturn\n}\n"
                                      "input\nbuffer 0 size 1: 7\n";

enum {
   KEY_VIA = 0x200,
   KEY_WITH,
   KEY_STRUCTURED,
   KEY_LLI,
};

static void check_options(const outside_compiler *compiler, const struct argp_state *state)
{
   if (!compiler->format != !compiler->command)
      argp_error(state, "--via and --with go together");
   else if (compiler->command &&
            !(strstr(compiler->command, "{in}") && strstr(compiler->command, "{out}")))
      argp_error(state, "--with takes a command that has both {in} and {out} in it");
   else if (compiler->structured && !compiler->format)
      argp_error(state, "--structured is only for --via and --with");
   else if (compiler->lli && compiler->format != &gn_export_llvm)
      argp_error(state, "--lli is only for '--via llvm'");
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
   outside_compiler *compiler = state->input;
   switch (key) {
   case KEY_VIA:
      compiler->format = gn_export_format_named(argument);
      if (!compiler->format || compiler->format == &gn_export_dot)
         argp_error(state, "--via takes c, llvm or spirv, not '%s'", argument);
      return 0;
   case KEY_WITH: compiler->command = argument; return 0;
   case KEY_STRUCTURED: compiler->structured = true; return 0;
   case KEY_LLI: compiler->lli = argument; return 0;
   case ARGP_KEY_END:
      check_options(compiler, state);
      compiler->lli = compiler->lli ? compiler->lli : DEFAULT_LLI;
      return 0;
   default: return ARGP_ERR_UNKNOWN;
   }
}

static const struct argp_option option_table[] = {
   {"via", KEY_VIA, "FORMAT", 0, "What the compiler reads: c, llvm or spirv", 0},
   {"with", KEY_WITH, "COMMAND", 0, "A shell command that compiles {in} to {out}", 0},
   {"structured", KEY_STRUCTURED, NULL, 0,
    "Structurize each program first, so that SPIR-V is all for Vulkan", 0},
   {"lli", KEY_LLI, "PROGRAM", 0, "What runs LLVM IR (default " DEFAULT_LLI ")", 0},
   {0},
};

const struct argp compiler_parser = {.options = option_table, .parser = parse_option};

/* ---- The folder ---- */

static struct {
   char path[4096];
   pid_t maker; /* its forks leave it alone */
} temporary;

static void remove_temporary_folder(void)
{
   if (getpid() == temporary.maker)
      remove_folder(temporary.path);
}

/* By its full path, since a command may change folder. */
static const char *make_temporary_folder(void *owner)
{
   const char *parent = getenv("TMPDIR");
   char *path = text_of(owner, "%s/gnarl-XXXXXX", parent && *parent ? parent : "/tmp");
   if (!mkdtemp(path) || !realpath(path, temporary.path))
      die_of_errno("make", path);
   temporary.maker = getpid();
   atexit(remove_temporary_folder);
   return temporary.path;
}

/* ---- Setting up ---- */

void prepare_compiler(void *owner, outside_compiler *compiler, run_limits limits)
{
   /* Or else a compiler that crashes would fill the disk. */
   setrlimit(RLIMIT_CORE, &(struct rlimit){0});
   compiler->seconds = limits.seconds;
   compiler->megabytes = limits.megabytes;
   compiler->folder = make_temporary_folder(owner);
   compiler->target = text_of(owner, CHECK_TARGET "%s", compiler->format->name);

   source trivial = {.input = {(char *)TRIVIAL_PROGRAM, strlen(TRIVIAL_PROGRAM)},
                     .format = GN_FORMAT_TEXT};
   const trial *done = try_compiler_on_file(owner, &trivial, limits.seconds, compiler);
   if (done->abandoned)
      die("stopped before any program was checked");
   bool is_kernel = compiler->format == &gn_export_spirv && !compiler->structured;
   if (done->verdict.result != GN_PASSED)
      die("the command fails on a trivial program: %s%s\n%s", done->verdict.finding.message,
          is_kernel ? " (it is an OpenCL kernel; for Vulkan modules alone, add --structured)" : "",
          without_controls(owner, done->output));
   compiler->ample_seconds = fmax(LEAST_AMPLE_SECONDS, AMPLE_TRIVIAL_PROGRAMS * done->seconds);
}

strings checking_words(void *owner, const outside_compiler *compiler)
{
   strings words = {0};
   const char *usual[] = {"check",
                          "--via",
                          compiler->format->name,
                          "--with",
                          compiler->command,
                          "--timeout",
                          text_of(owner, "%g", compiler->seconds)};
   add_strings(owner, &words, usual, GN_COUNT_OF(usual));
   if (compiler->megabytes != DEFAULT_MEGABYTES)
      add_strings(owner, &words,
                  (const char *[]){"--memory", text_of(owner, "%ju", compiler->megabytes)}, 2);
   if (compiler->structured)
      gn_push(owner, &words, "--structured");
   if (strcmp(compiler->lli, DEFAULT_LLI) != 0)
      add_strings(owner, &words, (const char *[]){"--lli", compiler->lli}, 2);
   return words;
}

reduction_request reduction_with(outside_compiler *compiler)
{
   return (reduction_request){.target = compiler->target,
                              .judge = try_compiler_on_file,
                              .judge_data = compiler,
                              .seconds = compiler->seconds,
                              .ample_seconds = compiler->ample_seconds};
}
