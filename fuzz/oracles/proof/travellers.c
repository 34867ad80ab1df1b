#include "fuzz/oracles/proof/travellers.h"

#include <stddef.h>

static gn_traveller *raise_left(gn_traveller *top)
{
   gn_traveller *child = top->left;
   top->left = child->right;
   child->right = top;
   return child;
}

static gn_traveller *raise_right(gn_traveller *top)
{
   gn_traveller *child = top->right;
   top->right = child->left;
   child->left = top;
   return child;
}

/* A top-down splay that never joins its two halves. */
gn_traveller *gn_travellers_split(gn_traveller **set, uint64_t threshold)
{
   gn_traveller *below, **below_end = &below, **above_end = set;
   for (gn_traveller *at = *set; at;) {
      if (at->key < threshold) {
         *below_end = at = at->right && at->right->key < threshold ? raise_right(at) : at;
         below_end = &at->right;
         at = at->right;
      } else {
         *above_end = at = at->left && at->left->key >= threshold ? raise_left(at) : at;
         above_end = &at->left;
         at = at->left;
      }
   }
   *below_end = *above_end = NULL;
   return below;
}

static gn_traveller *splay_least(gn_traveller *at)
{
   gn_traveller *rest, **rest_end = &rest;
   if (!at)
      return NULL;
   while (at->left && (at = raise_left(at))->left) {
      *rest_end = at;
      rest_end = &at->left;
      at = at->left;
   }
   *rest_end = at->right;
   at->right = rest;
   return at;
}

/* Moves whole runs of keys, so the cost depends on how the sets interleave, not on their size. */
gn_traveller *gn_travellers_merge(gn_traveller *a, gn_traveller *b)
{
   if (!a || !b)
      return a ? a : b;

   gn_traveller *merged = NULL;
   a = splay_least(a);
   b = splay_least(b);
   while (b) {
      gn_traveller *run = a->key <= b->key ? a : b, *rest = run->right;
      a = run == a ? b : a;
      run->right = gn_travellers_split(&rest, (uint64_t)a->key + 1);
      run->left = merged;
      merged = run;
      b = splay_least(rest);
   }
   a->left = merged;
   return a;
}

gn_traveller *gn_travellers_take(gn_traveller **set)
{
   gn_traveller *least = splay_least(*set);
   if (least) {
      *set = least->right;
      least->right = NULL;
   }
   return least;
}
