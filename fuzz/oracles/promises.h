/* What a pass tells its caller is true. A pass that does nothing keeps a program's meaning, so no
 * other oracle would miss its work. */
#pragma once

#include "backend/compile.h"
#include "passes/pass.h"

/* The program has the form that the pass is run for, such as no phi after from-ssa. Fails with a
 * rule "promise/...". A pass that only makes code better promises nothing. */
void gn_check_promise(const gn_pass *pass, const gn_shader *shader, gn_context *scratch);

/* The code keeps to the limit that it was compiled with. Fails with "promise/register-limit". */
void gn_check_register_limit(const gn_program *program, uint32_t limit);

/* For a pass that returned false. `changed_part` is what differs all the same, or NULL. Fails with
 * the rule "promise/no-change". */
void gn_check_no_change(const char *changed_part, gn_context *scratch);
