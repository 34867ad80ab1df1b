/* The state folder of a campaign. docs/fuzzing.md gives its layout. */
#pragma once

#include <jansson.h>

#include "cli/system/files.h"

/* What the engines start from when there is nothing else. It reads as the empty input does. */
#define SIMPLEST_INPUT ((contents){"", 1})

typedef struct {
   const char *path;
} state_folder;

/* Makes the folder if need be, and locks it for as long as this process lives. Dies if another
 * command has it, or if it holds anything but the state of one. */
state_folder *open_state(void *owner, const char *path);
/* Only to read, which is safe while a campaign runs. Dies if it is no state folder. */
state_folder *view_state(void *owner, const char *path);

/* The paths of the entries of a subfolder such as "corpus", which may be missing. */
strings list_state(void *owner, const state_folder *state, const char *name);

/* The path of a subfolder, which this makes. */
char *corpus_folder(void *owner, const state_folder *state, const char *target);
/* For inputs on which an engine failed, until they have been examined. */
char *held_folder(void *owner, const state_folder *state, const char *target);
/* Emptied when the state is opened. */
char *work_folder(void *owner, const state_folder *state, const char *name);

/* A name made of the contents, which gnarl reads as that of a raw input. */
char *input_name(void *owner, contents input);
/* Writes an input into a folder under that name, unless it is there already. Returns its path. */
char *store_input(void *owner, const char *folder, contents input);
/* The same for a file, which is left where it is. NULL if the file has gone. */
char *copy_input(void *owner, const char *folder, const char *path);

/* The caller releases it. Dies if the file is not JSON. */
json_t *read_json(const char *path);
/* The file appears whole or not at all. */
void write_json(void *owner, const char *path, const json_t *value);
