#include "fuzz/reducer/cut.h"

#define LOWERS .more_ways = (GN_WAYS_TO_LOWER - 1), .repeats = true

const gn_cutter gn_cutters[] = {
   /* These make every later trial cheaper. */
   {.on_case = gn_cut_steps},
   {.on_case = gn_lower_options, LOWERS},
   {.on_case = gn_cut_inputs},
   {.on_case = gn_cut_threads, LOWERS},

   {.on_function = gn_cut_constructs, .more_ways = 3},
   {.on_function = gn_cut_edges},
   {.on_instr = gn_cut_effect},
   {.on_case = gn_make_main, .singly = true},
   {.on_function = gn_cut_marks},
   {.on_function = gn_merge_blocks},
   {.on_function = gn_bypass_blocks, .more_ways = 1},

   {.on_case = gn_observe_values, .on_instr = gn_use_observed_constant, .more_ways = 1},
   {.on_instr = gn_forward_variable},
   {.on_instr = gn_forward_operand, .more_ways = GN_MAX_ARITY - 1},
   {.on_instr = gn_share_constant, .more_ways = 1},
   {.on_instr = gn_cut_value},
   {.on_case = gn_store_one_value, .singly = true},
   {.on_case = gn_observe_values, .on_instr = gn_load_observed_value, .more_ways = 1},

   /* The rest take away no instruction, but let the others do so, and make the text plain. */
   {.on_case = gn_cut_declarations},
   {.on_case = gn_cut_parameters},
   {.on_case = gn_simplify_declarations, .repeats = true},
   {.on_case = gn_cut_data},
   {.on_function = gn_cut_hints, .on_instr = gn_cut_marks_of_instr},
   {.on_case = gn_use_words},
   {.on_instr = gn_cut_lanes, .more_ways = 1},
   {.on_instr = gn_cut_swizzles},
   {.on_instr = gn_lower_constant, LOWERS},
   {.on_case = gn_shorten_buffers, LOWERS},
   {.on_case = gn_lower_words, LOWERS},
   {.on_function = gn_sort_blocks},
};
const uint32_t gn_cutter_count = GN_COUNT_OF(gn_cutters);
