#include <string.h>

#include "ir/interpreter/machine.h"

/* ---- Blocks and calls ---- */

static bool enter_block(machine *m, frame *f, uint32_t block, uint32_t phi_slot)
{
   if (m->execution->fuel_used == m->fuel)
      return stop(m, GN_OUT_OF_FUEL);
   m->execution->fuel_used++;
   f->block = f->function->blocks[block];
   uint32_t count = 0;
   gn_foreach_phi(phi, f->block) {
      if (count == m->incoming.count)
         gn_push(m->scratch, &m->incoming, word(0));
      assign(&m->incoming.items[count++], operand(f, phi, phi_slot));
   }
   f->next = f->block->first;
   for (uint32_t i = 0; i < count; i++, f->next = f->next->next)
      assign(&f->values[f->next->index], &m->incoming.items[i]);
   if (m->mode == GN_NOTICE_CYCLES && gn_interpret_repeats(m)) {
      m->execution->repeats = true;
      return stop(m, GN_OUT_OF_FUEL);
   }
   return true;
}

static bool call(machine *m, uint32_t number)
{
   const gn_function *function = m->shader->functions[number];
   frame *f = m->thread->frames[number];
   if (!f) {
      f = m->thread->frames[number] = gn_new(m->scratch, frame);
      f->function = function;
      f->values = gn_array(m->scratch, value, function->index_count);
      f->registers = gn_array(m->scratch, array, function->register_count + function->locals.count);
      f->locals = f->registers + function->register_count;
   }
   for (uint32_t i = 0; i < function->register_count; i++)
      gn_interpret_reset(m, &f->registers[i], function->registers[i].length, NULL);
   for (uint32_t i = 0; i < function->locals.count; i++) {
      const gn_variable *local = function->locals.items[i];
      gn_interpret_reset(m, &f->locals[i], gn_element_count(local), local);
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
   case GN_OP_CONST:
      for (unsigned lane = 0; lane < instr->type.lanes; lane++)
         result->bits.lanes[lane] = gn_const_lane(instr, lane);
      break;
   case GN_OP_UNDEF: result->undefined = (1u << instr->type.lanes) - 1; break;
   case GN_OP_READ: assign(result, f->registers[instr->immediate].elements); break;
   case GN_OP_WRITE: assign(f->registers[instr->immediate].elements, operand(f, instr, 0)); break;
   case GN_OP_PARAMETER: *result = *operand(f->caller, f->caller->next, instr->immediate); break;
   case GN_OP_RESULT: f->result = *operand(f, instr, 0); break;
   case GN_OP_LOCAL_ID:
   case GN_OP_GROUP_ID:
   case GN_OP_GLOBAL_ID: result->bits.lanes[0] = id_of(m, instr); break;
   case GN_OP_LOAD:
   case GN_OP_STORE:
   case GN_OP_ATOMIC:
   case GN_OP_LOAD_UNIFORM:
   case GN_OP_LOAD_DATA: return gn_interpret_memory(m, f, instr, result);
   case GN_OP_PRINT: return gn_interpret_print(m, f, instr);
   case GN_OP_BARRIER: f->next = instr; return false;
   case GN_OP_BRANCH:
   case GN_OP_SWITCH: break;
   default:
      if (gn_op_is(instr->op, GN_INDEXED))
         return gn_interpret_array(m, f, instr, result);
      gn_interpret_alu(m, f, instr, result);
      break;
   }
   return true;
}

static bool watched_step(machine *m, frame *f)
{
   const gn_instr *instr = f->next;
   bool running = step(m, f);
   if (running && instr && instr->op != GN_OP_CALL) {
      m->event->instr = instr;
      m->event->values = f->values;
      m->watcher(m->event, m->watcher_data);
   }
   return running;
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
            gn_interpret_reset(m, &t->globals[i], gn_element_count(globals->items[i]),
                               globals->items[i]);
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
      m->event->round++;
      for (m->thread = threads; m->thread < threads + count; m->thread++) {
         frame *waiting = m->thread->top;
         m->landmark.block = NULL;
         m->event->thread = (uint32_t)(m->thread - threads);
         if (waiting)
            waiting->next = waiting->next->next;
         for (bool running = waiting || call(m, 0); running;)
            running = m->watcher ? watched_step(m, m->thread->top) : step(m, m->thread->top);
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

static uint32_t **all_known(gn_execution *execution)
{
   uint32_t **unknown = gn_array(execution, uint32_t *, GN_MAX_BUFFERS);
   for (uint32_t i = 0; i < GN_MAX_BUFFERS; i++)
      unknown[i] = gn_array(unknown, uint32_t, execution->memory.buffers[i].count);
   return unknown;
}

/* Each workgroup starts from a copy of `setup`. */
static gn_execution *run(void *owner, const gn_memory *input, machine setup)
{
   const gn_info *info = setup.shader->info;
   gn_event event = {0};
   gn_execution *execution = setup.execution = gn_new(owner, gn_execution);
   for (uint32_t i = 0; i < info->buffer_count; i++)
      execution->memory.buffers[i] =
         copy_buffer(execution, &input->buffers[i], input->buffers[i].count);
   execution->memory.uniforms = copy_buffer(execution, &input->uniforms, info->uniform_words);
   setup.event = &event;
   setup.unknown = setup.mode == GN_DOUBT_INEXACT || setup.mode == GN_TRUST_ONLY_EXACT
                      ? all_known(execution)
                      : NULL;

   for (uint32_t group = 0; group < volume(info->groups) && execution->outcome == GN_FINISHED;
        group++) {
      machine m = setup;
      event.group = group;
      m.scratch = gn_context_create(execution);
      locate(m.group, group, info->groups);
      run_workgroup(&m);
      gn_free(m.scratch);
   }
   return execution;
}

gn_execution *gn_interpret_watched(void *owner, const gn_shader *shader, const gn_memory *input,
                                   uint64_t fuel, gn_watcher *watcher, void *data)
{
   return run(owner, input,
              (machine){.shader = shader, .fuel = fuel, .watcher = watcher, .watcher_data = data});
}

gn_execution *gn_interpret_as(void *owner, const gn_shader *shader, const gn_memory *input,
                              uint64_t fuel, gn_interpreter_mode mode)
{
   return run(owner, input, (machine){.shader = shader, .fuel = fuel, .mode = mode});
}

gn_execution *gn_interpret(void *owner, const gn_shader *shader, const gn_memory *input,
                           uint64_t fuel)
{
   return gn_interpret_as(owner, shader, input, fuel, GN_INTERPRET_PLAINLY);
}
