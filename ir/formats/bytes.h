/* The numbers and strings that the binary formats are made of.
 *
 * Reading never fails: past the end, everything reads as zero.
 */
#pragma once

#include <stdbool.h>

#include "ir/memory/vector.h"

typedef GN_VECTOR(uint8_t) gn_bytes;

typedef struct {
   gn_bytes *bytes;
   void *owner; /* of the storage */
} gn_writer;

typedef struct {
   const uint8_t *at, *end;
} gn_reader;

void gn_write_number(gn_writer *writer, uint64_t number);
/* A list of numbers of 32 bits. */
void gn_write_words(gn_writer *writer, const uint32_t *words, uint32_t count);
void gn_write_string(gn_writer *writer, const char *text);
/* Three letters that name the format, and its version. */
void gn_write_header(gn_writer *writer, const char *letters, uint8_t version);

gn_reader gn_reader_start(const uint8_t *bytes, size_t size);
uint64_t gn_read_number(gn_reader *reader);
/* The length of a list, cut to the number of bytes left. */
uint32_t gn_read_count(gn_reader *reader);
/* `owner` owns the items. */
gn_indices gn_read_words(gn_reader *reader, void *owner);
/* The result is terminated, and `owner`'s. */
char *gn_read_string(gn_reader *reader, void *owner);
/* While there is one version, a header has nothing to tell a reader. */
void gn_skip_header(gn_reader *reader);

static inline bool gn_has_more(const gn_reader *reader)
{
   return reader->at < reader->end;
}
