/* The state folder of a campaign. docs/commands.md gives its layout. */
#pragma once

#include "cli/system/files.h"

/* What the engines start from when there is nothing else. It reads as the empty input does. */
#define SIMPLEST_INPUT ((contents){"", 1})

typedef struct {
   const char *path;
} state_folder;

/* Makes the folder if need be, and locks it for as long as this process lives. Dies if another
 * campaign has it, or if it holds anything but the state of one. */
state_folder *open_state(void *owner, const char *path);

/* The path of a subfolder, which this makes. */
char *corpus_folder(void *owner, const state_folder *state, const char *target);
/* For inputs that fail, which would stop an engine every time it starts. */
char *held_folder(void *owner, const state_folder *state, const char *target);
char *findings_folder(void *owner, const state_folder *state);
/* Emptied when the state is opened. */
char *work_folder(void *owner, const state_folder *state, const char *name);

/* A name made of the contents, which gnarl reads as that of a raw input. */
char *input_name(void *owner, contents input);
/* Writes an input into a folder under that name, unless it is there already. Returns its path. */
char *store_input(void *owner, const char *folder, contents input);
/* The same for a file, which is left where it is. NULL if the file has gone. */
char *copy_input(void *owner, const char *folder, const char *path);

/* Adds the seeds and the held inputs to a target's corpus, and returns the new paths of the latter.
 * `seeds` may be missing. */
strings stock_corpus(void *owner, const state_folder *state, const char *target, const char *seeds);
