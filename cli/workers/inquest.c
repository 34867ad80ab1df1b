/* Each run is in a fork of the same state, so each gives every node the same address. One prints
 * the program on both sides of the step, one learns which node is to blame, and the last takes a
 * stack trace as that node is made and freed. Ordinary runs thus pay nothing for any of this.
 */
#include "cli/workers/inquest.h"

#include <fcntl.h>
#include <sanitizer/asan_interface.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "backend/machine/disassemble.h"
#include "cli/workers/forks.h"
#include "ir/formats/text.h"
#include "ir/memory/heap.h"

/* MemorySanitizer lacks it. */
#pragma weak __asan_get_report_address

enum {
   MOST_SHOWN = 2000, /* blocks and instructions */
   LONGEST_OVERRUN = 64,
};

typedef struct {
   section sections; /* how many are complete */
   const void *culprit;
   gn_kind kind; /* its */
} findings;

/* The sanitizers' hooks and the heap's take no argument of ours. */
static struct {
   gn_context *scratch;
   const gn_case *fuzz_case;
   const gn_target *target;
   const errand *task;
   findings *shared; /* with the forks */
   uint32_t step_count;
} inquest;

static void begin_section(section next)
{
   for (; inquest.shared->sections < next; inquest.shared->sections++)
      fputs(SECTION_END, stdout);
}

/* ---- The program ---- */

static bool is_small(const gn_shader *shader)
{
   size_t size = 0;
   gn_foreach_function(function, shader) {
      gn_foreach_block(block, function) {
         size++;
         for (const gn_instr *at = block->first; at && size <= MOST_SHOWN; at = at->next)
            size++;
      }
   }
   return size <= MOST_SHOWN;
}

static void print_text(FILE *out, const void *shader, gn_context *scratch)
{
   gn_print_shader(out, shader, scratch);
}

static void print_code(FILE *out, const void *program, gn_context *scratch)
{
   gn_disassemble(out, gn_decode(scratch, program), "");
}

/* By way of memory, so that a crash leaves no part of it. */
static void show(section place, gn_printer *print, const void *subject)
{
   begin_section(place);
   fputs(gn_printed(inquest.scratch, print, subject).chars, stdout);
   begin_section(place + 1);
}

typedef struct {
   const gn_shader *shader;
   const gn_instr *culprit;
} validation;

static void validate(gn_context *scratch, void *data)
{
   validation *job = data;
   gn_validate(job->shader, scratch, &job->culprit);
}

static void show_blamed_place(const gn_shader *shader)
{
   validation job = {.shader = shader};
   gn_error error;
   gn_try(inquest.scratch, validate, &job, &error);
   begin_section(BLAMED_PLACE);
   for (uint32_t number = 0; number < shader->function_count; number++) {
      gn_foreach_block(block, shader->functions[number]) {
         uint32_t position = 0;
         for (const gn_instr *at = block->first; at; at = at->next, position++) {
            if (at == job.culprit)
               printf("%u %u %u\n", number, block->index, position);
         }
      }
   }
   begin_section(BLAMED_PLACE + 1);
}

static void count_step(const char *step, gn_shader *shader, void *data)
{
   (void)step, (void)shader, (void)data;
   inquest.step_count++;
}

static void show_step(const gn_subject *original, gn_step step, void *data)
{
   (void)data;
   if (inquest.step_count != inquest.task->explained_step)
      return;
   gn_subject subject = *original;
   if (!is_small(subject.shader))
      _exit(EXIT_SUCCESS);
   show(TEXT_BEFORE, print_text, subject.shader);
   show(DOT_BEFORE, gn_print_dot, subject.shader);
   if (inquest.task->step_is_endless)
      _exit(EXIT_SUCCESS);

   subject.proves_edges = false;
   gn_product product = gn_take_step(&subject, step, inquest.scratch);
   if (product.program) {
      show(TEXT_AFTER, print_code, product.program);
   } else if (is_small(subject.shader)) {
      show(TEXT_AFTER, print_text, subject.shader);
      show(DOT_AFTER, gn_print_dot, subject.shader);
      show_blamed_place(subject.shader);
   }
   _exit(EXIT_SUCCESS);
}

/* ---- The node ---- */

static void find_culprit(const void *node, gn_node_event event)
{
   if (event != GN_NODE_IS_BLAMED)
      return;
   inquest.shared->culprit = node;
   inquest.shared->kind = gn_kind_of(node);
   _exit(EXIT_SUCCESS);
}

static void trace_culprit(const void *node, gn_node_event event)
{
   if (node != inquest.shared->culprit)
      return;
   if (event != GN_NODE_IS_BLAMED) {
      begin_section(event == GN_NODE_WAS_MADE ? STACK_WHEN_MADE : STACK_WHEN_FREED);
      __sanitizer_print_stack_trace();
   }
   if (event != GN_NODE_WAS_MADE)
      _exit(EXIT_SUCCESS);
}

/* A report would be the same as the first, and takes long to write. */
void __asan_on_error(void)
{
   if (!inquest.shared)
      return;
   uintptr_t address = (uintptr_t)__asan_get_report_address();
   for (uintptr_t back = 0; back < LONGEST_OVERRUN; back++) {
      const void *node = gn_heap_find(inquest.scratch, address - back);
      if (node)
         find_culprit(node, GN_NODE_IS_BLAMED);
   }
   _exit(EXIT_SUCCESS);
}

void __ubsan_on_report(void)
{
   if (inquest.shared)
      _exit(EXIT_SUCCESS);
}

/* ---- The runs ---- */

static void run_case(void *data)
{
   const gn_run_options *options = data;
   if (gn_heap_probe_of(inquest.scratch)->watch != trace_culprit)
      dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
   gn_run_case(inquest.scratch, inquest.fuzz_case, options);
}

void hold_inquest(gn_context *scratch, const gn_case *fuzz_case, const gn_target *target,
                  const errand *task)
{
   findings *shared =
      mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
   if (shared == MAP_FAILED)
      gn_fail(scratch, GN_OUT_OF_MEMORY, "out of memory");
   inquest = (__typeof__(inquest)){scratch, fuzz_case, target, task, .shared = shared};
   run_in_fork(run_case, &(gn_run_options){target, count_step, .before_step = show_step});

   gn_heap_probe *probe = gn_heap_probe_of(scratch);
   shared->culprit = NULL;
   probe->watch = find_culprit;
   if (!task->step_is_endless)
      run_in_fork(run_case, &(gn_run_options){.target = target});
   probe->watch = trace_culprit;
   if (shared->culprit) {
      begin_section(NODE_KIND);
      fputs(gn_kind_name(shared->kind), stdout);
      begin_section(STACK_WHEN_MADE);
      run_in_fork(run_case, &(gn_run_options){.target = target});
   }
   probe->watch = NULL;

   begin_section(SECTION_COUNT);
   munmap(shared, sizeof(*shared));
   inquest.shared = NULL;
}
