#include "ir/type.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* In the order of their numbers. */
static const uint8_t widths[] = {32, 1, 8, 16, 64};
enum {
   WIDTH_COUNT = sizeof(widths)
};

#define NAMES(suffix) "i32" suffix, "bool" suffix, "i8" suffix, "i16" suffix, "i64" suffix
static const char *const names[GN_TYPE_COUNT] = {NAMES(""), NAMES("x2"), NAMES("x3"), NAMES("x4")};

uint32_t gn_type_number(gn_type type)
{
   uint32_t width = 0;
   while (width + 1 < WIDTH_COUNT && widths[width] != type.bits)
      width++;
   return (type.lanes - 1u) * WIDTH_COUNT + width;
}

gn_type gn_type_numbered(uint32_t number)
{
   return (gn_type){widths[number % WIDTH_COUNT], (uint8_t)(number / WIDTH_COUNT + 1)};
}

const char *gn_type_name(gn_type type)
{
   return gn_type_is_in(type, GN_WIDTHS_ALL) ? names[gn_type_number(type)] : NULL;
}

gn_type gn_type_named(const char *name, size_t length)
{
   for (uint32_t number = 0; length > 0 && number < GN_TYPE_COUNT; number++) {
      gn_type type = gn_type_numbered(number);
      int first = tolower((unsigned char)name[0]);
      if ((first == names[number][0] || (first == 'f' && (type.bits & GN_WIDTHS_FLOAT))) &&
          strlen(names[number]) == length &&
          strncasecmp(names[number] + 1, name + 1, length - 1) == 0)
         return type;
   }
   return GN_VOID;
}
