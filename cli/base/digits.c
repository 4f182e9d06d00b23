#include "base/digits.h"

#define ONES(start)                                                                                          \
    start "0" start "1" start "2" start "3" start "4" start "5" start "6" start "7" start "8" start "9"
/* clang-format off */
#define TENS(start) ONES(start "0") ONES(start "1") ONES(start "2") ONES(start "3") ONES(start "4") \
                    ONES(start "5") ONES(start "6") ONES(start "7") ONES(start "8") ONES(start "9")
#define HUNDREDS(start) TENS(start "0") TENS(start "1") TENS(start "2") TENS(start "3") TENS(start "4") \
                        TENS(start "5") TENS(start "6") TENS(start "7") TENS(start "8") TENS(start "9")

const char quads[4 * QUADS + 4] = HUNDREDS("0") HUNDREDS("1") HUNDREDS("2") HUNDREDS("3") HUNDREDS("4")
                                  HUNDREDS("5") HUNDREDS("6") HUNDREDS("7") HUNDREDS("8") HUNDREDS("9");
/* clang-format on */

char *spell_long_count(char *out, uint64_t number)
{
    return spell_count(out, number);
}
