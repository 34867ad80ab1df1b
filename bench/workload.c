#include "bench/workload.h"

#include <err.h>
#include <limits.h>
#include <malloc.h>
#include <time.h>

#include "fuzz/round_trip.h"
#include "ir/clone.h"

/* In these, @ is the piece's number, and $ and a digit is one of its blocks. */
static const char declarations[] = "local v@ i32[2]\n"
                                   "register r@ i32\n";
static const char code[] = "b$0:\n"
                           "%x@ = load i32 buffer0, %zero\n"
                           "%copy@ = mov i32 %x@\n"
                           "%same@ = iadd i32 %copy@, %zero\n"
                           "%two@ = iadd i32 %one, %one\n"
                           "%sum@ = iadd i32 %x@, %two@\n"
                           "%again@ = iadd i32 %x@, %two@\n"
                           "%dead@ = imul i32 %x@, %x@\n"
                           "%float@ = fadd f32 %x@, %again@\n"
                           "%less@ = flt bool %float@, %x@\n"
                           "write r@, %same@\n"
                           "store_local v@, %zero, %sum@\n"
                           "branch %less@, b$2, b$1\n"
                           "b$1:\n"
                           "%arm@ = xor i32 %x@, %sum@\n"
                           "jump b$2\n"
                           "b$2:\n"
                           "%merged@ = phi i32 b$0: %x@, b$1: %arm@\n"
                           "%trivial@ = phi i32 b$0: %x@, b$1: %x@\n"
                           "jump b$3\n"
                           "b$3:\n"
                           "%i@ = phi i32 b$2: %zero, b$3: %step@\n"
                           "store buffer1, %i@, %merged@\n"
                           "%step@ = iadd i32 %i@, %one\n"
                           "%more@ = ult bool %i@, %one\n"
                           "branch %more@, b$3, b$4\n"
                           "b$4:\n"
                           "%read@ = read i32 r@\n"
                           "%result@ = call i32 function1, %read@\n"
                           "store buffer1, %step@, %result@\n"
                           "store_local v@, %one, %trivial@\n"
                           "%never@ = ieq bool %trivial@, %zero\n"
                           "branch %yes, b$5, b$8\n"
                           "b$5:\nbranch %never@, b$6, b$7\n"
                           "b$6:\nbranch %never@, b$7, b$8\n"
                           "b$7:\nbranch %never@, b$6, b$9\n"
                           "b$8:\nreturn\n"
                           "b$9:\n";

static void print_piece(FILE *out, const char *pattern, uint32_t piece)
{
   for (const char *at = pattern; *at; at++) {
      if (*at == '@')
         fprintf(out, "%u", piece);
      else if (*at == '$')
         fprintf(out, "%u", 1 + 10 * piece + (*++at - '0'));
      else
         fputc(*at, out);
   }
}

static void print_workload(FILE *out, const void *subject, gn_context *scratch)
{
   (void)scratch;
   uint32_t pieces = *(const uint32_t *)subject;
   fputs("shader workload\nbuffers 2\nfunction main {\n", out);
   for (uint32_t piece = 0; piece < pieces; piece++)
      print_piece(out, declarations, piece);
   fputs("b0:\n%zero = const i32 0\n%one = const i32 1\n%yes = const bool true\n", out);
   for (uint32_t piece = 0; piece < pieces; piece++) {
      print_piece(out, "jump b$0\n", piece);
      print_piece(out, code, piece);
   }
   fputs("return\n}\nfunction square {\nreturns i32\nparameter p0 i32\nb0:\n"
         "%x = parameter i32 p0\n%y = imul i32 %x, %x\nresult %y\nreturn\n}\n",
         out);
}

gn_shader *workload_create(void *owner, uint32_t pieces, gn_context *scratch)
{
   gn_context *own = gn_context_create(scratch);
   gn_text text = gn_printed(own, print_workload, &pieces);
   gn_shader *named = gn_shader_from_text(own, (gn_span){text.chars, text.size}, own);
   gn_foreach_block(block, named->main) {
      gn_foreach_instr(instr, block) {
         if (instr->op != GN_OP_PHI)
            gn_instr_set_name(instr, NULL);
      }
   }
   gn_shader *shader = gn_clone_shader(owner, named, own);
   gn_free(own);
   return shader;
}

uint32_t count_instructions(const gn_shader *shader)
{
   uint32_t count = 0;
   gn_foreach_function(function, shader) {
      gn_foreach_block(block, function) {
         gn_foreach_instr(instr, block)
            count++;
      }
   }
   return count;
}

double nanoseconds(void)
{
   struct timespec now;
   clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
   return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

void run_in_heap(gn_heap_mode mode, gn_task *task, void *data)
{
   /* Left alone, malloc keeps a small run's pages for the next, and makes a large run fault again.
    */
   mallopt(M_MMAP_MAX, 0);
   mallopt(M_TRIM_THRESHOLD, INT_MAX);
   gn_context *heap = gn_heap_create(mode);
   gn_error error;
   if (!heap)
      errx(2, "out of memory");
   if (!gn_try(heap, task, data, &error))
      errx(1, "%s", error.message);
   gn_heap_destroy(heap);
}
