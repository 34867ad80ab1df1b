#include "ir/interpret.h"

typedef struct {
   uint64_t bits;
   bool undefined;
} value;

/* All that a thread needs to go on from the start of `block`. */
typedef struct {
   const gn_function *function;
   gn_execution *execution;
   value *values;   /* by instruction index */
   value *incoming; /* the same, for phis: all of a block's are read before any is written */
   value *registers;
   const gn_block *block;
   uint32_t phi_slot;
} thread;

static value operand(const thread *t, const gn_instr *instr, uint32_t position)
{
   return t->values[gn_operand(instr, position)->index];
}

static value compute(const thread *t, const gn_instr *instr)
{
   value a = operand(t, instr, 0);
   value b = instr->operand_count > 1 ? operand(t, instr, 1) : (value){0};
   value c = instr->operand_count > 2 ? operand(t, instr, 2) : (value){0};
   bool undefined = instr->op == GN_OP_SELECT ? a.undefined || (a.bits ? b : c).undefined
                                              : a.undefined || b.undefined || c.undefined;
   return (value){gn_evaluate(instr->op, instr->type.bits, a.bits, b.bits, c.bits), undefined};
}

/* These three return false if the run must stop. */
static bool stop(thread *t, gn_outcome outcome)
{
   t->execution->outcome = outcome;
   return false;
}

static bool access_buffer(thread *t, const gn_instr *instr)
{
   gn_execution *execution = t->execution;
   const gn_buffer *buffer = &execution->memory.buffers[instr->immediate];
   value index = operand(t, instr, 0);
   value stored = instr->op == GN_OP_STORE ? operand(t, instr, 1) : (value){0};
   if (index.undefined || stored.undefined)
      return stop(t, GN_USED_UNDEFINED);
   if (index.bits >= buffer->count)
      return stop(t, GN_OUT_OF_BOUNDS);
   if (instr->op == GN_OP_LOAD) {
      t->values[instr->index] = (value){buffer->words[index.bits], false};
      return true;
   }
   buffer->words[index.bits] = (uint32_t)stored.bits;
   gn_push(execution, &execution->stores,
           (gn_store){instr->immediate, (uint32_t)index.bits, (uint32_t)stored.bits});
   return true;
}

static bool run_block(thread *t)
{
   const gn_graph *graph = t->function->graph;
   uint32_t block = t->block->index, choices = gn_successor_count(graph, block), choice = 0;

   gn_foreach_phi(phi, t->block)
      t->incoming[phi->index] = operand(t, phi, t->phi_slot);
   gn_foreach_instr(instr, t->block) {
      value *result = &t->values[instr->index];
      switch (instr->op) {
      case GN_OP_CONST: *result = (value){gn_const_value(instr), false}; break;
      case GN_OP_UNDEF: *result = (value){0, true}; break;
      case GN_OP_PHI: *result = t->incoming[instr->index]; break;
      case GN_OP_READ: *result = t->registers[instr->immediate]; break;
      case GN_OP_WRITE: t->registers[instr->immediate] = operand(t, instr, 0); break;
      case GN_OP_LOAD:
      case GN_OP_STORE:
         if (!access_buffer(t, instr))
            return false;
         break;
      case GN_OP_BRANCH:
      case GN_OP_SWITCH:
         *result = operand(t, instr, 0);
         if (result->undefined)
            return stop(t, GN_USED_UNDEFINED);
         choice =
            instr->op == GN_OP_BRANCH ? !result->bits : (uint32_t)GN_MIN(result->bits, choices - 1);
         break;
      default: *result = compute(t, instr); break;
      }
   }
   if (choices == 0)
      return stop(t, GN_FINISHED);

   uint32_t edge = graph->first_edge[block] + choice;
   t->block = t->function->blocks[graph->target[edge]];
   t->phi_slot = graph->phi_slot[edge];
   return true;
}

gn_execution *gn_interpret(void *owner, const gn_shader *shader, const gn_memory *input,
                           uint64_t fuel)
{
   const gn_function *function = shader->main;
   gn_execution *execution = gn_new(owner, gn_execution);
   execution->outcome = GN_OUT_OF_FUEL;
   for (uint32_t i = 0; i < shader->info->buffer_count; i++) {
      const gn_buffer *buffer = &input->buffers[i];
      execution->memory.buffers[i] = (gn_buffer){
         gn_copy(execution, GN_KIND_DATA, buffer->words, buffer->count * sizeof(uint32_t)),
         buffer->count};
   }

   size_t count = function->index_count;
   thread t = {.function = function, .execution = execution, .block = function->blocks[0]};
   t.values = gn_array_unset(execution, value, 2 * count);
   t.incoming = t.values + count;
   t.registers = gn_array(t.values, value, function->register_count);
   for (bool running = true; running && execution->fuel_used < fuel; execution->fuel_used++)
      running = run_block(&t);
   gn_free(t.values);
   return execution;
}
