/* A module from end to end: its header, its declarations, and the last touches to the shader. */
#include "ir/formats/spirv/import.h"

#include <string.h>

#include "ir/clone.h"
#include "ir/formats/spirv/reader/reader.h"
#include "ir/rewire.h"
#include "ir/validate.h"

enum {
   HEADER_WORDS = 5,
   MAX_WORDS = 1 << 24,
   /* A step is about one instruction that is read or made, or one leaf of a value. */
   FREE_STEPS = 1 << 18,
   STEPS_PER_WORD = 16,
};

/* Where instructions are that can only be understood later; 0 if there is none. */
typedef struct {
   uint32_t entry_point, size_mode, size_constant;
} landmarks;

static uint32_t first_word(const void *bytes, size_t size)
{
   uint32_t word = 0;

   if (size >= sizeof(word))
      memcpy(&word, bytes, sizeof(word));
   return word;
}

bool gn_is_spirv(const void *bytes, size_t size)
{
   uint32_t word = first_word(bytes, size);
   return word == SpvMagicNumber || __builtin_bswap32(word) == SpvMagicNumber;
}

static const uint32_t *read_words(gn_context *scratch, const void *bytes, size_t size)
{
   if (!gn_is_spirv(bytes, size))
      gn_fail(scratch, GN_BAD_INPUT, "this is not a binary SPIR-V module: it has no magic number");
   if (size / sizeof(uint32_t) > MAX_WORDS)
      gn_fail(scratch, GN_OVER_LIMIT, "a SPIR-V module may have at most %d words", MAX_WORDS);
   if (size % sizeof(uint32_t) || size < HEADER_WORDS * sizeof(uint32_t))
      gn_fail(scratch, GN_BAD_INPUT, "the SPIR-V module is cut short, at %zu bytes", size);

   uint32_t *words = gn_copy(scratch, GN_KIND_DATA, bytes, size);
   for (size_t i = size / sizeof(uint32_t); words[0] != SpvMagicNumber;) {
      i--;
      words[i] = __builtin_bswap32(words[i]);
   }
   if (words[1] >> 16 != 1 || words[1] > SpvVersion)
      gn_fail(scratch, GN_OVER_LIMIT, "SPIR-V %u.%u is not supported", words[1] >> 16,
              words[1] >> 8 & UINT8_MAX);
   return words;
}

static void import_set(reader *r)
{
   definition *set = spv_define(r, 1, ID_SET);
   const char *name = set->name = spv_string(r, 2);

   set->set = strcmp(name, "GLSL.std.450") == 0                                   ? SET_GLSL
              : strcmp(name, "OpenCL.std") == 0                                   ? SET_OPENCL
              : strstr(name, "NonSemantic.") == name || strstr(name, "DebugInfo") ? SET_IGNORED
                                                                                  : SET_UNKNOWN;
}

bool spv_is_ignored(reader *r)
{
   switch (r->opcode) {
   case SpvOpNop:
   case SpvOpLine:
   case SpvOpNoLine:
   case SpvOpLifetimeStart:
   case SpvOpLifetimeStop: return true;
   case SpvOpExtInst: return spv_operand(r, 3, ID_SET)->set == SET_IGNORED;
   default: return false;
   }
}

static bool computes(const reader *r, uint32_t entry_point)
{
   SpvExecutionModel model = r->words[entry_point + 1];
   return model == SpvExecutionModelGLCompute || model == SpvExecutionModelKernel;
}

static uint32_t entry_id(const reader *r, const landmarks *marks)
{
   return marks->entry_point ? r->words[marks->entry_point + 2] : 0;
}

static bool read_heading(reader *r, landmarks *marks)
{
   switch (r->opcode) {
   case SpvOpCapability:
   case SpvOpExtension:
   case SpvOpMemoryModel:
   case SpvOpSource:
   case SpvOpSourceContinued:
   case SpvOpSourceExtension:
   case SpvOpString:
   case SpvOpMemberName:
   case SpvOpModuleProcessed:
   case SpvOpDecorateId:
   case SpvOpDecorateString:
   case SpvOpMemberDecorateString: break;
   case SpvOpExtInstImport: import_set(r); break;
   case SpvOpEntryPoint:
      if (spv_word(r, 2) && !(marks->entry_point && computes(r, marks->entry_point)))
         marks->entry_point = r->at;
      break;
   case SpvOpExecutionMode:
   case SpvOpExecutionModeId:
      if (spv_word(r, 1) == entry_id(r, marks) && (spv_word(r, 2) == SpvExecutionModeLocalSize ||
                                                   spv_word(r, 2) == SpvExecutionModeLocalSizeId))
         marks->size_mode = r->at;
      break;
   case SpvOpName: spv_entry(r, spv_word(r, 1))->name = spv_string(r, 2); break;
   case SpvOpDecorate:
   case SpvOpMemberDecorate: spv_read_decoration(r); break;
   default: return false;
   }
   return true;
}

static void read_declaration(reader *r, landmarks *marks)
{
   if (spv_is_ignored(r) || read_heading(r, marks))
      return;
   /* What another stage declares would be refused too, by a less helpful name. */
   if (marks->entry_point && !computes(r, marks->entry_point))
      spv_unsupported(r, "SpvExecutionModel", r->words[marks->entry_point + 1]);
   if (r->opcode == SpvOpVariable) {
      spv_read_global(r);
   } else if (spv_read_constant(r)) {
      if (spv_decoration(r, spv_word(r, 2), GN_NONE, SpvDecorationBuiltIn) ==
          SpvBuiltInWorkgroupSize)
         marks->size_constant = r->at;
   } else if (!spv_read_type(r)) {
      spv_unsupported(r, "SpvOp", r->opcode);
   }
}

static landmarks survey(reader *r)
{
   landmarks marks = {0};
   bool in_code = false;

   for (uint32_t at = HEADER_WORDS; at < r->word_count; at += r->words[at] >> SpvWordCountShift) {
      spv_fetch(r, at);
      in_code |= r->opcode == SpvOpFunction;
      if (r->opcode == SpvOpFunction)
         spv_define(r, 2, ID_FUNCTION)->type = spv_type(r, 1);
      else if (in_code)
         spv_survey_writes(r);
      else
         read_declaration(r, &marks);
   }
   if (!marks.entry_point)
      gn_fail(r->scratch, GN_BAD_INPUT, "the SPIR-V module has no entry point");
   return marks;
}

/* The constant overrides the mode. */
static void set_workgroup_size(reader *r, const landmarks *marks)
{
   uint64_t count = 1;

   spv_fetch(r, marks->size_constant ? marks->size_constant : marks->size_mode);
   for (uint32_t axis = 0; axis < GN_AXES; axis++) {
      bool is_literal = r->opcode == SpvOpExecutionMode;
      uint32_t size = is_literal ? spv_word(r, 3 + axis) : spv_number(r, 3 + axis);
      count *= r->shader->info->threads[axis] = size;
      if (count == 0)
         spv_malformed(r, "the workgroup has no threads");
      if (count > GN_MAX_THREADS)
         spv_refuse(r, "a workgroup may have at most %d threads", GN_MAX_THREADS);
   }
   spv_check_variable_room(r);
}

/* Lowering makes more than it needs. Going backwards, a whole chain goes at once. */
static void drop_unused(gn_function *function)
{
   for (uint32_t i = function->graph->block_count; i-- > 0;) {
      for (gn_instr *instr = function->blocks[i]->last, *previous; instr; instr = previous) {
         previous = instr->previous;
         if (!instr->uses && (instr->op == GN_OP_CONST || gn_op_is(instr->op, GN_ALU | GN_STEADY)))
            gn_instr_remove(instr);
      }
   }
}

/* A module need not keep the IR's rule for unreachable blocks, so those go before that is checked.
 */
static void finish(gn_context *scratch, void *data)
{
   gn_shader *shader = data;

   gn_validate_by(GN_ALL_BUT_DOMINANCE, shader, scratch, NULL);
   gn_rewiring draft = gn_rewire_begin(shader->main, scratch);
   gn_rewire_finish(&draft, NULL);
   gn_validate(shader, scratch, NULL);
   drop_unused(shader->main);
}

gn_shader *gn_import_spirv(void *owner, const void *bytes, size_t size, const char *name,
                           uint32_t *buffer_words)
{
   gn_context *scratch = gn_context_create(owner);
   reader r = {.scratch = scratch, .words = read_words(scratch, bytes, size)};
   gn_error error;

   r.word_count = (uint32_t)(size / sizeof(uint32_t));
   r.steps_left = FREE_STEPS + (uint64_t)STEPS_PER_WORD * r.word_count;
   r.ids = gn_map_create(scratch);
   r.decorations = gn_map_create(scratch);
   r.constant_numbers = gn_map_create(scratch);
   r.shader = gn_shader_create(scratch, name, 0);
   r.prologue = gn_block_create(r.shader->main);
   r.builder = (gn_builder){r.shader->main, r.prologue, NULL};

   landmarks marks = survey(&r);
   if (marks.size_constant || marks.size_mode)
      set_workgroup_size(&r, &marks);
   spv_place_resources(&r);
   spv_fetch(&r, marks.entry_point);
   spv_read_code(&r, spv_operand(&r, 2, ID_FUNCTION));
   if (!gn_try(scratch, finish, r.shader, &error)) {
      if (error.failure != GN_BROKEN_RULE)
         gn_raise(scratch, &error);
      gn_fail(scratch, GN_BAD_INPUT, "the SPIR-V module is not valid: as IR, %s", error.message);
   }

   /* The copy has none of what was dropped. */
   gn_shader *shader = gn_clone_shader(owner, r.shader, scratch);
   if (buffer_words)
      *buffer_words = r.buffer_words;
   gn_free(scratch);
   return shader;
}
