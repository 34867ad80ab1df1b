/* Writes programs that attack the structurizer. With no argument, lists them. */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ir/memory/vector.h"

/* Blocks 1 to `targets` are the cases, in turn. Each falls into the next or leaves. */
static void write_switch(unsigned cases, unsigned targets)
{
   printf("cfg switch\n0:");
   for (unsigned i = 0; i < cases; i++)
      printf(" %u", 1 + i % targets);
   for (unsigned block = 1; block <= targets; block++)
      printf("\n%u: %u %u", block, block + 1, targets + 1);
   printf("\n%u:\n", targets + 1);
}

static void distinct_cases(unsigned size)
{
   write_switch(size, size);
}

static void repeated_cases(unsigned size)
{
   write_switch(size, 7);
}

/* A ladder of tests, each of which enters a ring at another block. */
static void loop_entries(unsigned size)
{
   printf("cfg entries\n");
   for (unsigned i = 0; i < size; i++) {
      printf("%u: %u %u\n", i, size + i, i + 1);
      printf("%u: %u %u\n", size + i, size + (i + 1) % size, 2 * size);
   }
   printf("%u:\n", 2 * size);
}

/* Loop i runs from block i to block 2 * size + 1 - i, and its header may leave the whole nest.
 * A chain of `targets` blocks follows the nest. */
static void write_exits(unsigned size, unsigned targets)
{
   unsigned after = 2 * size + 1;
   printf("cfg exits\n0: 1\n");
   for (unsigned i = 1; i <= size; i++) {
      printf("%u: %u %u\n", i, i + 1, after + i % targets);
      printf("%u: %u %u\n", after - i, i, after - i + 1);
   }
   for (unsigned block = after; block < after + targets; block++)
      printf("%u: %u\n", block, block + 1);
   printf("%u:\n", after + targets);
}

static void exits_to_one(unsigned size)
{
   write_exits(size, 1);
}

static void exits_to_many(unsigned size)
{
   write_exits(size, size);
}

static void write_loads(unsigned count)
{
   for (unsigned i = 0; i < count; i++)
      printf("%%v%u = load i32 buffer0, %%zero\n", i);
}

static void write_stores(unsigned count)
{
   for (unsigned i = 0; i < count; i++)
      printf("store buffer0, %%zero, %%v%u\n", i);
}

static void write_branch(unsigned block, unsigned first, unsigned second)
{
   printf("b%u:\n%%x%u = load i32 buffer0, %%zero\n", block, block);
   printf("%%c%u = ult bool %%zero, %%x%u\n", block, block);
   printf("branch %%c%u, b%u, b%u\n", block, first, second);
}

/* A nest of `size` loops, and a block that uses `size` values. Either each header may skip its
 * loop, and two edges from the innermost lead to that block; or each header may leave the whole
 * nest, and the block follows the last latch. */
static void write_live_values(unsigned size, bool defined_inside, bool after_latches)
{
   unsigned core = size + 1, end = 2 * size + 4, user = end + 1;
   printf("shader live\nbuffers 1\nfunction main {\nb0:\n%%zero = const i32 0\n");
   write_loads(defined_inside ? 0 : size);
   printf("jump b1\n");
   for (unsigned i = 1; i <= size; i++) {
      write_branch(i, i + 1, after_latches ? end : end - i + 1);
      write_branch(end - i, i, after_latches && i == 1 ? user : end - i + 1);
   }
   printf("b%u:\n", core);
   write_loads(defined_inside ? size : 0);
   printf("jump b%u\n", core + 1);
   write_branch(core + 1, core + 2, after_latches ? core + 3 : user);
   write_branch(core + 2, core + 3, after_latches ? end : user);
   printf("b%u:\n", user);
   write_stores(size);
   printf("jump b%u\nb%u:\nreturn\n}\n", end, end);
}

static void live_from_before(unsigned size)
{
   write_live_values(size, false, false);
}

static void live_from_inside(unsigned size)
{
   write_live_values(size, true, false);
}

static void live_past_latches(unsigned size)
{
   write_live_values(size, true, true);
}

static const struct {
   const char *name;
   void (*write)(unsigned size);
} shapes[] = {
   {"distinct-cases", distinct_cases},     {"repeated-cases", repeated_cases},
   {"loop-entries", loop_entries},         {"exits-to-one", exits_to_one},
   {"exits-to-many", exits_to_many},       {"live-from-before", live_from_before},
   {"live-from-inside", live_from_inside}, {"live-past-latches", live_past_latches},
};

int main(int argc, char **argv)
{
   long size = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
   for (size_t i = 0; i < GN_COUNT_OF(shapes); i++) {
      if (argc == 1) {
         puts(shapes[i].name);
      } else if (size > 0 && strcmp(argv[1], shapes[i].name) == 0) {
         shapes[i].write(size);
         return 0;
      }
   }
   if (argc > 1)
      errx(2, "usage: shapes [NAME SIZE]");
   return 0;
}
