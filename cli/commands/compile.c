#include "cli/commands/compile.h"

#include "backend/machine/vector.h"
#include "cli/commands/command.h"
#include "cli/options.h"
#include "cli/system/output.h"
#include "ir/formats/lexer.h"
#include "passes/pass.h"

enum {
   KEY_REGISTERS = FIRST_OWN_KEY
};

typedef struct {
   shared_options shared;
   gn_compile_options backend;
   output *out;
} compile_options;

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
   compile_options *options = state->input;
   if (key != KEY_REGISTERS)
      return parse_shared(&options->shared, key, argument, state);
   options->backend.register_limit =
      number_value(state, "--registers", argument, GN_MIN_REGISTER_LIMIT, GN_MAX_REGISTER_LIMIT);
   return 0;
}

gn_program *compile_shader(gn_context *scratch, gn_shader *shader,
                           const gn_compile_options *options)
{
   gn_run_pass(&gn_pass_structurize, shader, scratch);
   gn_run_pass(&gn_pass_cleanup, shader, scratch);
   return gn_compile(scratch, shader, options, scratch);
}

static void print_summary(const char *name, const gn_program *code, bool json)
{
   if (json) {
      print_json(json_pack("{so sI si si si}", "name", json_text(name), "bytes",
                           (json_int_t)code->size, "bundles", code->bundle_count, "registers",
                           code->work_registers, "spills", code->spill_count));
      return;
   }
   gn_print_string(stdout, name);
   printf(": %u bytes, %u bundle%s, %u register%s, %u spill%s\n", code->size, code->bundle_count,
          plural(code->bundle_count), code->work_registers, plural(code->work_registers),
          code->spill_count, plural(code->spill_count));
}

static void compile(gn_context *scratch, const program *item, void *data)
{
   const compile_options *options = data;
   gn_program *code = compile_shader(scratch, item->loaded.fuzz_case->shader, &options->backend);
   if (options->out) {
      gn_write_vector(options->out->stream, item->name, "", code);
      check_output(options->out);
   }
   if (!options->out || options->out->stream != stdout)
      print_summary(item->name, code, options->shared.json);
}

static int run(gn_context *context, int argc, char **argv)
{
   static const struct argp_option table[] = {
      OUTPUT_OPTION("FILE", "Write the code to FILE, for 'gnarl disasm'; - replaces the summary"),
      {"registers", KEY_REGISTERS, "N", 0, "Use at most N work registers (default 16)", 0},
      JSON_OPTION("name, bytes, bundles, registers, spills"),
      FROM_OPTION,
      {0},
   };
   static const struct argp parser = {
      table,
      parse_option,
      "PATH...",
      .doc = "Runs structurize and cleanup on programs, compiles them to Midgard code, and prints "
             "its size.\v" PATH_HELP,
   };
   compile_options options = {0};
   argp_parse(&parser, argc, argv, 0, NULL, &options);

   options.out = options.shared.output ? open_output(context, options.shared.output) : NULL;
   int status = visit_programs(context, &options.shared.sources, compile, &options);
   if (options.out && status == STATUS_CLEAN)
      close_output(options.out);
   return status;
}

const command compile_command = {"compile", "Compile to Midgard code", run};
