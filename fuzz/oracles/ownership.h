/* Every node of a shader has the owner that ir/ir.h gives it, and that the sweep relies on. */
#pragma once

#include "fuzz/oracles/links.h"
#include "ir/ir.h"

/* Both fail with a rule named "ownership/...". */

/* The kind of each owner, in a shader's inventory. */
void gn_audit_owner_kinds(const gn_inventory *inventory);
/* That it is also the right one of its kind. The same scan makes the pointer audit, whose findings
 * come first; `earlier` is for that. */
void gn_audit_links(const gn_shader *shader, const gn_inventory *inventory,
                    const gn_inventory *earlier);
