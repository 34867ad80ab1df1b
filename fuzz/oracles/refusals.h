/* What the readers of text must refuse. No property of accepted input can tell that. */
#pragma once

#include "ir/memory/error.h"

/* Damages a small valid file of each format in every way that it knows, one at a time. Fails with
 * "refusal/accepted" if a reader takes one. */
void gn_check_refusals(gn_context *scratch);
