/* Where results go. A write that fails ends the command with a message. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#define DRAFT_PREFIX ".gnarl-draft-"

typedef struct {
   FILE *stream;
   const char *path;
   char *draft; /* written in place of `path` until it is complete; may be NULL */
} output;

/* Gives stdout a large buffer, and makes a closed pipe an error like any other. */
void prepare_output(void);

/* NULL or "-" is stdout. A file that is already there stays as it is until close_output, and so
 * if the command fails. */
output *open_output(void *owner, const char *path);
/* Whether a second output to the path takes the place of the first, and does not follow it. */
bool is_replaceable(const char *path);
/* Dies if a write has failed so far. */
void check_output(const output *out);
/* Also frees `out`. */
void close_output(output *out);

void check_stdout(void);

/* Any bytes as a JSON string: unless they are UTF-8, those beyond ASCII become question marks. */
json_t *json_text(const char *text);
/* Any bytes as text in HTML or XML, or in an attribute within double quotes. */
void print_as_markup(FILE *out, const char *text, void *owner);
/* Prints the object on one line of stdout, and releases it. */
void print_json(json_t *object);
