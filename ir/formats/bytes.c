#include "ir/formats/bytes.h"

#include <string.h>

enum {
   /* A first byte below this is the number itself. From here on it says that 1 to 8 bytes
    * follow, lowest first. So most single bytes, however they came about, are small numbers. */
   FIRST_PREFIX = 248,
   HEADER_SIZE = 4,
};

static void write_byte(gn_writer *writer, uint8_t byte)
{
   gn_push(writer->owner, writer->bytes, byte);
}

void gn_write_number(gn_writer *writer, uint64_t number)
{
   if (number >= FIRST_PREFIX)
      write_byte(writer, FIRST_PREFIX + (63 - __builtin_clzll(number)) / 8);
   do {
      write_byte(writer, (uint8_t)number);
      number >>= 8;
   } while (number);
}

void gn_write_words(gn_writer *writer, const uint32_t *words, uint32_t count)
{
   gn_write_number(writer, count);
   for (uint32_t i = 0; i < count; i++)
      gn_write_number(writer, words[i]);
}

void gn_write_string(gn_writer *writer, const char *text)
{
   gn_write_number(writer, strlen(text));
   for (; *text; text++)
      write_byte(writer, (uint8_t)*text);
}

void gn_write_header(gn_writer *writer, const char *letters, uint8_t version)
{
   for (unsigned i = 0; i < HEADER_SIZE - 1; i++)
      write_byte(writer, (uint8_t)letters[i]);
   write_byte(writer, version);
}

gn_reader gn_reader_start(const uint8_t *bytes, size_t size)
{
   return (gn_reader){bytes, size ? bytes + size : bytes};
}

static uint8_t read_byte(gn_reader *reader)
{
   return gn_has_more(reader) ? *reader->at++ : 0;
}

uint64_t gn_read_number(gn_reader *reader)
{
   unsigned first = read_byte(reader);
   if (first < FIRST_PREFIX)
      return first;

   uint64_t number = 0;
   for (unsigned i = 0; i <= first - FIRST_PREFIX; i++)
      number |= (uint64_t)read_byte(reader) << 8 * i;
   return number;
}

uint32_t gn_read_count(gn_reader *reader)
{
   uint32_t count = (uint32_t)gn_read_number(reader);
   return GN_MIN(count, (size_t)(reader->end - reader->at));
}

gn_indices gn_read_words(gn_reader *reader, void *owner)
{
   uint32_t count = gn_read_count(reader);
   uint32_t *words = count ? gn_array_unset(owner, uint32_t, count) : NULL;
   for (uint32_t i = 0; i < count; i++)
      words[i] = (uint32_t)gn_read_number(reader);
   return (gn_indices){words, count, count};
}

char *gn_read_string(gn_reader *reader, void *owner)
{
   uint32_t length = gn_read_count(reader);
   char *text = gn_alloc(owner, GN_KIND_STRING, (size_t)length + 1);
   for (uint32_t i = 0; i < length; i++)
      text[i] = (char)read_byte(reader);
   return text;
}

void gn_skip_header(gn_reader *reader)
{
   for (unsigned i = 0; i < HEADER_SIZE; i++)
      read_byte(reader);
}
