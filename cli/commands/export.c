#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <xxhash.h>

#include "cli/commands/command.h"
#include "cli/commands/compile.h"
#include "cli/options.h"
#include "cli/system/output.h"
#include "fuzz/export/case_vector.h"
#include "fuzz/export/expectation.h"
#include "fuzz/export/serialize.h"
#include "fuzz/round_trip.h"
#include "ir/formats/export.h"
#include "ir/memory/map.h"

enum {
   KEY_TO = FIRST_OWN_KEY,
   KEY_SELF_CHECK,
};

typedef struct {
   shared_options shared;
   const gn_export_format *format;
   bool self_check;
   output *out; /* with its exporter, unless each program gets a file */
   gn_exporter *exporter;
   gn_map *stem_uses;
} export_options;

/* It is written from a whole case, and not by an exporter. */
static const gn_export_format vector_format = {
   .name = "vector",
   .summary = "Midgard code with inputs and expected results, for 'gnarl sim' or a GPU",
   .extension = "txt",
   .preamble = "",
};

static void list_formats(FILE *out)
{
   fputs("Formats:\n", out);
   for (uint32_t i = 0; i < gn_export_format_count; i++)
      list_entry(out, gn_export_formats[i]->name, gn_export_formats[i]->summary);
   list_entry(out, vector_format.name, vector_format.summary);
}

HELP_FILTER(add_formats, list_formats)

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
   export_options *options = state->input;
   if (key == ARGP_KEY_SUCCESS && !options->format)
      argp_error(state, "choose a format with --to\n%s", with_list(list_formats, NULL));
   if (key == ARGP_KEY_SUCCESS && options->self_check && !options->format->harness)
      argp_error(state, "--self-check needs the format c or llvm");
   if (key == KEY_SELF_CHECK) {
      options->self_check = true;
      return 0;
   }
   if (key != KEY_TO)
      return parse_shared(&options->shared, key, argument, state);
   options->format = strcasecmp(argument, vector_format.name) == 0
                        ? &vector_format
                        : gn_export_format_named(argument);
   if (!options->format)
      argp_error(state, "there is no format '%s'\n%s", argument, with_list(list_formats, NULL));
   return 0;
}

/* A stem has no slash and no dot, so it stays in its folder and cannot look like a repeat. */
static char *file_stem(void *owner, const char *name, gn_map *uses)
{
   char *stem = text_of(owner, "%.200s", *name ? name : "_");
   for (char *c = stem; *c; c++)
      *c = isalnum((unsigned char)*c) || (*c == '-' && c != stem) ? *c : '_';
   uint32_t *count = gn_map_slot(uses, XXH3_64bits(stem, strlen(stem)));
   *count = *count == GN_NONE ? 1 : *count + 1;
   return *count == 1 ? stem : text_of(owner, "%s.%u", stem, *count);
}

static void write_vector(gn_context *scratch, const program *item, const char *name, FILE *out)
{
   const gn_program *code = compile_shader(scratch, item->loaded.fuzz_case->shader, NULL);
   if (gn_export_vector(out, name, case_of(scratch, item), code, scratch) == 0)
      note("%s: no input ends with a result that any GPU must give, so the vector has no case",
           name);
}

static void write_program(gn_context *scratch, const program *item, const export_options *options,
                          gn_exporter *exporter)
{
   const gn_export_format *format = options->format;
   if (!options->self_check) {
      gn_export(exporter,
                gn_serialize_for(scratch, format, item->loaded.fuzz_case->shader, scratch),
                scratch);
      return;
   }
   const gn_expectation *expectation = gn_expect(scratch, format, case_of(scratch, item));
   if (expectation->runs.count == 0)
      gn_fail(scratch, GN_OVER_LIMIT, "no input gives it a result to check: %s",
              expectation->left_out);
   if (expectation->left_out)
      note("%s: only %u of its %u inputs are checked; on another, %s", item->name,
           expectation->runs.count, expectation->fuzz_case->inputs.count, expectation->left_out);
   gn_export_expected(exporter, expectation, scratch);
}

static void append_to_output(gn_context *scratch, const program *item, void *data)
{
   const export_options *options = data;
   if (options->format == &vector_format)
      write_vector(scratch, item, file_stem(scratch, item->name, options->stem_uses),
                   options->out->stream);
   else
      write_program(scratch, item, options, options->exporter);
   check_output(options->out);
}

typedef struct {
   const export_options *options;
   const program *item;
   const char *stem;
} own_file;

static void print_own_file(FILE *out, const void *subject, gn_context *scratch)
{
   const own_file *file = subject;
   gn_exporter *exporter = gn_exporter_create(scratch, file->options->format, out);
   if (file->options->format == &vector_format)
      write_vector(scratch, file->item, file->stem, out);
   else
      write_program(scratch, file->item, file->options, exporter);
   if (file->options->self_check)
      gn_export_main(exporter);
}

/* The text comes first, since a program that is refused must leave no file open. */
static void write_own_file(gn_context *scratch, const program *item, void *data)
{
   const export_options *options = data;
   own_file file = {options, item, file_stem(scratch, item->name, options->stem_uses)};
   gn_text text = gn_printed(scratch, print_own_file, &file);
   output *out = open_output(scratch, text_of(scratch, "%s/%s.%s", options->shared.output,
                                              file.stem, options->format->extension));
   fwrite(text.chars, 1, text.size, out->stream);
   close_output(out);
}

static int run(gn_context *context, int argc, char **argv)
{
   static const struct argp_option table[] = {
      {"to", KEY_TO, "FORMAT", 0, "The format to write", 0},
      {"self-check", KEY_SELF_CHECK, NULL, 0,
       "For c and llvm: add inputs, expected results and a main, which prints the results and "
       "fails if one is wrong",
       0},
      OUTPUT_OPTION("OUT", "Write to the file OUT; if it is a folder or ends in /, write a file "
                           "for each program there"),
      FROM_OPTION,
      {0},
   };
   static const struct argp parser = {
      table,
      parse_option,
      "--to FORMAT PATH...",
      "Writes programs for another tool.\v" PATH_HELP,
      .help_filter = add_formats,
   };
   export_options options = {.stem_uses = gn_map_create(context)};
   argp_parse(&parser, argc, argv, 0, NULL, &options);

   const char *path = options.shared.output;
   if (path && (is_folder(path) || path[strlen(path) - 1] == '/')) {
      make_folder(context, path);
      return visit_programs(context, &options.shared.sources, write_own_file, &options);
   }
   options.out = open_output(context, path);
   options.exporter = gn_exporter_create(context, options.format, options.out->stream);
   int status = visit_programs(context, &options.shared.sources, append_to_output, &options);
   if (status == STATUS_CLEAN && options.self_check)
      gn_export_main(options.exporter);
   if (status == STATUS_CLEAN)
      close_output(options.out);
   return status;
}

const command export_command = {"export", "Write programs for another tool", run};
