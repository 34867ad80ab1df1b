/* Since functions do not recurse, a thread needs just one frame for each. */
#include "ir/interpret.h"

#include <string.h>
#include <xxhash.h>

#include "ir/evaluate.h"

typedef struct {
   gn_lanes bits;
   unsigned undefined; /* a bit for each lane */
} value;

typedef struct {
   value *elements;
   uint32_t count;
} array;

typedef struct frame {
   const gn_function *function;
   struct frame *caller;
   const gn_block *block;
   const gn_instr *next; /* where it goes on; for a caller, the call */
   value *values;        /* by instruction index */
   array *registers, *locals;
   value result;
} frame;

typedef struct {
   frame **frames; /* by function, made when first called */
   frame *top;     /* NULL once it has ended */
   array *globals;
   uint32_t id[GN_AXES];
} thread;

typedef struct {
   const gn_shader *shader;
   gn_execution *execution;
   gn_context *scratch; /* for one workgroup */
   uint64_t fuel;
   uint32_t group[GN_AXES];
   thread *thread;
   GN_VECTOR(value) incoming; /* all of a block's phis are read before any is written */
} machine;

/* Functions that return a bool return false if the thread cannot go on. */
static bool stop(machine *m, gn_outcome outcome)
{
   m->execution->outcome = outcome;
   return false;
}

static const value *operand(const frame *f, const gn_instr *instr, uint32_t position)
{
   return &f->values[gn_operand(instr, position)->index];
}

static value word(uint64_t bits)
{
   return (value){{{bits}}, 0};
}

/* ---- ALU ---- */

static bool reads_undefined(const frame *f, const gn_instr *instr, uint32_t position, unsigned lane)
{
   return operand(f, instr, position)->undefined >> instr->operands[position].swizzle[lane] & 1;
}

static bool is_undefined(const frame *f, const gn_instr *instr, unsigned lane)
{
   if (instr->op == GN_OP_VEC)
      return reads_undefined(f, instr, lane, 0);
   if (instr->op == GN_OP_SELECT) {
      bool truth = operand(f, instr, 0)->bits.lanes[instr->operands[0].swizzle[lane]];
      return reads_undefined(f, instr, 0, lane) || reads_undefined(f, instr, truth ? 1 : 2, lane);
   }
   unsigned end = gn_op_is(instr->op, GN_REDUCES) ? instr->variant : lane + 1;
   for (; lane < end; lane++) {
      for (uint32_t i = 0; i < instr->operand_count; i++) {
         if (reads_undefined(f, instr, i, lane))
            return true;
      }
   }
   return false;
}

static void compute(const frame *f, const gn_instr *instr, value *result)
{
   const gn_lanes *operands[GN_MAX_LANES];
   unsigned suspect = 0;
   for (uint32_t i = 0; i < instr->operand_count; i++) {
      const value *source = operand(f, instr, i);
      operands[i] = &source->bits;
      suspect |= source->undefined;
   }
   result->bits = gn_evaluate_instr(instr, operands);
   result->undefined = 0;
   for (unsigned lane = 0; suspect && lane < instr->type.lanes; lane++)
      result->undefined |= (unsigned)is_undefined(f, instr, lane) << lane;
}

/* ---- Buffers, uniforms and constant data ---- */

static uint64_t read_lane(const gn_buffer *memory, uint64_t element, unsigned bits)
{
   const uint32_t *at = &memory->words[element * bits / 32];
   return bits == 64 ? at[0] | (uint64_t)at[1] << 32
                     : at[0] >> element * bits % 32 & gn_lane_mask(bits);
}

static void write_lane(machine *m, uint32_t buffer, uint64_t element, unsigned bits, uint64_t lane)
{
   for (unsigned done = 0; done < bits; done += 32) {
      uint64_t start = element * bits + done;
      gn_store store = {buffer, (uint32_t)(start / 32), (uint32_t)(lane >> done) << start % 32,
                        (uint32_t)gn_lane_mask(bits) << start % 32};
      gn_push(m->execution, &m->execution->stores, store);
      if (buffer != GN_MAILBOX) {
         uint32_t *at = &m->execution->memory.buffers[buffer].words[store.index];
         *at = (*at & ~store.mask) | store.value;
      }
   }
}

static uint64_t combine(const gn_instr *atomic, uint64_t old, uint64_t given)
{
   return atomic->variant == GN_OP_MOV ? given
                                       : gn_evaluate(atomic->variant, 32, 32, old, given, 0);
}

static bool access_memory(machine *m, const frame *f, const gn_instr *instr, value *result)
{
   gn_memory *all = &m->execution->memory;
   gn_buffer data = {m->shader->constant_data, m->shader->constant_words};
   const gn_buffer *memory = instr->op == GN_OP_LOAD_DATA      ? &data
                             : instr->op == GN_OP_LOAD_UNIFORM ? &all->uniforms
                                                               : &all->buffers[instr->immediate];
   const gn_instr *carried = instr->operand_count > 1 ? gn_operand(instr, 1) : instr;
   const value *given = instr->operand_count > 1 ? operand(f, instr, 1) : NULL;
   gn_type type = carried->type;
   uint64_t index = operand(f, instr, 0)->bits.lanes[0];
   if (operand(f, instr, 0)->undefined || (given && given->undefined))
      return stop(m, GN_USED_UNDEFINED);
   if ((index + type.lanes) * type.bits > (uint64_t)memory->count * 32)
      return stop(m, GN_OUT_OF_BOUNDS);

   *result = word(0);
   for (unsigned lane = 0; lane < type.lanes; lane++) {
      uint64_t old = result->bits.lanes[lane] = read_lane(memory, index + lane, type.bits);
      if (given)
         write_lane(m, instr->immediate, index + lane, type.bits,
                    instr->op == GN_OP_STORE ? given->bits.lanes[lane]
                                             : combine(instr, old, given->bits.lanes[0]));
   }
   return true;
}

static bool print(machine *m, const frame *f, const gn_instr *instr)
{
   const char *text = m->shader->formats[instr->immediate]->text;
   uint32_t place = 0;
   for (uint32_t i = 0; i < instr->operand_count; i++) {
      if (operand(f, instr, i)->undefined)
         return stop(m, GN_USED_UNDEFINED);
   }
   write_lane(m, GN_MAILBOX, place++, 32, XXH32(text, strlen(text), 0));
   for (uint32_t i = 0; i < instr->operand_count; i++) {
      gn_type type = gn_operand(instr, i)->type;
      for (unsigned lane = 0; lane < type.lanes; lane++) {
         for (unsigned done = 0; done < type.bits; done += 32)
            write_lane(m, GN_MAILBOX, place++, 32, operand(f, instr, i)->bits.lanes[lane] >> done);
      }
   }
   return true;
}

/* ---- Variables and registers ---- */

static void initialize(machine *m, array *storage, uint32_t count, const gn_variable *variable)
{
   if (!storage->elements)
      *storage = (array){gn_array_unset(m->scratch, value, count), count};
   memset(storage->elements, 0, count * sizeof(value));
   for (uint32_t i = 0; variable && variable->initializer && i < count; i++)
      storage->elements[i].bits = *gn_initial_value(variable, i);
}

static bool access_array(machine *m, const frame *f, const gn_instr *instr, value *result)
{
   gn_space space = gn_ops[instr->op].space;
   const array *storage = &(space == GN_SPACE_REGISTER ? f->registers
                            : space == GN_SPACE_LOCAL  ? f->locals
                                                       : m->thread->globals)[instr->immediate];
   const value *index = operand(f, instr, 0);
   if (index->undefined)
      return stop(m, GN_USED_UNDEFINED);
   if (index->bits.lanes[0] >= storage->count)
      return stop(m, GN_OUT_OF_BOUNDS);

   value *element = &storage->elements[index->bits.lanes[0]];
   *result = *element;
   if (instr->operand_count > 1)
      *element = *operand(f, instr, 1);
   if (instr->op == GN_OP_ATOMIC_GLOBAL) {
      element->bits.lanes[0] = combine(instr, result->bits.lanes[0], element->bits.lanes[0]);
      element->undefined |= instr->variant == GN_OP_MOV ? 0 : result->undefined;
   }
   return true;
}

/* ---- Control ---- */

static bool enter_block(machine *m, frame *f, uint32_t block, uint32_t phi_slot)
{
   if (m->execution->fuel_used == m->fuel)
      return stop(m, GN_OUT_OF_FUEL);
   m->execution->fuel_used++;
   f->block = f->function->blocks[block];
   m->incoming.count = 0;
   gn_foreach_phi(phi, f->block)
      gn_push(m->scratch, &m->incoming, *operand(f, phi, phi_slot));
   f->next = f->block->first;
   for (uint32_t i = 0; i < m->incoming.count; i++, f->next = f->next->next)
      f->values[f->next->index] = m->incoming.items[i];
   return true;
}

static bool call(machine *m, uint32_t number)
{
   const gn_function *function = m->shader->functions[number];
   frame *f = m->thread->frames[number];
   if (!f) {
      f = m->thread->frames[number] = gn_new(m->scratch, frame);
      f->function = function;
      f->values = gn_array_unset(m->scratch, value, function->index_count);
      f->registers = gn_array(m->scratch, array, function->register_count + function->locals.count);
      f->locals = f->registers + function->register_count;
   }
   for (uint32_t i = 0; i < function->register_count; i++)
      initialize(m, &f->registers[i], function->registers[i].length, NULL);
   for (uint32_t i = 0; i < function->locals.count; i++) {
      const gn_variable *local = function->locals.items[i];
      initialize(m, &f->locals[i], gn_element_count(local), local);
   }
   f->result = word(0);
   f->caller = m->thread->top;
   m->thread->top = f;
   return enter_block(m, f, 0, 0);
}

static bool leave_block(machine *m, frame *f)
{
   const gn_graph *graph = f->function->graph;
   uint32_t choices = gn_successor_count(graph, f->block->index), choice = 0;
   if (choices == 0) {
      frame *caller = m->thread->top = f->caller;
      if (caller) {
         caller->values[caller->next->index] = f->result;
         caller->next = caller->next->next;
      }
      return caller != NULL;
   }
   if (choices > 1) {
      const value *chooser = operand(f, f->block->last, 0);
      uint64_t bits = chooser->bits.lanes[0];
      if (chooser->undefined)
         return stop(m, GN_USED_UNDEFINED);
      choice = f->block->last->op == GN_OP_BRANCH ? !bits : (uint32_t)GN_MIN(bits, choices - 1);
   }
   uint32_t edge = graph->first_edge[f->block->index] + choice;
   return enter_block(m, f, graph->target[edge], graph->phi_slot[edge]);
}

static uint32_t id_of(const machine *m, const gn_instr *instr)
{
   uint32_t axis = instr->immediate, local = m->thread->id[axis], group = m->group[axis];
   return instr->op == GN_OP_LOCAL_ID   ? local
          : instr->op == GN_OP_GROUP_ID ? group
                                        : group * m->shader->info->threads[axis] + local;
}

static bool step(machine *m, frame *f)
{
   const gn_instr *instr = f->next;
   if (!instr)
      return leave_block(m, f);
   if (instr->op == GN_OP_CALL)
      return call(m, instr->immediate);

   value *result = &f->values[instr->index];
   f->next = instr->next;
   switch (instr->op) {
   case GN_OP_CONST: *result = (value){gn_const_lanes(instr), 0}; break;
   case GN_OP_UNDEF: *result = (value){{{0}}, (1u << instr->type.lanes) - 1}; break;
   case GN_OP_READ: *result = f->registers[instr->immediate].elements[0]; break;
   case GN_OP_WRITE: f->registers[instr->immediate].elements[0] = *operand(f, instr, 0); break;
   case GN_OP_PARAMETER: *result = *operand(f->caller, f->caller->next, instr->immediate); break;
   case GN_OP_RESULT: f->result = *operand(f, instr, 0); break;
   case GN_OP_LOCAL_ID:
   case GN_OP_GROUP_ID:
   case GN_OP_GLOBAL_ID: *result = word(id_of(m, instr)); break;
   case GN_OP_LOAD:
   case GN_OP_STORE:
   case GN_OP_ATOMIC:
   case GN_OP_LOAD_UNIFORM:
   case GN_OP_LOAD_DATA: return access_memory(m, f, instr, result);
   case GN_OP_PRINT: return print(m, f, instr);
   case GN_OP_BARRIER: f->next = instr; return false;
   case GN_OP_BRANCH:
   case GN_OP_SWITCH: break;
   default:
      if (gn_op_is(instr->op, GN_INDEXED))
         return access_array(m, f, instr, result);
      compute(f, instr, result);
      break;
   }
   return true;
}

/* ---- Threads ---- */

static uint32_t volume(const uint32_t *extent)
{
   return extent[0] * extent[1] * extent[2];
}

static void locate(uint32_t *id, uint32_t number, const uint32_t *extent)
{
   for (unsigned axis = 0; axis < GN_AXES; number /= extent[axis++])
      id[axis] = number % extent[axis];
}

static thread *create_threads(machine *m, uint32_t count)
{
   const gn_variables *globals = &m->shader->globals;
   thread *threads = gn_array(m->scratch, thread, count);
   for (uint32_t number = 0; number < count; number++) {
      thread *t = &threads[number];
      locate(t->id, number, m->shader->info->threads);
      t->frames = gn_array(m->scratch, frame *, m->shader->function_count);
      t->globals = gn_array(m->scratch, array, globals->count);
      for (uint32_t i = 0; i < globals->count; i++) {
         if (globals->items[i]->shared && number > 0)
            t->globals[i] = threads[0].globals[i];
         else
            initialize(m, &t->globals[i], gn_element_count(globals->items[i]), globals->items[i]);
      }
   }
   return threads;
}

/* Whether both have ended, or wait at one barrier which they came to by the same calls. */
static bool are_together(const thread *a, const thread *b)
{
   const frame *f = a->top, *g = b->top;
   for (; f && g && f->next == g->next; g = g->caller)
      f = f->caller;
   return !f && !g;
}

static void run_workgroup(machine *m)
{
   uint32_t count = volume(m->shader->info->threads);
   thread *threads = create_threads(m, count);
   do {
      for (m->thread = threads; m->thread < threads + count; m->thread++) {
         frame *waiting = m->thread->top;
         if (waiting)
            waiting->next = waiting->next->next;
         for (bool running = waiting || call(m, 0); running;)
            running = step(m, m->thread->top);
         if (m->execution->outcome != GN_FINISHED)
            return;
      }
      for (uint32_t i = 1; i < count; i++) {
         if (!are_together(&threads[0], &threads[i]))
            m->execution->outcome = GN_DIVERGED;
      }
   } while (threads[0].top && m->execution->outcome == GN_FINISHED);
}

static gn_buffer copy_buffer(void *owner, const gn_buffer *source, uint32_t count)
{
   gn_buffer copy = {gn_array(owner, uint32_t, count), count};
   if (source->count > 0)
      memcpy(copy.words, source->words, GN_MIN(count, source->count) * sizeof(uint32_t));
   return copy;
}

gn_execution *gn_interpret(void *owner, const gn_shader *shader, const gn_memory *input,
                           uint64_t fuel)
{
   const gn_info *info = shader->info;
   gn_execution *execution = gn_new(owner, gn_execution);
   for (uint32_t i = 0; i < info->buffer_count; i++)
      execution->memory.buffers[i] =
         copy_buffer(execution, &input->buffers[i], input->buffers[i].count);
   execution->memory.uniforms = copy_buffer(execution, &input->uniforms, info->uniform_words);

   for (uint32_t group = 0; group < volume(info->groups) && execution->outcome == GN_FINISHED;
        group++) {
      machine m = {.shader = shader, .execution = execution, .fuel = fuel};
      m.scratch = gn_context_create(execution);
      locate(m.group, group, info->groups);
      run_workgroup(&m);
      gn_free(m.scratch);
   }
   return execution;
}
