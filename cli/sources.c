#include "cli/sources.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/system/output.h"
#include "cli/targets.h"

enum {
   DIGEST_DIGITS = 40
};

typedef struct {
   const source_request *request;
   source_visitor *visit;
   void *data;
   const char *path;
   tally seen;
   uint64_t skipped;
} source_walk;

source copy_source(void *owner, const source *original)
{
   source copy = *original;
   copy.path = text_of(owner, "%s", original->path);
   copy.input.bytes = gn_copy_string(owner, GN_KIND_DATA, copy.input.bytes, copy.input.size);
   return copy;
}

static bool has_extension(const char *path, const char *extension)
{
   const char *dot = strrchr(basename(path), '.');
   return dot && strcasecmp(dot + 1, extension) == 0;
}

/* NULL for standard input. */
static const char *name_in(void *owner, const char *path)
{
   const char *name = basename(path);
   size_t length = strlen(name) - (has_extension(path, "spv") ? strlen(".spv") : 0);
   return strcmp(path, "-") == 0 ? NULL : gn_copy_string(owner, GN_KIND_STRING, name, length);
}

gn_case *load_case(void *owner, const source *file)
{
   gn_loader loader = {file->input.bytes, file->input.size, .format = file->format,
                       .name = file->path ? name_in(owner, file->path) : NULL};
   gn_loaded loaded;
   if (!gn_load_next(owner, &loader, &loaded))
      gn_fail(owner, GN_BAD_INPUT, "the input holds no case");
   return loaded.fuzz_case;
}

/* libFuzzer names an input by its digest, after "crash-" or the like; AFL++ by "id:NUMBER". */
static bool has_engine_name(const char *path)
{
   const char *name = basename(path), *dash = strrchr(name, '-');
   const char *digest = dash ? dash + 1 : name;
   if (strspn(digest, "0123456789abcdef") == DIGEST_DIGITS && !digest[DIGEST_DIGITS])
      return true;
   return (strncmp(name, "id:", 3) == 0 || strncmp(name, "id_", 3) == 0) &&
          strspn(name + 3, "0123456789") >= 6 && !has_extension(name, "txt");
}

static const char *target_in_name(const char *path)
{
   char stem[NAME_MAX + 1];
   if (!has_extension(path, "raw"))
      return NULL;
   snprintf(stem, sizeof(stem), "%.*s", (int)(strlen(basename(path)) - strlen(".raw")),
            basename(path));
   const char *dot = strrchr(stem, '.');
   return dot ? target_called(dot + 1) : NULL;
}

static gn_format format_of(const source_request *request, const char *path)
{
   return request->format != GN_FORMAT_DETECT             ? request->format
          : has_extension(path, "cfg")                    ? GN_FORMAT_CFG
          : has_extension(path, "gnarl")                  ? GN_FORMAT_TEXT
          : has_extension(path, "spv")                    ? GN_FORMAT_SPIRV
          : has_engine_name(path) || target_in_name(path) ? GN_FORMAT_RAW
                                                          : GN_FORMAT_DETECT;
}

static bool is_wanted(const source_request *request, const char *path)
{
   return (request->takes != VECTOR_FILES && format_of(request, path) != GN_FORMAT_DETECT) ||
          (request->takes != PROGRAM_FILES && has_extension(path, "txt"));
}

static void record_error(tally *seen, const char *place, const gn_error *error)
{
   int status = report_error(place, error);
   seen->status = GN_MAX(seen->status, status);
}

static void read_and_visit(gn_context *scratch, void *data)
{
   source_walk *walk = data;
   source file = {walk->path, read_file(scratch, walk->path), format_of(walk->request, walk->path),
                  target_in_name(walk->path), walk->request->rules};
   walk->visit(scratch, &file, &walk->seen, walk->data);
}

static void visit_file(void *owner, source_walk *walk, const char *path)
{
   gn_error error;
   uint64_t before = walk->seen.items;
   walk->path = path;
   if (strcmp(path, "-") != 0 && access(path, R_OK) != 0) {
      note("cannot read %s: %s", path, strerror(errno));
      walk->seen.status = STATUS_TROUBLE;
   } else if (!gn_try(owner, read_and_visit, walk, &error)) {
      record_error(&walk->seen, path, &error);
   } else if (walk->seen.items == before) {
      note("%s is empty", path);
   }
}

/* A link to a folder is not followed, since it may lead in a circle. */
static void visit_folder(void *owner, source_walk *walk, char *path)
{
   gn_context *scratch = gn_context_create(owner);
   strings folders = {0};
   gn_push(scratch, &folders, path);
   for (uint32_t i = 0; i < folders.count; i++) {
      strings entries = list_folder(scratch, folders.items[i]);
      gn_foreach(entry, &entries) {
         struct stat status;
         if (lstat(*entry, &status) == 0 && S_ISDIR(status.st_mode))
            gn_push(scratch, &folders, *entry);
         else if (is_wanted(walk->request, *entry) &&
                  (stat(*entry, &status) != 0 || S_ISREG(status.st_mode)))
            visit_file(scratch, walk, *entry);
         else
            walk->skipped++;
      }
   }
   gn_free(scratch);
}

int visit_sources(void *owner, const source_request *request, source_visitor *visit, void *data)
{
   source_walk walk = {.request = request, .visit = visit, .data = data};
   for (uint32_t i = 0; i < request->path_count; i++) {
      if (strcmp(request->paths[i], "-") != 0 && is_folder(request->paths[i]))
         visit_folder(owner, &walk, request->paths[i]);
      else
         visit_file(owner, &walk, request->paths[i]);
   }

   const char *wanted = request->takes == VECTOR_FILES ? "vector" : "program";
   if (walk.skipped)
      note("skipped %ju file%s not named like a %s", walk.skipped, plural(walk.skipped), wanted);
   if (walk.seen.items == 0 && walk.seen.status == STATUS_CLEAN)
      die("found no %s", wanted);
   return walk.seen.status;
}

void try_item(void *owner, const source *file, const char *name, tally *seen, gn_task *task,
              void *data)
{
   gn_error error;
   seen->items++;
   if (!gn_try(owner, task, data, &error))
      record_error(seen, text_of(owner, "%s: %s", file->path, name), &error);
   check_stdout();
}

gn_case *case_of(gn_context *scratch, const program *item)
{
   gn_loader loader = {item->text.input.bytes, item->text.input.size, .format = item->text.format,
                       .name = item->name};
   gn_loaded original;
   gn_load_next(scratch, &loader, &original);
   return original.fuzz_case;
}

typedef struct {
   program_visitor *visit;
   void *data;
   program item;
} program_walk;

static void visit_one_program(gn_context *scratch, void *data)
{
   program_walk *walk = data;
   walk->visit(scratch, &walk->item, walk->data);
}

void visit_programs_in(gn_context *scratch, const source *file, tally *seen, program_visitor *visit,
                       void *data)
{
   gn_loader loader = {file->input.bytes,    file->input.size,
                       file->format,         .skip_inputs = true,
                       .rules = file->rules, .name = name_in(scratch, file->path)};
   program_walk walk = {visit, data, {.text = *file}};
   program *item = &walk.item;
   for (size_t start = 0; gn_load_next(scratch, &loader, &item->loaded); start = loader.offset) {
      gn_case *fuzz_case = item->loaded.fuzz_case;
      item->name = text_of(fuzz_case, "%s", fuzz_case->shader->info->name);
      item->text.input = (contents){file->input.bytes + start, loader.offset - start};
      try_item(scratch, file, item->name, seen, visit_one_program, &walk);
      gn_free(fuzz_case);
   }
}

static void visit_file_of_programs(gn_context *scratch, const source *file, tally *seen, void *data)
{
   program_walk *walk = data;
   visit_programs_in(scratch, file, seen, walk->visit, walk->data);
}

int visit_programs(void *owner, const source_request *request, program_visitor *visit, void *data)
{
   program_walk walk = {.visit = visit, .data = data};
   return visit_sources(owner, request, visit_file_of_programs, &walk);
}
