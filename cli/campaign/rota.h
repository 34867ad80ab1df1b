/* Which lane has a core when.
 *
 * Each lane has a share of the time. Time goes in rounds, and a free core goes to the lane that is
 * owed the most by the end of the round, for as long as it is owed. So a lane has about one turn a
 * round, which keeps start-ups few, and what it loses to other work is made up later.
 */
#pragma once

#include "cli/campaign/lane.h"

typedef struct {
   triage *desk;
   GN_VECTOR(lane) lanes;
   uint32_t jobs;
   double started, deadline; /* by now(); the latter may be infinite */
   double shortest_round;    /* if it is */
   double round_end;
} rota;

typedef GN_VECTOR(const engine *) engine_list;

/* Gives each engine lanes on each target, and shares out `runs`, unless that is 0. */
void create_lanes(rota *turns, const strings *targets, const engine_list *engines, uint64_t runs,
                  uint64_t seed);

/* Whether some lane has not used up its runs. */
bool has_fuzzing_left(const rota *turns);
/* Starts and ends turns, so that no more than `cores` lanes have one. Returns how many have. */
uint32_t hand_out_turns(rota *turns, uint32_t cores);
/* Looks after the lanes whose turn it is. Returns false if an engine is broken. */
bool tend_lanes(rota *turns);
void end_all_turns(rota *turns);

/* Including its present turn. */
double seconds_had(const lane *track);
