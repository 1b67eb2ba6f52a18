#include "analysis/scan/values.h"

#include "analysis/doc/expect.h"

/* So many days are still far from the end of an int64_t in milliseconds. */
enum { MOST_DIGITS = 10 };

enum dg_status dg_expect_name(struct dg_str *out, const struct dg_node *node, struct dg_error *err)
{
    if (!node)
        return DG_OK;
    DG_TRY(dg_expect_kind(node, DG_STRING, err));
    if (node->text.len == 0)
        return dg_fail_at(err, DG_EINVAL, node->line, "\"%.*s\" is empty", DG_FMT(node->key));
    if (dg_str_trim(node->text).len < node->text.len)
        return dg_fail_at(err, DG_EINVAL, node->line, "\"%.*s\" starts or ends with white space",
                          DG_FMT(node->key));
    *out = node->text;
    return DG_OK;
}

/* Adds "nUNIT" from the start of text to the total, if that is how the text starts. */
static void eat_part(int64_t *total, struct dg_str *text, const char *unit, int64_t unit_ms)
{
    size_t end = dg_str_find(*text, dg_cstr(unit));
    struct dg_str fraction = dg_str_slice(*text, 0, end), whole;
    int64_t count = 0, numerator = 0, denominator = 1;

    if (end == DG_NOWHERE || !dg_str_split(&whole, &fraction, '.') || whole.len > MOST_DIGITS ||
        !dg_str_to_int(&count, whole))
        return;
    if (fraction.ptr && (fraction.len > MOST_DIGITS || !dg_str_to_int(&numerator, fraction)))
        return;
    for (size_t i = 0; i < fraction.len; i++)
        denominator *= 10;
    *total += count * unit_ms + numerator * unit_ms / denominator;
    *text = dg_str_slice(*text, end + 1, text->len);
}

static bool parse(int64_t *out, struct dg_str text)
{
    *out = 0;
    if (!dg_str_eat(&text, "P") || text.len == 0 || dg_str_ends(text, "T"))
        return false;
    eat_part(out, &text, "D", 24 * 60 * 60 * 1000);
    if (dg_str_eat(&text, "T")) {
        eat_part(out, &text, "H", 60 * 60 * 1000);
        eat_part(out, &text, "M", 60 * 1000);
        eat_part(out, &text, "S", 1000);
    }
    return text.len == 0;
}

enum dg_status dg_expect_duration(int64_t *out, const struct dg_node *node, struct dg_error *err)
{
    int64_t ms;

    if (!node)
        return DG_OK;
    DG_TRY(dg_expect_kind(node, DG_STRING, err));
    if (!parse(&ms, node->text))
        return dg_fail_at(err, DG_EINVAL, node->line,
                          "\"%.*s\" must be a duration in days, hours, minutes and seconds, such "
                          "as P2D or PT1H30M, not \"%.*s\"",
                          DG_FMT(node->key), DG_FMT(node->text));
    *out = ms;
    return DG_OK;
}
