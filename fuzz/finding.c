#include "fuzz/finding.h"

#include <stdio.h>
#include <string.h>

static char signature_character(char c)
{
   if (c >= 'A' && c <= 'Z')
      return (char)(c - 'A' + 'a');
   if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_')
      return c;
   return c == '/' ? '.' : '-';
}

gn_finding gn_make_finding(const char *step, const char *rule, const char *message)
{
   gn_finding finding = {0};

   snprintf(finding.kind, sizeof(finding.kind), "%.*s", (int)strcspn(rule, "/"), rule);
   snprintf(finding.step, sizeof(finding.step), "%s", step);
   snprintf(finding.rule, sizeof(finding.rule), "%s", rule);
   snprintf(finding.message, sizeof(finding.message), "%s", message);
   snprintf(finding.signature, sizeof(finding.signature), "%s/%s", finding.step, finding.rule);
   for (char *c = finding.signature; *c; c++)
      *c = signature_character(*c);
   return finding;
}
