/* A step that only copies, stores, sweeps or compiles a program leaves it exactly as it was. */
#pragma once

#include "fuzz/oracles/portrait.h"
#include "fuzz/step.h"

bool gn_is_transparent(gn_step step);

/* Fails with the rule "transparency/changed". */
void gn_check_transparency(gn_portrait before, gn_portrait after, gn_context *scratch);
