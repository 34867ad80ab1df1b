/* Two walks. The first checks each block by itself and records where every instruction stands.
 * The second, which may then trust those places, checks operands and use lists.
 */
#include <stdio.h>

#include "ir/validator/validator.h"

void gn_validator_fail(const validator *v, const gn_instr *culprit, const char *rule,
                       const char *format, ...)
{
   gn_error error;
   va_list arguments;
   va_start(arguments, format);
   vsnprintf(error.message, sizeof(error.message), format, arguments);
   va_end(arguments);
   *v->culprit = culprit;
   gn_fail_rule(v->shader, rule, "%s%s", v->where, error.message);
}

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

static void check_place(const validator *v, const gn_instr *instr, uint32_t block)
{
   REQUIRE(v,
           instr->op != GN_OP_PHI ||
              (block != 0 && (!instr->previous || instr->previous->op == GN_OP_PHI)),
           instr, "phi-place", "a phi in b%u is in the entry, or after another instruction", block);
   REQUIRE(v, !instr->next || !gn_op_is(instr->op, GN_ENDS_BLOCK), instr, "exit",
           "%s is not last in b%u", name_of(instr), block);
}

static void check_block(validator *v, const gn_block *block, uint32_t index)
{
   REQUIRE(v, block->index == index, NULL, "block-index", "b%u believes that it is b%u", index,
           block->index);
   REQUIRE(v, block->hint < GN_HINT_COUNT, NULL, "variant", "b%u has an unknown hint", index);
   const gn_instr *previous = NULL;
   uint32_t order = 0;
   gn_foreach_instr(instr, block) {
      REQUIRE(v, instr->block == block && instr->previous == previous && instr->op < GN_OP_COUNT,
              instr, "list", "the instruction list of b%u is damaged", index);
      REQUIRE(v, instr->index < v->function->index_count && !v->places[instr->index], instr,
              "index", "%s in b%u has no index of its own", name_of(instr), index);
      v->places[instr->index] = ++order;
      check_place(v, instr, index);
      gn_check_shape(v, instr);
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

   for (uint32_t i = 0; i < instr->operand_count; i++) {
      const gn_use *use = &instr->operands[i];
      REQUIRE(v, is_in_function(v, use->value), instr, "operand",
              "operand %u of %s in b%u is unset or was removed", i, info->name, here);
      REQUIRE(v, use->position == i && use->link && *use->link == use, instr, "use-list",
              "operand %u of %s in b%u is not in its value's list of uses", i, info->name, here);
      uint32_t home = use->value->block->index, block = is_phi ? predecessors[i] : here;
      REQUIRE(v,
              v->rules == GN_ALL_BUT_DOMINANCE ||
                 (home == block ? is_phi || v->places[use->value->index] < v->places[instr->index]
                                : gn_dominates(v->dominance, home, block)),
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

static void check_function(validator *v, gn_context *scratch)
{
   const gn_function *function = v->function;
   gn_context *working = gn_context_create(scratch);
   REQUIRE(v, gn_predecessor_count(function->graph, 0) == 0, NULL, "entry",
           "the first block may not be jumped to");
   if (function->outline)
      check_outline(v, working);
   v->dominance = gn_dominance_create(working, function->graph);
   v->places = gn_array(working, uint32_t, function->index_count);
   for (uint32_t i = 0; i < function->graph->block_count; i++)
      check_block(v, function->blocks[i], i);
   gn_foreach_block(block, function) {
      gn_foreach_instr(instr, block) {
         check_operands(v, instr);
         gn_check_types(v, instr);
         check_uses(v, instr);
      }
   }
   REQUIRE(v, v->use_count == v->operand_count, NULL, "use-list",
           "the use lists have %zu entries for %zu operands", v->use_count, v->operand_count);
   gn_free(working);
}

void gn_validate(const gn_shader *shader, gn_context *scratch, const gn_instr **culprit)
{
   gn_validate_by(GN_ALL_RULES, shader, scratch, culprit);
}

void gn_validate_by(gn_rules rules, const gn_shader *shader, gn_context *scratch,
                    const gn_instr **culprit)
{
   if (rules == GN_NO_RULES)
      return;
   const gn_instr *ignored;
   validator v = {.shader = shader, .culprit = culprit ? culprit : &ignored, .rules = rules};
   gn_check_declarations(&v);
   for (; v.function_number < shader->function_count; v.function_number++) {
      if (v.function_number > 0)
         snprintf(v.where, sizeof(v.where), "in function%u, ", v.function_number);
      v.function = shader->functions[v.function_number];
      check_function(&v, scratch);
   }
}
