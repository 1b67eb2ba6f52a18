#include "analysis/doc/yaml_scalar.h"

#include "analysis/doc/number.h"

#include <inttypes.h>

static const struct {
    const char *spelling, *json;
    enum dg_kind kind;
} words[] = {
    {"", "null", DG_NULL},       {"~", "null", DG_NULL},      {"null", "null", DG_NULL},
    {"Null", "null", DG_NULL},   {"NULL", "null", DG_NULL},   {"true", "true", DG_BOOL},
    {"True", "true", DG_BOOL},   {"TRUE", "true", DG_BOOL},   {"false", "false", DG_BOOL},
    {"False", "false", DG_BOOL}, {"FALSE", "false", DG_BOOL},
};

static bool respell_radix(struct dg_buf *json, struct dg_str digits, int radix)
{
    uint64_t value = 0;

    for (size_t i = 0; i < digits.len; i++) {
        int digit = dg_hex_digit(digits.ptr[i]);

        if (digit < 0 || digit >= radix || __builtin_mul_overflow(value, radix, &value))
            return false;
        value += (uint64_t)digit;
    }
    dg_buf_printf(json, "%" PRIu64, value);
    return digits.len > 0;
}

static struct dg_str take_digits(struct dg_str *text)
{
    size_t len = 0;

    while (len < text->len && text->ptr[len] >= '0' && text->ptr[len] <= '9')
        len++;

    struct dg_str digits = dg_str_slice(*text, 0, len);
    *text = dg_str_slice(*text, len, text->len);
    return digits;
}

/* YAML also allows "+1", "007", ".5" and "1.". */
static bool respell_decimal(struct dg_buf *json, struct dg_str text)
{
    bool negative = !dg_str_eat(&text, "+") && dg_str_eat(&text, "-");
    struct dg_str whole = take_digits(&text);
    struct dg_str fraction = dg_str_eat(&text, ".") ? take_digits(&text) : DG_S("");

    if (whole.len + fraction.len == 0 || dg_str_starts(text, "."))
        return false;
    while (dg_str_eat(&whole, "0"))
        continue;
    dg_buf_printf(json, "%s%s%.*s", negative ? "-" : "", whole.len ? "" : "0", DG_FMT(whole));
    if (fraction.len)
        dg_buf_printf(json, ".%.*s", DG_FMT(fraction));
    dg_buf_add(json, text);
    return dg_number_scan(dg_buf_str(json)) == json->len;
}

static bool respell_number(struct dg_buf *json, struct dg_str text)
{
    if (dg_str_eat(&text, "0x"))
        return respell_radix(json, text, 16);
    if (dg_str_eat(&text, "0o"))
        return respell_radix(json, text, 8);
    return respell_decimal(json, text);
}

struct dg_node dg_yaml_plain_scalar(struct dg_arena *arena, struct dg_str text)
{
    struct dg_buf json = dg_buf_on(arena);

    for (size_t i = 0; i < DG_COUNT(words); i++)
        if (dg_str_is(text, words[i].spelling))
            return (struct dg_node){.kind = words[i].kind, .text = dg_cstr(words[i].json)};
    if (respell_number(&json, text))
        return (struct dg_node){.kind = DG_NUMBER, .text = dg_buf_str(&json)};
    return (struct dg_node){.kind = DG_STRING, .text = text};
}
