/* The interpreter's state. Since functions do not recurse, a thread needs just one frame for each.
 * Private to ir/interpreter/. */
#pragma once

#include "ir/interpret.h"

typedef gn_run_value value;

typedef struct {
   value *elements;
   uint32_t count;
} array;

typedef struct frame {
   const gn_function *function;
   struct frame *caller;
   const gn_block *block;
   const gn_instr *next; /* where it goes on; for a caller, the call */
   value *values;        /* by instruction index; lanes beyond the type stay 0 */
   array *registers, *locals;
   value result;
} frame;

typedef struct {
   frame **frames; /* by function, made when first called */
   frame *top;     /* NULL once it has ended */
   array *globals;
   uint32_t id[GN_AXES];
} thread;

/* A state that the thread has been in. */
typedef struct {
   const gn_block *block; /* NULL if there is none */
   uint64_t phis, digest;
   uint32_t returns; /* to the block since */
} landmark;

typedef struct {
   const gn_shader *shader;
   gn_execution *execution;
   gn_context *scratch; /* for one workgroup */
   uint64_t fuel;
   gn_interpreter_mode mode;
   uint32_t **unknown; /* by buffer, then by word: bits. Only in the modes that doubt. */
   landmark landmark;
   uint32_t group[GN_AXES];
   thread *thread;
   GN_VECTOR(value) incoming; /* all of a block's phis are read before any is written */
   gn_watcher *watcher;
   void *watcher_data;
   gn_event *event;
} machine;

/* Functions that return a bool return false if the thread cannot go on. */
static inline bool stop(machine *m, gn_outcome outcome)
{
   m->execution->outcome = outcome;
   return false;
}

static inline const value *operand(const frame *f, const gn_instr *instr, uint32_t position)
{
   return &f->values[gn_operand(instr, position)->index];
}

/* Under AddressSanitizer, assigning the struct would be a slow call. */
static inline void assign(value *to, const value *from)
{
   to->bits.lanes[0] = from->bits.lanes[0];
   to->bits.lanes[1] = from->bits.lanes[1];
   to->bits.lanes[2] = from->bits.lanes[2];
   to->bits.lanes[3] = from->bits.lanes[3];
   to->undefined = from->undefined;
}

static inline value word(uint64_t bits)
{
   return (value){{{bits}}, 0};
}

void gn_interpret_alu(const machine *m, const frame *f, const gn_instr *instr, value *result);
bool gn_interpret_memory(machine *m, const frame *f, const gn_instr *instr, value *result);
bool gn_interpret_array(machine *m, const frame *f, const gn_instr *instr, value *result);
bool gn_interpret_print(machine *m, const frame *f, const gn_instr *instr);
/* With zeros, or with the initializer of `variable`, which may be NULL. */
void gn_interpret_reset(machine *m, array *storage, uint32_t count, const gn_variable *variable);

/* Call as the thread enters a block. Whether it has been there before, with nothing different. */
bool gn_interpret_repeats(machine *m);
