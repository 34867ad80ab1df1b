/* A program that is repeated many times costs each step about as many times more. A budget has to
 * allow for the greediest step, and this holds each to its own appetite. */
#pragma once

#include "fuzz/case.h"
#include "fuzz/oracles/oracle.h"

/* The case's program, repeated only twice, to take every step that the large one does. NULL unless
 * the case enlarges its program by one `repeat` of many copies, and in no other way. */
gn_miniature *gn_miniature_create(void *owner, const gn_case *fuzz_case, bool proves_edges);
