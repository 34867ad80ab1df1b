/* Shaders, functions, blocks and instructions. docs/ir.md gives their meaning.
 *
 * Who owns what:
 *
 *    shader ── info record, unless borrowed ── name
 *           └─ function ── block list, blocks, graph, outline, register table, dominator tree
 *                       └─ instructions and constants ── name
 *
 * What an edit removes or replaces stays with its owner until the sweep.
 * In every struct the pointers come first, and all else after them.
 */
#pragma once

#include "ir/analysis/dominance.h"
#include "ir/memory/error.h"
#include "ir/ops.h"
#include "ir/outline.h"

#define GN_MAX_BUFFERS 8

typedef struct gn_instr gn_instr;
typedef struct gn_function gn_function;

/* An operand, and an entry in its value's list of uses. */
typedef struct gn_use {
   gn_instr *value;
   struct gn_use *next;
   struct gn_use **link; /* the pointer that leads here */
   uint32_t position;    /* among the operands of its instruction */
} gn_use;

/* Phis come first. With two or more successors the last instruction is a branch or a switch;
 * with one the block jumps, and with none it returns, and no instruction says so. */
typedef struct {
   gn_instr *first, *last;
   uint32_t index;
} gn_block;

/* An instruction is also the value that it defines. */
struct gn_instr {
   gn_instr *previous, *next;
   gn_block *block; /* NULL unless inserted */
   gn_use *uses;
   char *name;     /* optional */
   uint32_t index; /* unique, and below the function's index_count: the key of side tables */
   uint32_t operand_count;
   uint32_t immediate; /* a buffer or a register */
   uint8_t op;         /* gn_op */
   gn_type type;
   /* Operand i of a phi comes from predecessor i. A constant keeps its lanes here instead. */
   gn_use operands[];
};

typedef enum {
   GN_ANALYSIS_DOMINANCE = 1 << 0,
} gn_analysis;

typedef struct {
   char *name;
   uint32_t buffer_count;
} gn_info;

typedef struct {
   gn_info *info;
   gn_function *main;
   bool borrows_info;
} gn_shader;

struct gn_function {
   gn_shader *shader;
   gn_graph *graph;     /* the entry has no predecessor */
   gn_block **blocks;   /* one for each block of the graph */
   gn_outline *outline; /* NULL in goto form */
   gn_type *registers;  /* mutable, and zero at the start; NULL if there are none */
   gn_dominance *dominance;
   uint32_t register_count;
   uint32_t index_count;
   uint32_t valid_analyses; /* gn_analysis */
};

/* ---- Shaders and functions ---- */

/* A shader with an info record of its own, whose function has no blocks yet. */
gn_shader *gn_shader_create(void *owner, const char *name, uint32_t buffer_count);
/* Frees the shader's own record. `info` stays the caller's, and must outlive the shader. */
void gn_shader_borrow_info(gn_shader *shader, gn_info *info);

/* A block for a later gn_function_set_flow. */
gn_block *gn_block_create(gn_function *function);

/* Replaces the control flow. The function takes `graph` and `outline` (which may be NULL), and
 * copies `blocks`, which has an entry for each block of the graph; NULL makes them all new.
 * The caller sees to it that phis and branches fit. */
void gn_function_set_flow(gn_function *function, gn_graph *graph, gn_outline *outline,
                          gn_block *const *blocks);

/* Returns the new register's number. */
uint32_t gn_register_create(gn_function *function, gn_type type);

/* Computed on demand, and kept while the graph stays. */
const gn_dominance *gn_dominance_of(gn_function *function);

/* ---- Instructions ---- */

/* An instruction in no block, with no operand set. For a constant use gn_const_create. */
gn_instr *gn_instr_create(gn_function *function, gn_op op, gn_type type, uint32_t operand_count);
gn_instr *gn_const_create(gn_function *function, gn_type type, uint64_t value);

/* Inserts ahead of `before`, or at the very end if that is NULL. */
void gn_instr_insert(gn_instr *instr, gn_block *block, gn_instr *before);
/* Takes an instruction out of its block and clears its operands. */
void gn_instr_remove(gn_instr *instr);
/* Points every use of `instr` at `value`, and removes `instr`. */
void gn_instr_replace(gn_instr *instr, gn_instr *value);
/* Copies `name`, which may be NULL. */
void gn_instr_set_name(gn_instr *instr, const char *name);

/* `value` may be NULL. */
static inline void gn_use_set(gn_use *use, gn_instr *value)
{
   if (use->value) {
      *use->link = use->next;
      if (use->next)
         use->next->link = use->link;
   }
   use->value = value;
   use->link = value ? &value->uses : NULL;
   use->next = value ? value->uses : NULL;
   if (use->next)
      use->next->link = &use->next;
   if (value)
      value->uses = use;
}

static inline gn_instr *gn_use_instr(const gn_use *use)
{
   return (gn_instr *)((char *)(use - use->position) - offsetof(gn_instr, operands));
}

/* The block in which a use happens: for a phi, the predecessor, at its end. */
static inline uint32_t gn_use_block(const gn_function *function, const gn_use *use)
{
   const gn_instr *user = gn_use_instr(use);
   return user->op == GN_OP_PHI
             ? gn_predecessors(function->graph, user->block->index)[use->position]
             : user->block->index;
}

static inline gn_instr *gn_operand(const gn_instr *instr, uint32_t position)
{
   return instr->operands[position].value;
}

static inline uint64_t gn_const_value(const gn_instr *constant)
{
   return *(const uint64_t *)(constant + 1);
}

static inline bool gn_has_result(const gn_instr *instr)
{
   return instr->type.bits != 0;
}

/* The block's branch or switch, or NULL. */
static inline gn_instr *gn_block_exit(const gn_block *block)
{
   return block->last && gn_op_is(block->last->op, GN_ENDS_BLOCK) ? block->last : NULL;
}

/* ---- Iteration. The _safe forms allow the current item to be removed. ---- */

#define gn_foreach_block(block, function)                                              \
   for (gn_block * block, **block##_at = (function)->blocks,                           \
                          **block##_end = block##_at + (function)->graph->block_count; \
        block##_at < block##_end && (block = *block##_at, 1); block##_at++)

#define gn_foreach_instr(instr, block) \
   for (gn_instr *instr = (block)->first; instr; instr = instr->next)

#define gn_foreach_instr_safe(instr, block)                                                        \
   for (gn_instr *instr = (block)->first, *instr##_next; instr && (instr##_next = instr->next, 1); \
        instr = instr##_next)

/* Safe, too. */
#define gn_foreach_phi(phi, block)                   \
   for (gn_instr *phi = (block)->first, *phi##_next; \
        phi && phi->op == GN_OP_PHI && (phi##_next = phi->next, 1); phi = phi##_next)

#define gn_foreach_operand(use, instr)                                                        \
   for (gn_use *use = (gn_use *)(instr)->operands, *use##_end = use + (instr)->operand_count; \
        use < use##_end; use++)

#define gn_foreach_use(use, instr) for (gn_use *use = (instr)->uses; use; use = use->next)

#define gn_foreach_use_safe(use, instr)                                               \
   for (gn_use *use = (instr)->uses, *use##_next; use && (use##_next = use->next, 1); \
        use = use##_next)
