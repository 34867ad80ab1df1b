/* From the paths on a command line to the files and programs that they stand for. */
#pragma once

#include "cli/system/files.h"
#include "cli/system/message.h"
#include "fuzz/load.h"

typedef enum {
   PROGRAM_FILES,
   VECTOR_FILES,
   PROGRAM_AND_VECTOR_FILES,
} file_choice;

typedef struct {
   char **paths;
   uint32_t path_count;
   gn_format format;  /* GN_FORMAT_DETECT goes by each file's name */
   file_choice takes; /* from a folder */
   gn_rules rules;
} source_request;

typedef struct {
   const char *path; /* for messages */
   contents input;
   gn_format format;
   const char *target; /* of a raw input called NAME.TARGET.raw, or else NULL */
   gn_rules rules;
} source;

/* `owner` owns its path and its bytes. */
source copy_source(void *owner, const source *original);
/* Its first case, with inputs. `owner` gets that. Fails as gn_load_next does. */
gn_case *load_case(void *owner, const source *file);

/* What a walk has met so far. */
typedef struct {
   uint64_t items; /* programs or vectors */
   int status;     /* the worst */
} tally;

/* It counts what it finds in `seen`, and may fail through gn_fail. */
typedef void source_visitor(gn_context *scratch, const source *file, tally *seen, void *data);

/* Visits each file, those in folders and their subfolders in order of name. A failure is reported,
 * and the rest are still visited. Finding no item at all is trouble. Returns the exit status. */
int visit_sources(void *owner, const source_request *request, source_visitor *visit, void *data);

/* Runs the work on one item of a file. A failure is reported and recorded under the item's name. */
void try_item(void *owner, const source *file, const char *name, tally *seen, gn_task *task,
              void *data);

typedef struct {
   const char *name;
   gn_loaded loaded; /* with no inputs but those that the file states */
   source text;      /* the part of the file that holds it */
} program;

/* A copy of the program, which comes with inputs. */
gn_case *case_of(gn_context *scratch, const program *item);

typedef void program_visitor(gn_context *scratch, const program *item, void *data);

/* Visits the programs of one file, or of all. Each is freed after its visit. */
void visit_programs_in(gn_context *scratch, const source *file, tally *seen, program_visitor *visit,
                       void *data);
int visit_programs(void *owner, const source_request *request, program_visitor *visit, void *data);
