#include "fuzz/oracles/transparency.h"

#include "fuzz/oracles/oracle.h"

bool gn_is_transparent(gn_step step)
{
   const gn_pass *pass = gn_step_pass(step.number);
   return !pass || pass == &gn_pass_sweep;
}

void gn_check_transparency(gn_portrait before, gn_portrait after, gn_context *scratch)
{
   const char *part = gn_differing_part(before, after);

   if (part)
      gn_fail_rule(scratch, "transparency/changed", "the program's %s are not what they were",
                   part);
}

static void check(const gn_turn *turn, void *prepared)
{
   (void)prepared;
   if (gn_is_transparent(turn->step))
      gn_check_transparency(turn->before, turn->after, turn->scratch);
}

const gn_oracle gn_oracle_transparency = {.check = check};
