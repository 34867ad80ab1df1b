#include "cli/triage/marking.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "ir/memory/map.h"

strings split_lines(void *owner, const char *text)
{
   strings lines = {0};
   for (size_t length; *text; text += length + (text[length] == '\n')) {
      length = strcspn(text, "\n");
      gn_push(owner, &lines, gn_copy_string(owner, GN_KIND_STRING, text, length));
   }
   return lines;
}

listing unmarked_listing(void *owner, const char *text)
{
   strings lines = split_lines(owner, text);
   return (listing){lines, memset(gn_array(owner, char, lines.count), ' ', lines.count)};
}

static const char *unindented(const char *line)
{
   return line + strspn(line, " ");
}

static bool begins_function(const char *line)
{
   return strncmp(line, "function ", strlen("function ")) == 0 ||
          strncmp(line, "structured function ", strlen("structured function ")) == 0;
}

/* How long the name of a value or a block is, if one begins here. */
static size_t name_length(const char *line, const char *at)
{
   bool is_block = *at == 'b' && isdigit((unsigned char)at[1]) && (at == line || at[-1] == ' ');
   return *at == '%' || is_block ? strcspn(at, " ,[:") : 0;
}

/* A hash of the line without its names. With `definitions`, each value counts as what it is. */
static uint32_t gist_of(const char *line, const gn_map *definitions, uint32_t function)
{
   uint32_t hash = *line == '}'; /* the end of a function is not that of an if */
   line = unindented(line);
   for (const char *at = line; *at;) {
      size_t length = name_length(line, at);
      uint32_t part = !length       ? (unsigned char)*at
                      : definitions ? gn_map_get(definitions, XXH64(at, length, function))
                                    : 0;
      hash = XXH32(&part, sizeof(part), hash);
      at += GN_MAX(length, 1);
   }
   return hash;
}

static uint32_t *gists_of(const strings *lines, gn_context *scratch)
{
   gn_map *definitions = gn_map_create(scratch);
   uint32_t *gists = gn_array(scratch, uint32_t, lines->count);
   for (uint32_t i = 0, function = 0; i < lines->count; i++) {
      const char *line = unindented(lines->items[i]);
      function += begins_function(line);
      if (*line == '%')
         *gn_map_slot(definitions, XXH64(line, name_length(line, line), function)) =
            gist_of(line, NULL, function);
   }
   for (uint32_t i = 0, function = 0; i < lines->count; i++) {
      function += begins_function(lines->items[i]);
      gists[i] = gist_of(lines->items[i], definitions, function);
   }
   return gists;
}

/* By the longest common subsequence, whose table is only built for short listings. */
void mark_changes(listing *before, listing *after, gn_context *scratch)
{
   size_t height = before->lines.count, width = after->lines.count + 1;
   if (height * width > 1 << 24)
      return;
   const uint32_t *old = gists_of(&before->lines, scratch), *new = gists_of(&after->lines, scratch);
   uint16_t *common = gn_array(scratch, uint16_t, (height + 1) * width);
   for (size_t i = height; i-- > 0;) {
      for (size_t j = width - 1; j-- > 0;) {
         uint16_t *cell = &common[i * width + j];
         *cell = old[i] == new[j] ? cell[width + 1] + 1 : GN_MAX(cell[1], cell[width]);
      }
   }
   for (size_t i = 0, j = 0; i < height || j < width - 1;) {
      const uint16_t *cell = &common[i * width + j];
      if (i < height && j < width - 1 && old[i] == new[j])
         i++, j++;
      else if (i < height && (j == width - 1 || cell[width] >= cell[1]))
         before->marks[i++] = '-';
      else
         after->marks[j++] = '+';
   }
}

void mark_place(listing *program, uint32_t function, uint32_t block, uint32_t position)
{
   char label[sizeof("b4294967295:")];
   size_t length = (size_t)snprintf(label, sizeof(label), "b%u:", block);
   for (uint32_t i = 0, begun = 0; i + position + 1 < program->lines.count; i++) {
      const char *line = program->lines.items[i];
      begun += begins_function(line);
      if (begun == function + 1 && strncmp(unindented(line), label, length) == 0)
         program->marks[i + position + 1] = '>';
   }
}

char *marked_text(void *owner, const listing *program)
{
   size_t size = 1;
   gn_foreach(line, &program->lines)
      size += strlen("> \n") + strlen(*line);
   char *text = gn_alloc(owner, GN_KIND_STRING, size), *end = text;
   for (uint32_t i = 0; i < program->lines.count; i++)
      end += sprintf(end, "%c %s\n", program->marks[i], program->lines.items[i]);
   return text;
}
