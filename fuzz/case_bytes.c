#include "fuzz/case_bytes.h"

#include "fuzz/draft.h"

enum {
   VERSION = 1,
   /* As in a shader, a bit here will announce each later field, be it of the case, of its inputs
    * or of its steps. */
   OPTIONAL_FIELDS = 0,
};

static void write_input(gn_writer *writer, const gn_memory *input, const gn_info *info)
{
   for (uint32_t i = 0; i < info->buffer_count; i++)
      gn_write_words(writer, input->buffers[i].words, input->buffers[i].count);
   if (info->uniform_words)
      gn_write_words(writer, input->uniforms.words, input->uniforms.count);
}

static gn_bytes write_case(void *owner, const gn_sketch *sketch, const gn_case *settings)
{
   gn_bytes bytes = {0};
   gn_writer writer = {&bytes, owner};
   gn_write_header(&writer, "gnc", VERSION);
   gn_write_number(&writer, OPTIONAL_FIELDS);
   gn_sketch_write(&writer, sketch);
   gn_write_number(&writer, settings->schedule.count);
   gn_foreach(step, &settings->schedule) {
      gn_write_number(&writer, step->number);
      gn_write_number(&writer, step->option);
   }
   gn_write_number(&writer, settings->inputs.count);
   gn_foreach(input, &settings->inputs)
      write_input(&writer, input, &sketch->info);
   return bytes;
}

gn_bytes gn_draft_write(void *owner, const gn_draft *draft)
{
   return write_case(owner, draft->sketch, draft->settings);
}

gn_bytes gn_case_encode(void *owner, const gn_case *fuzz_case)
{
   gn_sketch *sketch = gn_sketch_of_shader(owner, fuzz_case->shader);
   gn_bytes bytes = write_case(owner, sketch, fuzz_case);
   gn_free(sketch);
   return bytes;
}

static gn_buffer read_buffer(gn_reader *reader, gn_case *settings)
{
   gn_indices words = gn_read_words(reader, settings);
   return (gn_buffer){words.items, words.count};
}

static void read_input(gn_reader *reader, gn_case *settings, const gn_info *info)
{
   gn_memory *input = gn_case_add_input(settings);
   for (uint32_t i = 0; i < info->buffer_count; i++)
      input->buffers[i] = read_buffer(reader, settings);
   if (info->uniform_words)
      input->uniforms = read_buffer(reader, settings);
}

gn_draft *gn_draft_read(void *owner, const uint8_t *bytes, size_t size)
{
   gn_reader reader = gn_reader_start(bytes, size);
   gn_skip_header(&reader);
   gn_read_number(&reader); /* OPTIONAL_FIELDS */

   gn_draft *draft = gn_new(owner, gn_draft);
   draft->sketch = gn_sketch_read(draft, &reader);
   gn_case *settings = draft->settings = gn_case_create(draft);
   for (uint32_t left = gn_read_count(&reader); left && gn_has_more(&reader); left--) {
      uint32_t number = (uint32_t)gn_read_number(&reader);
      gn_push(settings, &settings->schedule, (gn_step){number, (uint32_t)gn_read_number(&reader)});
   }
   uint64_t input_count = gn_read_number(&reader); /* with no buffers, an input takes no bytes */
   for (uint32_t i = 0; i < input_count && i < GN_MAX_DRAFT_INPUTS; i++)
      read_input(&reader, settings, &draft->sketch->info);
   gn_draft_settle(draft);
   return draft;
}

gn_case *gn_case_decode(void *owner, const uint8_t *bytes, size_t size)
{
   gn_draft *draft = gn_draft_read(owner, bytes, size);
   draft->settings->shader = gn_sketch_to_shader(draft->settings, draft->sketch);
   gn_case *fuzz_case = gn_give(owner, draft->settings);
   gn_free(draft);
   return fuzz_case;
}
