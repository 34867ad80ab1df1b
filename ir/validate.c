/* Two walks. The first checks each block by itself and records where every instruction stands.
 * The second, which may then trust those places, checks operands and use lists.
 */
#include "ir/validate.h"

typedef struct {
   const gn_function *function;
   const gn_dominance *dominance;
   uint32_t *places; /* by instruction index: counts from 1 in each block; 0 if it is in none */
   const gn_instr **culprit;
   size_t operand_count, use_count;
} validator;

#define REQUIRE(v, condition, instr, rule, ...)                       \
   do {                                                               \
      if (__builtin_expect(!(condition), 0)) {                        \
         *(v)->culprit = (instr);                                     \
         gn_fail_rule((v)->function, "validator/" rule, __VA_ARGS__); \
      }                                                               \
   } while (0)

static const char *name_of(const gn_instr *instr)
{
   return gn_ops[instr->op].name;
}

static void check_outline(const validator *v, gn_context *scratch)
{
   const gn_graph *graph = v->function->graph;
   gn_outline_fault fault;
   gn_graph *implied = gn_outline_graph(scratch, v->function->outline, &fault);
   REQUIRE(v, implied, NULL, "outline", "at mark %u of the outline: %s", fault.mark, fault.cause);
   REQUIRE(v, implied->block_count == graph->block_count, NULL, "outline",
           "the outline has %u blocks, the graph %u", implied->block_count, graph->block_count);
   for (uint32_t block = 0; block < graph->block_count; block++) {
      uint32_t count = gn_successor_count(graph, block);
      bool same = gn_successor_count(implied, block) == count;
      for (uint32_t i = 0; same && i < count; i++)
         same = gn_successors(implied, block)[i] == gn_successors(graph, block)[i];
      REQUIRE(v, same, NULL, "outline", "the edges of b%u are not those that the outline implies",
              block);
   }
   gn_free(implied);
}

static void check_exit(const validator *v, const gn_block *block)
{
   uint32_t successors = gn_successor_count(v->function->graph, block->index);
   const gn_instr *exit = gn_block_exit(block);
   bool fits = !exit                      ? successors < 2
               : exit->op == GN_OP_BRANCH ? successors == 2
                                          : successors >= 2 && !v->function->outline;
   REQUIRE(v, fits, exit, "exit", "b%u has %u successors, and ends in %s%s", block->index,
           successors, exit ? name_of(exit) : "no branch",
           v->function->outline ? ", in structured form" : "");
}

static void check_shape(const validator *v, const gn_instr *instr, uint32_t block)
{
   const gn_function *function = v->function;
   const gn_op_info *info = &gn_ops[instr->op];
   bool is_phi = instr->op == GN_OP_PHI;
   uint32_t arity = is_phi ? gn_predecessor_count(function->graph, block) : info->arity;

   REQUIRE(v, instr->operand_count == arity, instr, "arity",
           "%s in b%u has %u operands, and needs %u", info->name, block, instr->operand_count,
           arity);
   REQUIRE(v, !is_phi || (block != 0 && (!instr->previous || instr->previous->op == GN_OP_PHI)),
           instr, "phi-place", "a phi in b%u is in the entry, or after another instruction", block);
   REQUIRE(v, !(info->properties & GN_ENDS_BLOCK) || !instr->next, instr, "exit",
           "%s is not last in b%u", info->name, block);
   REQUIRE(v,
           info->result == GN_SLOT_ANY
              ? gn_type_name(instr->type) != NULL
              : gn_same_type(instr->type, gn_slot_type(info->result, GN_VOID)),
           instr, "type", "%s in b%u cannot have a result of that type", info->name, block);
   REQUIRE(v, gn_has_result(instr) || !instr->name, instr, "name",
           "%s in b%u has a name but no result", info->name, block);
   REQUIRE(v, instr->op != GN_OP_CONST || gn_const_value(instr) >> (instr->type.bits - 1) <= 1,
           instr, "constant", "a constant in b%u does not fit its type", block);

   uint32_t limit = info->properties & GN_ON_BUFFER     ? function->shader->info->buffer_count
                    : info->properties & GN_ON_REGISTER ? function->register_count
                                                        : 1;
   REQUIRE(v, instr->immediate < limit, instr, "immediate",
           "%s in b%u names %s %u, which is not declared", info->name, block,
           info->properties & GN_ON_REGISTER ? "register" : "buffer", instr->immediate);
}

static void check_block(validator *v, const gn_block *block, uint32_t index)
{
   REQUIRE(v, block->index == index, NULL, "block-index", "b%u believes that it is b%u", index,
           block->index);
   const gn_instr *previous = NULL;
   uint32_t order = 0;
   gn_foreach_instr(instr, block) {
      REQUIRE(v, instr->block == block && instr->previous == previous && instr->op < GN_OP_COUNT,
              instr, "list", "the instruction list of b%u is damaged", index);
      REQUIRE(v, instr->index < v->function->index_count && !v->places[instr->index], instr,
              "index", "%s in b%u has no index of its own", name_of(instr), index);
      v->places[instr->index] = ++order;
      check_shape(v, instr, index);
      previous = instr;
   }
   REQUIRE(v, block->last == previous, NULL, "list", "b%u is wrong about its last instruction",
           index);
   check_exit(v, block);
}

static bool is_in_function(const validator *v, const gn_instr *instr)
{
   const gn_function *function = v->function;
   return instr && instr->block && instr->block->index < function->graph->block_count &&
          function->blocks[instr->block->index] == instr->block &&
          instr->index < function->index_count && v->places[instr->index];
}

static void check_operands(validator *v, const gn_instr *instr)
{
   const gn_op_info *info = &gn_ops[instr->op];
   uint32_t here = instr->block->index;
   const uint32_t *predecessors = gn_predecessors(v->function->graph, here);
   bool is_phi = instr->op == GN_OP_PHI;
   gn_type any =
      info->properties & GN_ON_REGISTER ? v->function->registers[instr->immediate] : instr->type;
   REQUIRE(v, info->result != GN_SLOT_ANY || gn_same_type(instr->type, any), instr, "type",
           "%s in b%u does not have its register's type", info->name, here);

   for (uint32_t i = 0; i < instr->operand_count; i++) {
      const gn_use *use = &instr->operands[i];
      REQUIRE(v, is_in_function(v, use->value), instr, "operand",
              "operand %u of %s in b%u is unset or was removed", i, info->name, here);
      REQUIRE(v, use->position == i && use->link && *use->link == use, instr, "use-list",
              "operand %u of %s in b%u is not in its value's list of uses", i, info->name, here);
      gn_type wanted = is_phi ? any : gn_slot_type(info->operands[i], any);
      REQUIRE(v, gn_same_type(use->value->type, wanted), instr, "type",
              "operand %u of %s in b%u must be of type %s", i, info->name, here,
              gn_type_name(wanted));
      uint32_t home = use->value->block->index, block = is_phi ? predecessors[i] : here;
      REQUIRE(v,
              home == block ? is_phi || v->places[use->value->index] < v->places[instr->index]
                            : gn_dominates(v->dominance, home, block),
              instr, "dominance",
              "operand %u of %s in b%u is %s in b%u, which does not dominate it", i, info->name,
              here, name_of(use->value), home);
   }
   v->operand_count += instr->operand_count;
}

static void check_uses(validator *v, const gn_instr *instr)
{
   gn_use *const *link = &instr->uses;
   gn_foreach_use(use, instr) {
      REQUIRE(v, use->link == link && use->value == instr && gn_use_instr(use)->block, instr,
              "use-list", "%s in b%u lists a use that it does not have", name_of(instr),
              instr->block->index);
      link = &use->next;
      v->use_count++;
   }
}

static void check_declarations(const validator *v, const gn_shader *shader)
{
   const gn_function *function = v->function;
   REQUIRE(v, shader->info && shader->info->name && shader->info->buffer_count <= GN_MAX_BUFFERS,
           NULL, "info", "the info record is missing or damaged");
   REQUIRE(v, function->shader == shader && function->graph && function->graph->block_count > 0,
           NULL, "function", "the function has no blocks, or belongs to another shader");
   REQUIRE(v, gn_predecessor_count(function->graph, 0) == 0, NULL, "entry",
           "the first block may not be jumped to");
   for (uint32_t i = 0; i < function->register_count; i++)
      REQUIRE(v, gn_type_name(function->registers[i]), NULL, "type", "register %u has no type", i);
}

void gn_validate(const gn_shader *shader, gn_context *scratch, const gn_instr **culprit)
{
   const gn_function *function = shader->main;
   const gn_instr *ignored;
   validator v = {.function = function, .culprit = culprit ? culprit : &ignored};
   gn_context *working = gn_context_create(scratch);

   check_declarations(&v, shader);
   if (function->outline)
      check_outline(&v, working);
   v.dominance = gn_dominance_create(working, function->graph);
   v.places = gn_array(working, uint32_t, function->index_count);
   for (uint32_t i = 0; i < function->graph->block_count; i++)
      check_block(&v, function->blocks[i], i);
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         check_operands(&v, instr);
         check_uses(&v, instr);
      }
   }
   REQUIRE(&v, v.use_count == v.operand_count, NULL, "use-list",
           "the use lists have %zu entries for %zu operands", v.use_count, v.operand_count);
   gn_free(working);
}
