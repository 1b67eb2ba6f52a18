#include "analysis/doc/expect.h"

static enum dg_status wrong(const struct dg_node *node, const char *wanted, struct dg_error *err)
{
    const char *found = dg_kind_name(node->kind);

    if (!node->key.len)
        return dg_fail_at(err, DG_EINVAL, node->line, "expected %s, not %s", wanted, found);
    return dg_fail_at(err, DG_EINVAL, node->line, "\"%.*s\" must be %s, not %s", DG_FMT(node->key),
                      wanted, found);
}

enum dg_status dg_expect_kind(const struct dg_node *node, enum dg_kind kind, struct dg_error *err)
{
    return !node || node->kind == kind ? DG_OK : wrong(node, dg_kind_name(kind), err);
}

enum dg_status dg_expect_string(struct dg_str *out, const struct dg_node *node,
                                struct dg_error *err)
{
    DG_TRY(dg_expect_kind(node, DG_STRING, err));
    if (node)
        *out = node->text;
    return DG_OK;
}

enum dg_status dg_expect_strings(struct dg_strs *out, struct dg_arena *arena,
                                 const struct dg_node *node, struct dg_error *err)
{
    if (!node)
        return DG_OK;
    if (node->kind != DG_ARRAY)
        return wrong(node, "a list of strings", err);
    DG_EACH (element, node) {
        if (element->kind != DG_STRING)
            return dg_fail_at(err, DG_EINVAL, element->line, "\"%.*s\" must hold strings, not %s",
                              DG_FMT(node->key), dg_kind_name(element->kind));
        DG_PUSH(arena, out, element->text);
    }
    return DG_OK;
}

enum dg_status dg_expect_choice(int *out, const struct dg_node *node, const char *const *choices,
                                struct dg_error *err)
{
    struct dg_error list = {0};

    if (!node)
        return DG_OK;
    for (int i = 0; choices[i]; i++) {
        if (node->kind == DG_STRING && dg_str_is(node->text, choices[i])) {
            *out = i;
            return DG_OK;
        }
        const char *joint = i == 0 ? "" : choices[i + 1] ? ", " : " or ";
        dg_error_set(&list, 0, "%s%s%s", list.message, joint, choices[i]);
    }
    if (node->kind != DG_STRING)
        return wrong(node, list.message, err);
    return dg_fail_at(err, DG_EINVAL, node->line, "\"%.*s\" must be %s, not \"%.*s\"",
                      DG_FMT(node->key), list.message, DG_FMT(node->text));
}

static const char *nearest(struct dg_str key, const char *const *known)
{
    const char *best = known[0];
    size_t best_distance = SIZE_MAX;

    for (; *known; known++) {
        size_t distance = dg_str_distance(dg_str_slice(key, 0, 64), dg_cstr(*known));

        if (distance < best_distance) {
            best = *known;
            best_distance = distance;
        }
    }
    return best;
}

static bool is_known(struct dg_str key, const char *const *known)
{
    while (*known && !dg_str_is(key, *known))
        known++;
    return *known != NULL;
}

enum dg_status dg_expect_keys(const struct dg_node *object, const char *const *known,
                              struct dg_error *err)
{
    if (!object)
        return DG_OK;
    DG_TRY(dg_expect_kind(object, DG_OBJECT, err));
    DG_EACH (member, object)
        if (!is_known(member->key, known))
            return dg_fail_at(err, DG_EINVAL, member->line,
                              "unknown key \"%.*s\"; the nearest known key is \"%s\"",
                              DG_FMT(dg_str_slice(member->key, 0, 64)),
                              nearest(member->key, known));
    return DG_OK;
}

enum dg_status dg_expect_present(const struct dg_node *object, const char *key,
                                 struct dg_error *err)
{
    DG_TRY(dg_expect_kind(object, DG_OBJECT, err));
    if (!dg_node_get(object, key))
        return dg_fail_at(err, DG_EINVAL, object->line, "\"%s\" is missing", key);
    return DG_OK;
}
