/* Spells a filter in one way, and compares two by that. */
#include "analysis/brokers/servicebus/sql/sql.h"

static void put(struct dg_buf *buf, const struct dg_sql *node);

static void put_operand(struct dg_buf *buf, const struct dg_sql *operand, enum dg_sql_op outer)
{
    bool binds_less = operand->op < outer && operand->op != DG_SQL_SYMBOL;

    dg_buf_puts(buf, binds_less ? "(" : "");
    put(buf, operand);
    dg_buf_puts(buf, binds_less ? ")" : "");
}

static struct dg_str sorted(struct dg_arena *arena, const struct dg_sql *node, size_t first,
                            const char *joint)
{
    struct dg_strs parts = {0};

    for (size_t i = first; i < node->operands.len; i++) {
        struct dg_buf part = dg_buf_on(arena);

        put_operand(&part, node->operands.at[i], node->op);
        DG_PUSH(arena, &parts, dg_buf_str(&part));
    }
    dg_strs_sort_unique(&parts);
    return dg_strs_join(arena, &parts, joint);
}

static void put_quoted(struct dg_buf *buf, struct dg_str text, char open, char close)
{
    dg_buf_putc(buf, open);
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] == close)
            dg_buf_putc(buf, close);
        dg_buf_putc(buf, text.ptr[i]);
    }
    dg_buf_putc(buf, close);
}

static void put_leaf(struct dg_buf *buf, const struct dg_sql *node)
{
    struct dg_str name = dg_str_lower(buf->arena, node->text);

    if (node->op == DG_SQL_STRING)
        put_quoted(buf, node->text, '\'', '\'');
    else if (node->op != DG_SQL_PROPERTY)
        dg_buf_add(buf, node->text);
    else if (dg_str_only(name, "abcdefghijklmnopqrstuvwxyz0123456789_."))
        dg_buf_add(buf, name);
    else
        put_quoted(buf, name, '[', ']');
}

static void put(struct dg_buf *buf, const struct dg_sql *node)
{
    const struct dg_sql *const *operands = node->operands.at;

    switch (node->op) {
    case DG_SQL_OR:
    case DG_SQL_AND:
        dg_buf_add(buf, sorted(buf->arena, node, 0, node->op == DG_SQL_OR ? " OR " : " AND "));
        break;
    case DG_SQL_NOT:
    case DG_SQL_SIGN:
        dg_buf_add(buf, node->op == DG_SQL_NOT ? DG_S("NOT ") : node->text);
        put_operand(buf, operands[0], node->op);
        break;
    case DG_SQL_COMPARE:
    case DG_SQL_SUM:
    case DG_SQL_PRODUCT:
        put_operand(buf, operands[0], node->op);
        dg_buf_printf(buf, " %.*s ", DG_FMT(node->text));
        put_operand(buf, operands[1], node->op + 1);
        break;
    case DG_SQL_IN:
        put(buf, operands[0]);
        dg_buf_printf(buf, " IN (%.*s)", DG_FMT(sorted(buf->arena, node, 1, ", ")));
        break;
    case DG_SQL_LIKE:
    case DG_SQL_IS_NULL:
        for (size_t i = 0; i < node->operands.len; i++) {
            dg_buf_puts(buf, i == 1 ? " LIKE " : i == 2 ? " ESCAPE " : "");
            put(buf, operands[i]);
        }
        dg_buf_puts(buf, node->op == DG_SQL_IS_NULL ? " IS NULL" : "");
        break;
    case DG_SQL_EXISTS:
    case DG_SQL_CALL:
        dg_buf_printf(buf, "%.*s(%.*s)",
                      DG_FMT(node->op == DG_SQL_CALL ? node->text : DG_S("EXISTS")),
                      DG_FMT(sorted(buf->arena, node, 0, "")));
        break;
    default:
        put_leaf(buf, node);
    }
}

struct dg_str dg_sql_text(struct dg_arena *arena, const struct dg_sql *filter)
{
    struct dg_buf buf = dg_buf_on(arena);

    put(&buf, filter);
    return dg_buf_str(&buf);
}

struct proof {
    struct dg_arena *arena;
    int steps_left;
};

static bool is_same(struct proof *proof, const struct dg_sql *a, const struct dg_sql *b)
{
    return --proof->steps_left > 0 &&
           dg_str_eq(dg_sql_text(proof->arena, a), dg_sql_text(proof->arena, b));
}

static bool is_list(const struct dg_sql *node)
{
    return node->op == DG_SQL_IN || (node->op == DG_SQL_COMPARE && dg_str_is(node->text, "="));
}

static bool implies(struct proof *proof, const struct dg_sql *a, const struct dg_sql *b)
{
    bool all = true, any = false;

    if (--proof->steps_left < 0)
        return false;
    if (a->op == DG_SQL_OR || b->op == DG_SQL_AND) {
        DG_EACH (part, a->op == DG_SQL_OR ? &a->operands : &b->operands)
            all = all && (a->op == DG_SQL_OR ? implies(proof, *part, b) : implies(proof, a, *part));
        return all;
    }
    if (a->op == DG_SQL_IN) {
        for (size_t i = 1; i < a->operands.len && all; i++)
            all = implies(proof,
                          dg_sql_new(proof->arena, DG_SQL_COMPARE, DG_S("="), a->operands.at[0],
                                     a->operands.at[i]),
                          b);
        return all;
    }
    if (a->op == DG_SQL_AND)
        DG_EACH (part, &a->operands)
            any = any || implies(proof, *part, b);
    if (b->op == DG_SQL_OR)
        DG_EACH (part, &b->operands)
            any = any || implies(proof, a, *part);
    if (is_list(a) && is_list(b) && is_same(proof, a->operands.at[0], b->operands.at[0]))
        for (size_t i = 1; i < b->operands.len; i++)
            any = any || is_same(proof, a->operands.at[1], b->operands.at[i]);
    return any || (a->op == b->op && is_same(proof, a, b));
}

bool dg_sql_implies(struct dg_arena *scratch, const struct dg_sql *narrower,
                    const struct dg_sql *wider)
{
    enum { MAX_STEPS = 5000 };
    struct proof proof = {scratch, MAX_STEPS};

    return is_same(&proof, narrower, wider) || implies(&proof, narrower, wider);
}
