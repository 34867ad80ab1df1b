/* Makes the calls of the allocator that the bytes spell out, on a heap of its own, and compares the
 * tree with a plain table after each. It counts the calls.
 *
 * The first byte chooses the kind of heap. Then each call is an action, two nodes and a size.
 */
#include "fuzz/targets/allocator.h"

#include <limits.h>
#include <string.h>
#include <xxhash.h>

#include "fuzz/targets/target.h"
#include "ir/memory/heap.h"

enum {
   NODES = 64,
   ROOT = 0,
   CALL_BYTES = 5,
   MAX_CALLS = 2048,
   SIZE_BITS = 18, /* beyond what any heap pools */
   ALIGNMENT = 8,
   /* Of a case's step. With few nodes, most calls meet one that exists. */
   STEP_CALLS = 24,
   STEP_NODES = 8,
};

typedef enum {
   FREE,
   RESIZE,
   GIVE,
   ADOPT,
   ACTION_COUNT
} action;

/* Each of a node's bytes holds its number. */
typedef struct {
   uint8_t *bytes; /* NULL while there is no such node */
   size_t size;
   gn_kind kind;
   unsigned owner;
} modelled;

typedef struct {
   gn_raw_input *input;
   bool backwards;
} round_of_calls;

typedef struct {
   gn_raw_input *input;
   modelled nodes[NODES];
} model;

static void require(const model *m, bool holds, const char *rule, unsigned node)
{
   if (!holds)
      gn_fail_rule(m->nodes[ROOT].bytes, rule, "after call %u, node %u differs from the model",
                   m->input->accepted, node);
}

static bool is_filled(const uint8_t *bytes, size_t size, unsigned fill)
{
   return size == 0 || (bytes[0] == fill && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static bool is_below(const model *m, unsigned start, unsigned top)
{
   unsigned at = start;

   while (at != ROOT && at != top)
      at = m->nodes[at].owner;
   return at == top;
}

static void compare_node(const model *m, unsigned number)
{
   const modelled *node = &m->nodes[number];

   require(m, gn_owner_of(node->bytes) == m->nodes[node->owner].bytes, "allocator/owner", number);
   require(m, (uintptr_t)node->bytes % ALIGNMENT == 0, "allocator/alignment", number);
   require(m, gn_size_of(node->bytes) == node->size && gn_kind_of(node->bytes) == node->kind,
           "allocator/header", number);
   require(m, !node->size || (node->bytes[0] == number && node->bytes[node->size - 1] == number),
           "allocator/contents", number);
}

static void compare(const model *m)
{
   unsigned children[NODES] = {0}, live = 0;

   for (unsigned i = ROOT + 1; i < NODES; i++) {
      if (m->nodes[i].bytes) {
         compare_node(m, i);
         children[m->nodes[i].owner]++;
         live++;
      }
   }
   for (unsigned i = 0; i < NODES; i++) {
      const void *owner = m->nodes[i].bytes;
      for (void *child = owner ? gn_first_child(owner) : NULL; child;
           child = gn_next_sibling(child))
         require(m, gn_owner_of(child) == owner && children[i]-- > 0, "allocator/siblings", i);
      require(m, children[i] == 0, "allocator/siblings", i);
   }
   require(m, gn_heap_live_nodes(m->nodes[ROOT].bytes) == 1 + live, "allocator/count", ROOT);
}

static void create(model *m, unsigned node, unsigned owner, size_t size, gn_kind kind)
{
   uint8_t *bytes = gn_alloc(m->nodes[owner].bytes, kind, size);

   require(m, is_filled(bytes, size, 0), "allocator/contents", node);
   m->nodes[node] = (modelled){memset(bytes, (int)node, size), size, kind, owner};
}

static void resize(model *m, unsigned number, size_t size)
{
   modelled *node = &m->nodes[number];

   node->bytes = gn_resize(node->bytes, size);
   require(m, is_filled(node->bytes, GN_MIN(size, node->size), number), "allocator/contents",
           number);
   memset(node->bytes, (int)number, size);
   node->size = size;
}

static void release(model *m, unsigned top)
{
   gn_free(m->nodes[top].bytes);
   for (unsigned i = ROOT + 1; i < NODES; i++) {
      if (m->nodes[i].bytes && is_below(m, i, top))
         m->nodes[i].bytes = NULL;
   }
}

static void adopt(model *m, unsigned owner, unsigned old_owner)
{
   gn_adopt(m->nodes[owner].bytes, m->nodes[old_owner].bytes);
   for (unsigned i = ROOT + 1; i < NODES; i++) {
      if (m->nodes[i].owner == old_owner)
         m->nodes[i].owner = owner;
   }
}

static void make_call(model *m, const uint8_t call[CALL_BYTES])
{
   action what = call[0] % ACTION_COUNT;
   unsigned node = 1 + call[1] % (NODES - 1), other = call[2] % NODES;
   size_t size = ((size_t)call[3] << call[4] % SIZE_BITS >> CHAR_BIT) + call[4] / SIZE_BITS;

   other = m->nodes[other].bytes ? other : ROOT;
   if (!m->nodes[node].bytes) {
      create(m, node, other, size, call[0] % GN_KIND_COUNT);
   } else if (what == FREE) {
      release(m, node);
   } else if (what == RESIZE) {
      resize(m, node, size);
   } else if (what == GIVE && !is_below(m, other, node)) {
      gn_give(m->nodes[other].bytes, m->nodes[node].bytes);
      m->nodes[node].owner = other;
   } else if (other == node || !is_below(m, other, node)) {
      adopt(m, other, node);
   }
}

static void make_calls(gn_context *scratch, void *data)
{
   const round_of_calls *round = data;
   gn_raw_input *input = round->input;
   model m = {input, {[ROOT] = {.bytes = (uint8_t *)scratch}}};
   size_t count = GN_MIN((input->size - 1) / CALL_BYTES, MAX_CALLS);

   for (size_t i = 0; i < count; i++) {
      input->accepted = (uint32_t)i + 1;
      make_call(&m, input->bytes + 1 + (round->backwards ? count - 1 - i : i) * CALL_BYTES);
      compare(&m);
   }
}

/* The second round meets pools that have been used, and asks them for other sizes. */
static void take_bytes(gn_context *scratch, void *data)
{
   gn_raw_input *input = data;
   gn_error error;

   if (input->size == 0)
      return;
   gn_context *heap = gn_heap_create(input->bytes[0] % 2 ? GN_HEAP_CHECKED : GN_HEAP_ALWAYS_FAST);
   if (!heap)
      gn_fail(scratch, GN_OUT_OF_MEMORY, "out of memory");
   bool agrees = true;
   for (unsigned round = 0; agrees && round < 2; round++, gn_heap_reset(heap))
      agrees = gn_try(heap, make_calls, &(round_of_calls){input, round == 1}, &error);
   gn_heap_destroy(heap);
   if (!agrees)
      gn_raise(scratch, &error);
}

void gn_exercise_allocator(uint32_t seed, gn_context *scratch)
{
   uint8_t bytes[1 + STEP_CALLS * CALL_BYTES] = {(uint8_t)seed};

   for (size_t i = 0; i < STEP_CALLS; i++) {
      uint64_t bits = XXH64(&seed, sizeof(seed), i);
      uint8_t *call = memcpy(bytes + 1 + i * CALL_BYTES, &bits, CALL_BYTES);
      call[1] %= STEP_NODES;
      call[2] %= STEP_NODES;
   }
   take_bytes(scratch, &(gn_raw_input){.bytes = bytes, .size = sizeof(bytes)});
}

const gn_target gn_target_allocator = {
   .name = "allocator",
   .summary = "Calls of the allocator, against a simple model",
   .take_bytes = take_bytes,
};
