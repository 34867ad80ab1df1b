#include "backend/machine/disassemble.h"
#include "backend/machine/vector.h"
#include "cli/commands/command.h"
#include "cli/commands/compile.h"
#include "cli/options.h"
#include "ir/formats/lexer.h"
#include "ir/formats/spirv/import.h"

static void list_code(gn_context *scratch, const char *name, const gn_program *code)
{
   gn_print_string(stdout, name);
   fputs(":\n", stdout);
   gn_code *decoded = gn_decode(scratch, code);
   gn_disassemble(stdout, decoded, "");
   gn_free(decoded);
}

static void list_program(gn_context *scratch, const program *item, void *data)
{
   (void)data;
   list_code(scratch, item->name, compile_shader(scratch, item->loaded.fuzz_case->shader, NULL));
}

static bool holds_program(gn_context *scratch, const source *file)
{
   if (file->format != GN_FORMAT_DETECT || gn_is_spirv(file->input.bytes, file->input.size))
      return true;
   gn_lexer lexer = gn_lexer_start(scratch, file->input.bytes, file->input.size);
   return !gn_lex_take_keyword(&lexer, "name");
}

static void list_file(gn_context *scratch, const source *file, tally *seen, void *data)
{
   if (holds_program(scratch, file)) {
      visit_programs_in(scratch, file, seen, list_program, data);
      return;
   }
   gn_test_vectors *vectors = gn_read_vectors(scratch, file->input.bytes, file->input.size);
   gn_foreach(vector, vectors)
      list_code(scratch, vector->name, vector->program);
   seen->items += vectors->count;
}

static int run(gn_context *context, int argc, char **argv)
{
   static const struct argp_option table[] = {FROM_OPTION, {0}};
   static const struct argp parser = {
      table,
      parse_only_shared,
      "PATH...",
      .doc =
         "Lists Midgard code: that of a vector, that which 'gnarl compile -o' wrote, or that "
         "of a program, which it compiles first.\v" PATH_HELP " Vectors in a folder end in .txt.",
   };
   shared_options options = {.sources.takes = PROGRAM_AND_VECTOR_FILES};
   argp_parse(&parser, argc, argv, 0, NULL, &options);
   return visit_sources(context, &options.sources, list_file, NULL);
}

const command disasm_command = {"disasm", "List Midgard code", run};
