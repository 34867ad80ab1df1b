#include <string.h>
#include <xxhash.h>

#include "cli/commands/command.h"
#include "cli/options.h"
#include "cli/system/output.h"
#include "fuzz/case_bytes.h"
#include "fuzz/case_text.h"
#include "fuzz/export/fit.h"

enum {
   KEY_COUNT = FIRST_OWN_KEY,
   KEY_SEED,
   KEY_BLOCKS,
   KEY_FOR,
};

/* Making a case takes about 3 KB for each block. */
enum {
   MOST_BLOCKS = 1000000
};

typedef struct {
   shared_options shared;
   uint64_t count, seed;
   gn_block_range blocks;
   const gn_export_format *format; /* optional */
} gen_options;

static gn_block_range range_value(const struct argp_state *state, char *text)
{
   char *dash = strchr(text, '-');
   if (dash)
      *dash = 0;
   uint32_t least = number_value(state, "--blocks", text, 1, MOST_BLOCKS);
   return (gn_block_range){
      least, dash ? number_value(state, "--blocks", dash + 1, least, MOST_BLOCKS) : least};
}

static const gn_export_format *format_value(const struct argp_state *state, const char *text)
{
   const gn_export_format *format = gn_export_format_named(text);
   if (!format || format == &gn_export_dot)
      argp_error(state, "--for takes c, llvm or spirv, not '%s'", text);
   return format;
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
   gen_options *options = state->input;
   switch (key) {
   case KEY_COUNT: options->count = number_value(state, "--count", argument, 1, UINT32_MAX); break;
   case KEY_SEED: options->seed = number_value(state, "--seed", argument, 0, UINT64_MAX); break;
   case KEY_BLOCKS: options->blocks = range_value(state, argument); break;
   case KEY_FOR: options->format = format_value(state, argument); break;
   default: return parse_shared(&options->shared, key, argument, state);
   }
   return 0;
}

static gn_case *generate(gn_context *scratch, const gen_options *options, uint64_t seed)
{
   if (options->format)
      return gn_generate_for(scratch, options->format, seed, options->blocks);
   gn_bytes bytes = gn_generate(scratch, seed, options->blocks);
   return gn_case_decode(scratch, bytes.items, bytes.count);
}

static void write_case(gn_context *scratch, const gen_options *options, uint64_t index)
{
   /* Hashed, so that the series of two seeds share no case. */
   uint64_t seed = XXH64(NULL, 0, options->seed) + index;
   gn_case *fuzz_case = generate(scratch, options, seed);
   gn_info *info = fuzz_case->shader->info;
   info->name = text_of(info, "gen_%ju_%05ju", options->seed, index);

   const char *folder = options->shared.output;
   output *out =
      open_output(scratch, folder ? text_of(scratch, "%s/%s.gnarl", folder, info->name) : NULL);
   gn_print_case(out->stream, fuzz_case, scratch);
   close_output(out);
}

static int run(gn_context *context, int argc, char **argv)
{
   static const struct argp_option table[] = {
      {"count", KEY_COUNT, "N", 0, "How many cases (default 1)", 0},
      {"seed", KEY_SEED, "N", 0, "The same seed gives the same cases (default 0)", 0},
      {"blocks", KEY_BLOCKS, "A-B", 0, "From A to B blocks in main, or just A (default 4-9)", 0},
      {"for", KEY_FOR, "FORMAT", 0,
       "Only cases that c, llvm or spirv can express, and whose results it defines", 0},
      OUTPUT_OPTION("DIR", "Write each case to a file of its own in DIR"),
      {0},
   };
   static const struct argp parser = {table, parse_option, .doc = "Writes random cases as text."};
   gen_options options = {.shared.takes_no_paths = true, .count = 1, .blocks = GN_USUAL_BLOCKS};
   argp_parse(&parser, argc, argv, 0, NULL, &options);

   if (options.shared.output && strcmp(options.shared.output, "-") == 0)
      options.shared.output = NULL;
   if (options.shared.output)
      make_folder(context, options.shared.output);
   for (uint64_t index = 0; index < options.count; index++) {
      gn_context *scratch = gn_context_create(context);
      write_case(scratch, &options, index);
      gn_free(scratch);
   }
   return STATUS_CLEAN;
}

const command gen_command = {"gen", "Write random cases as text", run};
