#include "cli/system/layout.h"

#include "cli/system/files.h"
#include "cli/system/message.h"
#include "cli/targets.h"

char *seed_folder(void *owner, const char *target)
{
   return beside_program(owner, text_of(owner, "seeds/%s", takes_cases(target) ? "cases" : target));
}
