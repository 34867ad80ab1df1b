#include "cli/report/html.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli/system/output.h"
#include "ir/memory/vector.h"

void put(const page *doc, const char *format, ...)
{
   va_list arguments;
   va_start(arguments, format);
   for (const char *at = format; *at; at++) {
      if (*at != '%' || *++at == '%') {
         fputc(*at, doc->out);
      } else if (*at == 's') {
         print_as_markup(doc->out, va_arg(arguments, const char *), doc->scratch);
      } else if (*at == 'u') {
         fprintf(doc->out, "%u", va_arg(arguments, unsigned));
      } else {
         int decimals = (int)strtol(at + 1, (char **)&at, 10);
         fprintf(doc->out, "%.*f", decimals, va_arg(arguments, double));
      }
   }
   va_end(arguments);
}

void put_tile(const page *doc, const char *figure, const char *label)
{
   put(doc, "<div><b>%s</b>%s</div>\n", figure, label);
}

char *count_text(const page *doc, double count)
{
   char *digits = text_of(doc->scratch, "%.0f", fmax(count, 0));
   for (int left = (int)strlen(digits) - 3; left > 0; left -= 3)
      digits = text_of(doc->scratch, "%.*s,%s", left, digits, digits + left);
   return digits;
}

char *short_count_text(const page *doc, double count)
{
   static const char *const units[] = {"", " k", " M", " G"};
   size_t unit = 0;
   for (; count >= 999.5 && unit + 1 < GN_COUNT_OF(units); unit++)
      count /= 1000;
   return text_of(doc->scratch, "%.3g%s", count, units[unit]);
}

char *duration_text(const page *doc, double seconds)
{
   if (seconds < 59.5)
      return text_of(doc->scratch, "%.2g s", round(seconds * 10) / 10);
   bool in_hours = seconds >= 3599.5;
   double whole = round(in_hours ? seconds / 60 : seconds), rest = fmod(whole, 60);
   char *text = text_of(doc->scratch, "%.0f %s", floor(whole / 60), in_hours ? "h" : "min");
   return rest ? text_of(doc->scratch, "%s %.0f %s", text, rest, in_hours ? "min" : "s") : text;
}

char *date_text(const page *doc, int64_t seconds)
{
   char text[64] = "?";
   struct tm date;
   if (gmtime_r(&(time_t){seconds}, &date))
      strftime(text, sizeof(text), "%F %R UTC", &date);
   return text_of(doc->scratch, "%s", text);
}
