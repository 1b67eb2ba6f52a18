#include "analysis/doc/number.h"

enum { MAX_EXPONENT_DIGITS = 9 };

static size_t count_digits(struct dg_str text, size_t from)
{
    size_t at = from;

    while (at < text.len && text.ptr[at] >= '0' && text.ptr[at] <= '9')
        at++;
    return at - from;
}

static bool is_at(struct dg_str text, size_t at, char one, char other)
{
    return at < text.len && (text.ptr[at] == one || text.ptr[at] == other);
}

size_t dg_number_scan(struct dg_str text)
{
    size_t at = is_at(text, 0, '-', '-');
    size_t digits = count_digits(text, at);

    if (digits == 0 || (digits > 1 && text.ptr[at] == '0'))
        return 0;
    at += digits;
    if (is_at(text, at, '.', '.')) {
        if ((digits = count_digits(text, ++at)) == 0)
            return 0;
        at += digits;
    }
    if (is_at(text, at, 'e', 'E')) {
        at += 1U + is_at(text, at + 1, '+', '-');
        if ((digits = count_digits(text, at)) == 0 || digits > MAX_EXPONENT_DIGITS)
            return 0;
        at += digits;
    }
    return at;
}

static int64_t exponent_of(struct dg_str text)
{
    bool negative = dg_str_eat(&text, "-");
    int64_t exponent = 0;

    dg_str_eat(&text, "+");
    dg_str_to_int(&exponent, text);
    return negative ? -exponent : exponent;
}

struct dg_number dg_number_of(struct dg_str text)
{
    int sign = dg_str_eat(&text, "-") ? -1 : 1;
    size_t whole = count_digits(text, 0);
    size_t end = is_at(text, whole, '.', '.') ? whole + 1 + count_digits(text, whole + 1) : whole;
    size_t first = 0, last = end;

    while (first < last && is_at(text, first, '0', '.'))
        first++;
    while (last > first && is_at(text, last - 1, '0', '.'))
        last--;
    if (first == last)
        return (struct dg_number){0};

    int64_t point = (int64_t)whole - (int64_t)first + (first > whole);
    return (struct dg_number){
        .sign = sign,
        .digits = dg_str_slice(text, first, last),
        .point = point + exponent_of(dg_str_slice(text, end + 1, text.len)),
    };
}

/* Takes the next digit's value; 0 once there are no more. */
static int next_digit(struct dg_str *digits)
{
    dg_str_eat(digits, ".");
    if (digits->len == 0)
        return 0;
    digits->len--;
    return *digits->ptr++ - '0';
}

int dg_number_cmp(struct dg_number a, struct dg_number b)
{
    if (a.sign != b.sign)
        return a.sign < b.sign ? -1 : 1;
    if (a.point != b.point)
        return a.point < b.point ? -a.sign : a.sign;
    while (a.digits.len || b.digits.len) {
        int left = next_digit(&a.digits), right = next_digit(&b.digits);

        if (left != right)
            return left < right ? -a.sign : a.sign;
    }
    return 0;
}

size_t dg_number_precision(struct dg_number number)
{
    return number.digits.len - dg_str_has(number.digits, ".");
}

bool dg_number_is_integer(struct dg_number number)
{
    return (int64_t)dg_number_precision(number) <= number.point;
}

bool dg_number_to_int(int64_t *out, struct dg_number number)
{
    int64_t value = 0;

    if (!dg_number_is_integer(number))
        return false;
    for (int64_t i = 0; i < number.point; i++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, number.sign * next_digit(&number.digits), &value))
            return false;
    *out = value;
    return true;
}
