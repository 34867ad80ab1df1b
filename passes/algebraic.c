/* Applies the rules of rewrites.c: the exact ones, or the inexact ones.
 *
 * A search is matched against the lanes that the root reads, so swizzles on the way are composed,
 * and a variable stands for some lanes of a value.
 */

#include "ir/builder.h"
#include "passes/pass.h"
#include "passes/rewrites.h"
#include "passes/simplify.h"
#include "passes/source.h"

typedef struct {
   const gn_rewrite *rewrite;
   gn_instr *root;
   gn_source variables[GN_MAX_TERM_VARIABLES];
   unsigned bound; /* a bit for each variable */
   unsigned width; /* 0 until a term has shown it */
   bool exact;     /* some instruction of the tree is */
   /* Bit i says that the ith operation that commutes is tried with its operands swapped. */
   unsigned swaps, commuting_count;
} match;

static bool is_literal(gn_source source, gn_term literal, unsigned lanes)
{
   uint64_t value = gn_literal_value(literal, source.value->type.bits);
   for (unsigned lane = 0; lane < lanes; lane++) {
      if (gn_const_lane(source.value, source.swizzle[lane]) != value)
         return false;
   }
   return true;
}

static bool bind(match *found, unsigned variable, gn_source source)
{
   if (found->bound >> variable & 1)
      return gn_same_source(found->variables[variable], source, found->root->type.lanes);
   found->bound |= 1u << variable;
   found->variables[variable] = source;
   return true;
}

static bool allows(gn_term term, const gn_instr *value)
{
   return term.kind == GN_TERM_VARIABLE || term.op == value->op;
}

static bool match_in_order(match *found)
{
   gn_source pending[GN_MAX_TERMS];
   unsigned count = 0, lanes = found->root->type.lanes;
   found->bound = found->width = found->commuting_count = found->exact = 0;
   pending[count++] = gn_whole(found->root);

   for (const gn_term *term = found->rewrite->search; count; term++) {
      gn_source source = pending[--count];
      const gn_instr *value = source.value;
      if (!term->bits && !found->width)
         found->width = value->type.bits;
      if (!allows(*term, value) || value->type.bits != gn_term_bits(*term, found->width))
         return false;

      if (term->kind == GN_TERM_OPERATION) {
         unsigned swap =
            gn_op_is(term->op, GN_COMMUTES) ? found->swaps >> found->commuting_count++ & 1 : 0;
         found->exact |= value->exact;
         for (uint32_t position = value->operand_count; position-- > 0;)
            pending[count++] = gn_source_operand(source, position ^ swap, lanes);
      } else if (term->kind == GN_TERM_LITERAL ? !is_literal(source, *term, lanes)
                                               : !bind(found, term->number, source)) {
         return false;
      }
   }
   return (found->width & found->rewrite->widths) && !(found->exact && found->rewrite->inexact);
}

/* Backtracks: swaps the latest operation that the attempt reached and has not swapped yet. */
static bool match_in_any_order(match *found)
{
   for (found->swaps = 0; !match_in_order(found);) {
      unsigned untried = ~found->swaps & ((1u << found->commuting_count) - 1);
      if (!untried)
         return false;
      unsigned latest = 1u << (31 - __builtin_clz(untried));
      found->swaps = (found->swaps & (latest - 1)) | latest;
   }
   return true;
}

static uint64_t bit_of(unsigned op)
{
   return 1ull << op % 64;
}

/* A bit for each operand's operation, and that of a variable unless the last two differ. */
static uint64_t summarize_operands(const gn_instr *root)
{
   uint32_t count = root->operand_count;
   bool differ = count > 1 && gn_operand(root, count - 2) != gn_operand(root, count - 1);
   uint64_t summary = differ ? 0 : bit_of(GN_OP_COUNT);
   gn_foreach_operand(use, root)
      summary |= bit_of(use->value->op);
   return summary;
}

/* Rejects nearly all rules quickly, by the first operand of the search that is not a variable.
 * A search of several variables alone ends with the same one twice. */
static bool may_match(const gn_rewrite *rewrite, const gn_instr *root, uint64_t summary)
{
   const gn_term *term = &rewrite->search[1];
   while (term->kind == GN_TERM_VARIABLE && term[1].kind != GN_TERM_END)
      term++;
   if (!(summary & bit_of(term->op)))
      return false;
   if (term->kind != GN_TERM_LITERAL)
      return true;
   gn_foreach_operand(use, root) {
      if (use->value->op == GN_OP_CONST && is_literal(gn_source_of(use), *term, 1))
         return true;
   }
   return false;
}

static gn_instr *build_literal(gn_builder *builder, gn_term literal, gn_type type)
{
   gn_instr *constant = gn_build_const(builder, type, gn_literal_value(literal, type.bits));
   gn_instr_set_name(constant, gn_literal_name(literal));
   return constant;
}

/* `operands` is in reverse. */
static gn_instr *build_operation(gn_builder *builder, gn_op op, gn_type type,
                                 const gn_source *operands, bool exact)
{
   unsigned arity = gn_ops[op].arity;
   gn_instr *instr = gn_instr_create(builder->function, op, type, arity);
   instr->exact = exact;
   gn_foreach_operand(use, instr)
      gn_set_source(use, operands[arity - 1 - use->position]);
   gn_instr_insert(instr, builder->block, builder->before);

   gn_instr *folded = gn_fold_rule(builder->function, instr, NULL);
   if (folded != instr) {
      gn_instr_remove(instr);
      gn_instr_set_name(folded, "folded");
   }
   return folded;
}

/* Reads the replacement backwards, so that each operation finds its operands on the stack. */
static gn_instr *build_replacement(gn_function *function, const match *found)
{
   gn_builder builder = gn_before(function, found->root);
   const gn_term *terms = found->rewrite->replacement;
   gn_source stack[GN_MAX_TERMS] = {0};
   unsigned depth = 0, count = 0, lanes = found->root->type.lanes;
   while (terms[count].kind != GN_TERM_END)
      count++;

   while (count--) {
      gn_term term = terms[count];
      gn_type type = {gn_term_bits(term, found->width), lanes};
      if (term.kind == GN_TERM_OPERATION) {
         depth -= gn_ops[term.op].arity;
         stack[depth] =
            gn_whole(build_operation(&builder, term.op, type, &stack[depth], found->exact));
      } else {
         stack[depth] = term.kind == GN_TERM_LITERAL ? gn_whole(build_literal(&builder, term, type))
                                                     : found->variables[term.number];
      }
      depth++;
   }
   return gn_is_whole(stack[0], lanes)
             ? stack[0].value
             : gn_build_swizzle(&builder, stack[0].value, stack[0].swizzle, lanes);
}

/* NULL if the rule does not match. Kept apart, so that the search for a rule stays light. */
__attribute__((noinline)) static gn_instr *apply(gn_function *function, const gn_rewrite *rewrite,
                                                 gn_instr *root)
{
   match found = {.rewrite = rewrite, .root = root};
   if (!match_in_any_order(&found))
      return NULL;
   uint32_t first_new = function->index_count;
   gn_instr *value = build_replacement(function, &found);
   if (root->name && value->index >= first_new)
      gn_instr_set_name(value, root->name);
   return value;
}

static gn_instr *rewrite(gn_function *function, gn_instr *root, bool inexact)
{
   const gn_rewrite_list *list = &gn_rewrites[root->op];
   if (!list->count)
      return root;
   uint64_t summary = summarize_operands(root);
   for (const gn_rewrite *rule = list->items, *end = rule + list->count; rule < end; rule++) {
      gn_instr *value = may_match(rule, root, summary) && rule->inexact == inexact
                           ? apply(function, rule, root)
                           : NULL;
      if (value)
         return value;
   }
   return root;
}

gn_instr *gn_algebraic_rule(gn_function *function, gn_instr *instr, void *data)
{
   (void)data;
   return rewrite(function, instr, false);
}

static gn_instr *inexact_rule(gn_function *function, gn_instr *instr, void *data)
{
   (void)data;
   return rewrite(function, instr, true);
}

static bool rewrite_exactly(gn_function *function, gn_context *scratch)
{
   (void)scratch;
   return gn_simplify(function, gn_algebraic_rule, NULL);
}

static bool rewrite_inexactly(gn_function *function, gn_context *scratch)
{
   (void)scratch;
   return gn_simplify(function, inexact_rule, NULL);
}

const gn_pass gn_pass_algebraic = {
   .name = "algebraic",
   .summary = "Apply the algebraic rules that keep every bit",
   .run = rewrite_exactly,
   .keeps = GN_ANALYSIS_DOMINANCE | GN_ANALYSIS_LOOPS,
};

const gn_pass gn_pass_algebraic_inexact = {
   .name = "algebraic-inexact",
   .summary = "Apply the float rules that may change results, where nothing is exact",
   .run = rewrite_inexactly,
   .keeps = GN_ANALYSIS_DOMINANCE | GN_ANALYSIS_LOOPS,
};
