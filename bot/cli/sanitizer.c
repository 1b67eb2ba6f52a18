/* Sanitizer settings are built in, because the daemon's children get no environment. */
#include "bot/cli/commands.h"

#ifdef DG_ASAN
#include <sanitizer/lsan_interface.h>

/* libgit2 1.5 leaks a PCRE2 match whenever a pattern of its own does not match. The unit tests have
 * no suppressions, so our own use of PCRE2 is still checked. */
const char *__lsan_default_suppressions(void)
{
    return "leak:libpcre2-8.so\n";
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
#endif
