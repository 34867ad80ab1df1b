/* Shaders, functions, blocks and instructions. docs/ir.md gives their meaning.
 *
 * Who owns what:
 *
 *    shader ── info record, unless borrowed ── name, label
 *           ├─ constant data; formats, globals and functions, and the list of each
 *           └─ function ── name; parameters and locals, and the list of each
 *                       ├─ block list, blocks, graph, outline, register table, analyses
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
#include "ir/variable.h"

#define GN_MAX_BUFFERS 8
#define GN_MAX_UNIFORM_WORDS 4096
#define GN_MAX_PARAMETERS 64
#define GN_MAX_THREADS 1024 /* in a workgroup */
#define GN_MAX_GROUPS 64
#define GN_AXES 3

typedef struct gn_instr gn_instr;
typedef struct gn_function gn_function;

/* An operand, and an entry in its value's list of uses. */
typedef struct gn_use {
   gn_instr *value;
   struct gn_use *next;
   struct gn_use **link; /* the pointer that leads here */
   uint32_t position;    /* among the operands of its instruction */
   /* Lane i of the operand is lane swizzle[i] of the value. Outside ALU instructions it is the
    * identity, and the value has exactly the lanes that are read. */
   uint8_t swizzle[GN_MAX_LANES];
} gn_use;

/* A wish about an if, in its branch's `variant`, or about a loop, in its header's `hint`.
 * The numbers are stored in corpora. */
typedef enum {
   GN_HINT_NONE = 0,
   GN_HINT_FLATTEN = 1, /* make selects of the if, or unroll the loop, even at some cost */
   GN_HINT_KEEP = 2,    /* do not */
   GN_HINT_COUNT
} gn_hint;

/* Phis come first. With two or more successors the last instruction is a branch or a switch;
 * with one the block jumps, and with none it returns, and no instruction says so. */
typedef struct {
   gn_instr *first, *last;
   uint32_t index;
   uint8_t hint; /* gn_hint; it means nothing unless the block heads a loop */
} gn_block;

/* An instruction is also the value that it defines. */
struct gn_instr {
   gn_instr *previous, *next;
   gn_block *block; /* NULL unless inserted */
   gn_use *uses;
   char *name;     /* optional */
   uint32_t index; /* unique, and below the function's index_count: the key of side tables */
   uint32_t operand_count;
   uint32_t immediate; /* a number in the operation's space */
   uint8_t op;         /* gn_op */
   gn_type type;
   uint8_t variant : 7; /* see GN_REDUCES, GN_COMBINES and gn_hint; otherwise 0 */
   uint8_t exact : 1;   /* an ALU instruction that no rewrite may change the result of */
   /* Operand i of a phi comes from predecessor i. A constant keeps its lanes here instead. */
   gn_use operands[];
};

typedef struct gn_loops gn_loops;
typedef struct gn_liveness gn_liveness;

typedef enum {
   GN_ANALYSIS_DOMINANCE = 1 << 0,
   GN_ANALYSIS_LOOPS = 1 << 1,
   GN_ANALYSIS_LIVENESS = 1 << 2,
} gn_analysis;

/* What the pass gather-info last found in the code. Each is a set of bits. */
typedef struct {
   uint32_t buffers_read, buffers_written;
   uint32_t features; /* gn_feature */
} gn_usage;

typedef enum {
   GN_USES_UNIFORMS = 1 << 0,
   GN_USES_IDS = 1 << 1,
   GN_USES_SHARED = 1 << 2,
   GN_USES_BARRIER = 1 << 3,
   GN_USES_PRINT = 1 << 4,
} gn_feature;

typedef struct {
   char *name;
   char *label; /* optional */
   uint32_t buffer_count, uniform_words;
   uint32_t threads[GN_AXES], groups[GN_AXES]; /* in a workgroup; workgroups. Each at least 1. */
   gn_usage usage;
} gn_info;

typedef struct {
   gn_info *info;
   gn_function *main;         /* the first function: named main, with no parameters or result */
   gn_function **functions;   /* each calls only later ones */
   gn_print_format **formats; /* NULL if there are none */
   uint32_t *constant_data;   /* likewise */
   gn_variables globals;
   uint32_t function_count, format_count, constant_words;
   bool borrows_info;
} gn_shader;

struct gn_function {
   gn_shader *shader;
   char *name;
   gn_graph *graph;        /* the entry has no predecessor */
   gn_block **blocks;      /* one for each block of the graph */
   gn_outline *outline;    /* NULL in goto form */
   gn_register *registers; /* zero at each call; NULL if there are none */
   gn_dominance *dominance;
   gn_loops *loops;
   gn_liveness *liveness;
   gn_variables parameters; /* each of rank 0, with no initializer */
   gn_variables locals;     /* initialized at each call */
   uint32_t register_count;
   uint32_t index_count;
   uint32_t valid_analyses; /* gn_analysis */
   uint32_t flow_number;    /* counts its graphs */
   uint32_t analysed_flow;  /* the one that the valid analyses are of */
   gn_type result;          /* what the last `result` of a call gave, or else zero; may be void */
};

/* ---- Shaders and functions ---- */

/* The threads in one workgroup. */
static inline uint32_t gn_group_size(const gn_info *info)
{
   return info->threads[0] * info->threads[1] * info->threads[2];
}

/* In all workgroups together. */
static inline uint32_t gn_thread_count(const gn_info *info)
{
   uint32_t count = 1;
   for (unsigned axis = 0; axis < GN_AXES; axis++)
      count *= info->threads[axis] * info->groups[axis];
   return count;
}

/* A shader with an info record of its own, one thread, and a main with no blocks yet. */
gn_shader *gn_shader_create(void *owner, const char *name, uint32_t buffer_count);
/* Frees the shader's own record. `info` stays the caller's, and must outlive the shader. */
void gn_shader_borrow_info(gn_shader *shader, gn_info *info);

/* These append to the shader's lists, and copy what they are given. */
gn_function *gn_function_create(gn_shader *shader, const char *name);
void gn_print_format_create(gn_shader *shader, const char *text, const gn_type *arguments,
                            uint32_t count);
void gn_shader_set_constant_data(gn_shader *shader, const uint32_t *words, uint32_t count);

/* How many numbers an instruction of the function may choose from in a space. */
uint32_t gn_space_size(const gn_function *function, gn_space space);
/* The local, global or parameter that an instruction names; NULL if it names none. */
gn_variable *gn_variable_of(const gn_function *function, const gn_instr *instr);

/* A block for a later gn_function_set_flow. */
gn_block *gn_block_create(gn_function *function);

/* Replaces the control flow. The function takes `graph` and `outline` (which may be NULL), and
 * copies `blocks`, which has an entry for each block of the graph; NULL makes them all new.
 * The caller sees to it that phis and branches fit. */
void gn_function_set_flow(gn_function *function, gn_graph *graph, gn_outline *outline,
                          gn_block *const *blocks);

/* Returns the number of a new register of length 1. */
uint32_t gn_register_create(gn_function *function, gn_type type);

/* The analyses that need not be computed again. Fails with the rule "dominance/stale" if any is
 * still marked valid though the graph has been replaced. */
unsigned gn_valid_analyses(const gn_function *function);
/* Computed on demand, and kept while the graph stays. */
const gn_dominance *gn_dominance_of(gn_function *function);

/* ---- Instructions ---- */

/* An instruction in no block, with no operand set. For a constant use gn_const_create. */
gn_instr *gn_instr_create(gn_function *function, gn_op op, gn_type type, uint32_t operand_count);
/* With `value` in every lane. */
gn_instr *gn_const_create(gn_function *function, gn_type type, uint64_t value);
gn_instr *gn_const_create_lanes(gn_function *function, gn_type type, const gn_lanes *value);
/* Like `instr`, which may be another function's, in all but its place and its operands' values. */
gn_instr *gn_instr_copy(gn_function *function, const gn_instr *instr);

/* Inserts ahead of `before`, or at the very end if that is NULL. */
void gn_instr_insert(gn_instr *instr, gn_block *block, gn_instr *before);
/* Takes an instruction out of its block and clears its operands. */
void gn_instr_remove(gn_instr *instr);
/* Points every use of `instr` at `value`, which has its type, and removes `instr`. */
void gn_instr_replace(gn_instr *instr, gn_instr *value);
/* Copies `name`, which may be NULL. */
void gn_instr_set_name(gn_instr *instr, const char *name);

/* `value` may be NULL. The swizzle stays. */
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

static inline uint64_t gn_const_lane(const gn_instr *constant, unsigned lane)
{
   return ((const uint64_t *)(constant + 1))[lane];
}

/* Of a scalar. */
static inline uint64_t gn_const_value(const gn_instr *constant)
{
   return gn_const_lane(constant, 0);
}

gn_lanes gn_const_lanes(const gn_instr *constant);

/* How many entries of an operand's swizzle count. */
static inline unsigned gn_lanes_read(const gn_instr *instr, uint32_t position)
{
   return !gn_op_is(instr->op, GN_ALU)      ? gn_operand(instr, position)->type.lanes
          : gn_op_is(instr->op, GN_REDUCES) ? instr->variant
          : instr->op == GN_OP_VEC          ? 1
                                            : instr->type.lanes;
}

/* Whether an operand is its whole value, in order. */
static inline bool gn_reads_whole(const gn_instr *instr, uint32_t position)
{
   unsigned count = gn_lanes_read(instr, position), lane = 0;
   while (lane < count && instr->operands[position].swizzle[lane] == lane)
      lane++;
   return lane == count && count == gn_operand(instr, position)->type.lanes;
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

#define gn_foreach_function(function, shader)                             \
   for (gn_function * function, **function##_at = (shader)->functions;    \
        function##_at < (shader)->functions + (shader)->function_count && \
        (function = *function##_at, 1);                                   \
        function##_at++)

#define gn_foreach_block(block, function)                                              \
   for (gn_block * block, **block##_at = (function)->blocks,                           \
                          **block##_end = block##_at + (function)->graph->block_count; \
        block##_at < block##_end && (block = *block##_at, 1); block##_at++)

/* Instructions mostly lie in memory in the order of the program. */
static inline gn_instr *gn_step_to_next(const gn_instr *instr)
{
   gn_prefetch_beyond(instr, GN_UPWARDS);
   return instr->next;
}

#define gn_foreach_instr(instr, block) \
   for (gn_instr *instr = (block)->first; instr; instr = gn_step_to_next(instr))

#define gn_foreach_instr_safe(instr, block)              \
   for (gn_instr *instr = (block)->first, *instr##_next; \
        instr && (instr##_next = gn_step_to_next(instr), 1); instr = instr##_next)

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
