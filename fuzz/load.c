#include "fuzz/load.h"

#include "fuzz/case_bytes.h"
#include "fuzz/case_text.h"
#include "fuzz/inputs.h"
#include "ir/formats/cfg.h"
#include "ir/formats/spirv/import.h"

static gn_loaded describe(gn_case *fuzz_case, const gn_graph *graph)
{
   gn_loaded loaded = {.fuzz_case = fuzz_case, .blocks = graph->block_count};

   for (uint32_t block = 0; block < graph->block_count; block++)
      loaded.branches += GN_MAX(gn_successor_count(graph, block), 1) - 1;
   return loaded;
}

static gn_loaded load_cfg(const gn_loader *loader, gn_lexer *lexer)
{
   gn_cfg *cfg = gn_parse_cfg(lexer->scratch, lexer);
   gn_case *fuzz_case = gn_case_create(lexer->scratch);

   fuzz_case->shader = gn_cfg_shader(fuzz_case, cfg);
   fuzz_case->schedule = gn_default_schedule(fuzz_case);
   if (loader->skip_inputs) {
      /* If it is printed and run after all, random inputs alone may never reach a return. */
      gn_add_shortest_path_input(fuzz_case, cfg->graph, lexer->scratch);
      fuzz_case->awaits_default_inputs = true;
   } else {
      gn_add_path_inputs(fuzz_case, cfg->graph, lexer->scratch);
   }
   return describe(fuzz_case, cfg->graph);
}

static gn_loaded load_text(const gn_loader *loader, gn_lexer *lexer)
{
   gn_case *fuzz_case = gn_parse_case(lexer->scratch, lexer, loader->rules);

   if (!loader->skip_inputs && (fuzz_case->inputs.count == 0 || fuzz_case->awaits_default_inputs)) {
      gn_add_default_inputs(fuzz_case);
      fuzz_case->awaits_default_inputs = false;
   }
   return describe(fuzz_case, fuzz_case->shader->main->graph);
}

static gn_format detect_format(gn_lexer ahead)
{
   if (gn_lex_take_keyword(&ahead, "cfg"))
      return GN_FORMAT_CFG;
   if (gn_lex_take_keyword(&ahead, "gnarl") || gn_lex_take_keyword(&ahead, "shader"))
      return GN_FORMAT_TEXT;
   gn_lex_expected(&ahead, "'cfg', 'gnarl' or 'shader'");
}

static gn_lexer resume_lexer(gn_context *scratch, const gn_loader *loader)
{
   const char *text = loader->bytes;

   if (loader->count == 0)
      return gn_lexer_start(scratch, text, loader->size);
   return (gn_lexer){
      .scratch = scratch,
      .at = text + loader->offset,
      .end = text + loader->size,
      .line_start = text + loader->line_offset,
      .line = loader->line,
   };
}

static gn_loaded load_lines(gn_context *scratch, gn_loader *loader)
{
   gn_lexer lexer = resume_lexer(scratch, loader);

   if (gn_lex_at_end(&lexer))
      return (gn_loaded){0};
   if (loader->format == GN_FORMAT_DETECT)
      loader->format = detect_format(lexer);

   gn_loaded loaded =
      loader->format == GN_FORMAT_CFG ? load_cfg(loader, &lexer) : load_text(loader, &lexer);
   loader->offset = (size_t)(lexer.at - (const char *)loader->bytes);
   loader->line_offset = (size_t)(lexer.line_start - (const char *)loader->bytes);
   loader->line = lexer.line;
   return loaded;
}

static gn_loaded load_raw(gn_context *scratch, const gn_loader *loader)
{
   if (loader->count > 0)
      return (gn_loaded){0};

   gn_case *fuzz_case = gn_case_decode(scratch, loader->bytes, loader->size);
   return describe(fuzz_case, fuzz_case->shader->main->graph);
}

static gn_loaded load_spirv(gn_context *scratch, gn_loader *loader)
{
   if (loader->count > 0)
      return (gn_loaded){0};

   gn_case *fuzz_case = gn_case_create(scratch);
   fuzz_case->shader =
      gn_import_spirv(fuzz_case, loader->bytes, loader->size,
                      loader->name ? loader->name : "module", &fuzz_case->default_words);
   fuzz_case->schedule = gn_default_schedule(fuzz_case);
   fuzz_case->awaits_default_inputs = loader->skip_inputs;

   uint64_t fuel =
      loader->skip_inputs ? gn_trial_fuel(fuzz_case->shader) : gn_add_tried_inputs(fuzz_case);
   uint32_t more = (uint32_t)((fuel - 1) / gn_fuel_for_shader(fuzz_case->shader));
   if (more)
      gn_push(fuzz_case, &fuzz_case->schedule, (gn_step){GN_STEP_FUEL, more});
   loader->offset = loader->size;
   return describe(fuzz_case, fuzz_case->shader->main->graph);
}

bool gn_load_next(void *owner, gn_loader *loader, gn_loaded *loaded)
{
   if (loader->format == GN_FORMAT_DETECT && gn_is_spirv(loader->bytes, loader->size))
      loader->format = GN_FORMAT_SPIRV;

   gn_context *scratch = gn_context_create(owner);
   gn_loaded next = loader->format == GN_FORMAT_RAW     ? load_raw(scratch, loader)
                    : loader->format == GN_FORMAT_SPIRV ? load_spirv(scratch, loader)
                                                        : load_lines(scratch, loader);

   gn_give(owner, next.fuzz_case);
   gn_free(scratch);
   if (!next.fuzz_case)
      return false;
   loader->count++;
   *loaded = next;
   return true;
}
