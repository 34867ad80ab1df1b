/* No pointer in a shader leads to freed memory, whether or not anything would read it. */
#pragma once

#include "fuzz/oracles/inventory.h"

/* `inventory` is the shader's. `earlier` was taken before the nodes were freed, and tells who owned
 * them. The heap must be a checked one. Fails with a rule named "pointer-audit/...". */
void gn_audit_pointers(const gn_inventory *inventory, const gn_inventory *earlier);
