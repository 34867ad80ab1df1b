/* The rules that Midgard code must obey, whatever its input. */
#pragma once

#include "backend/machine/site.h"

/* Fails with the first rule that the code breaks, such as "bundle/next-tag". */
void gn_check_code(const gn_code *code);

/* The parts of gn_check_code, for a bundle with no flaw. */
void gn_check_alu_bundle(gn_site site);
void gn_check_access_bundle(gn_site site);
