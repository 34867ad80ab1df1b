#include "ir/formats/export/identifier.h"

#include <fnmatch.h>
#include <stdbool.h>
#include <string.h>

#include "ir/memory/vector.h"

/* Each word has a space on either side. */
static const char keywords[] =
   " alignas alignof asm auto bool break case char const constexpr continue default do double else"
   " enum extern false float for goto i386 if inline int linux long main nullptr register restrict"
   " return short signed sizeof static static_assert struct switch thread_local true typedef"
   " typeof typeof_unqual union unix unsigned void volatile while ";

static const char library_names[] =
   " abort abs aligned_alloc alloca asctime at_quick_exit atexit atof atoi atol atoll bcmp bcopy"
   " bsearch bzero calloc clearerr clock ctime difftime div errno exit fclose feof ferror fflush"
   " fgetc fgetpos fgets fopen fork fprintf fputc fputs fread free freopen fscanf fseek fsetpos"
   " ftell fwrite getc getchar getenv gmtime imaxabs index isalnum isalpha isblank iscntrl isdigit"
   " isgraph isinf islower isnan isprint ispunct isspace isupper isxdigit labs ldiv llabs lldiv"
   " localtime longjmp malloc memchr memcmp memcpy memmove memset mktime perror printf putc"
   " putchar puts qsort quick_exit raise rand realloc remove rename rewind rindex scanf setbuf"
   " setjmp setlocale setvbuf signal snprintf sprintf srand sscanf stderr stdin stdout stpcpy"
   " strcat strchr strcmp strcoll strcpy strcspn strdup strerror strftime strlen strncat strncmp"
   " strncpy strndup strpbrk strrchr strspn strstr strtod strtof strtok strtol strtold strtoll"
   " strtoul strtoull strxfrm system time tmpfile tmpnam tolower toupper ungetc va_arg va_copy"
   " va_end va_start vfork vfprintf vfscanf vprintf vscanf vsnprintf vsprintf vsscanf ";

/* These also come with `f` or `l` at the end. */
static const char math_names[] =
   " acos acosh asin asinh atan atan2 atanh cabs carg cbrt ceil cexp cimag clog conj copysign cos"
   " cosh cpow creal csqrt erf erfc exp exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp hypot"
   " ilogb ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint"
   " nextafter nexttoward pow remainder remquo rint round scalbln scalbn sin sinh sqrt tan tanh"
   " tgamma trunc ";

/* What <stdint.h> may define, and the exports' own functions. */
static const char *const reserved_patterns[] = {
   "int*_t",           "uint*_t",    "INT*_[CMW]*", "UINT*_[CMW]*", "PTRDIFF_[MW]*",
   "SIG_ATOMIC_[MW]*", "SIZE_[MW]*", "WCHAR_[MW]*", "WINT_[MW]*",   "gnarl_*",
};

static bool is_listed(const char *list, const char *word, size_t length)
{
   for (const char *at = list + 1; *at; at = strchr(at, ' ') + 1) {
      if (strncmp(at, word, length) == 0 && at[length] == ' ')
         return true;
   }
   return false;
}

static bool is_reserved(const char *name, size_t length)
{
   for (size_t i = 0; i < GN_COUNT_OF(reserved_patterns); i++) {
      if (fnmatch(reserved_patterns[i], name, 0) == 0)
         return true;
   }
   return is_listed(keywords, name, length) || is_listed(library_names, name, length) ||
          is_listed(math_names, name, length) ||
          (strchr("fl", name[length - 1]) && is_listed(math_names, name, length - 1));
}

/* Not isalpha, which depends on the locale. */
static bool is_letter(char c)
{
   return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

char *gn_safe_identifier(void *owner, const char *name)
{
   static const char prefix[] = "gn_";
   size_t length = strlen(name);
   char *symbol = gn_alloc(owner, GN_KIND_STRING, sizeof(prefix) + length);
   char *plain = stpcpy(symbol, prefix);
   for (size_t i = 0; i < length; i++)
      plain[i] = is_letter(name[i]) || (name[i] >= '0' && name[i] <= '9') ? name[i] : '_';
   if (is_letter(plain[0]) && !is_reserved(plain, length))
      memmove(symbol, plain, length + 1);
   return symbol;
}
