/* Files and folders. Whatever cannot be done ends the command with a message. */
#pragma once

#include <stdbool.h>

#include "ir/memory/vector.h"

typedef struct {
   char *bytes; /* followed by a zero */
   size_t size;
} contents;

typedef GN_VECTOR(char *) strings;

/* "-" is standard input. */
contents read_file(void *owner, const char *path);
/* From the descriptor's position to its end. `name` is for messages. */
contents read_descriptor(void *owner, int descriptor, const char *name);
/* At most the last `size` bytes, as a string. */
char *read_tail(void *owner, const char *path, size_t size);
/* The file appears whole or not at all. */
void write_file(void *owner, const char *path, const void *bytes, size_t size);
/* Returns the descriptor of an empty file, open for reading and writing. */
int create_file(const char *path);
void move_file(const char *from, const char *to);
void remove_file(const char *path);

bool exists(const char *path);
bool is_folder(const char *path);
/* With its parents. It may be there already. */
void make_folder(void *owner, const char *path);
/* With all that is in it. It may be missing. */
void remove_folder(const char *path);
/* The paths of the entries that are not hidden, in byte order. */
strings list_folder(void *owner, const char *path);
