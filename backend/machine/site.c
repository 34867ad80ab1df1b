#include "backend/machine/site.h"

#include <stdio.h>

void gn_fail_at(gn_site site, const char *rule, const char *format, ...)
{
   char cause[sizeof((gn_error){0}.message)];
   va_list arguments;
   va_start(arguments, format);
   vsnprintf(cause, sizeof(cause), format, arguments);
   va_end(arguments);
   gn_fail_rule(site.code, rule, "bundle @%x: %s", site.bundle->quadword, cause);
}
