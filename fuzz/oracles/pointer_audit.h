/* No pointer in a shader leads to freed memory, whether or not anything would read it. */
#pragma once

#include "fuzz/oracles/links.h"

/* `earlier` was taken before the nodes were freed, and tells who owned them. Fails with a rule
 * named "pointer-audit/...". */
void gn_audit_pointer(const gn_link *link, const gn_inventory *earlier);
