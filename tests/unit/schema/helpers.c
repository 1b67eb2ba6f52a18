#include "tests/unit/schema/helpers.h"

#include "analysis/base/file.h"
#include "analysis/doc/parse.h"

static const struct dg_node *by_path(void *context, struct dg_str path)
{
    for (const char *const *file = context; *file; file += 2)
        if (dg_str_is(path, file[0]))
            return json(file[1]);
    return NULL;
}

static struct dg_str by_id(void *context, struct dg_str id, struct dg_str from)
{
    (void)from;
    for (const char *const *file = context; *file; file += 2)
        if (dg_str_eq(id, dg_node_string(dg_node_get(json(file[1]), "$id"))))
            return dg_cstr(file[0]);
    return (struct dg_str){0};
}

const struct dg_schema *schema_among(const char *const *files)
{
    struct dg_schema_files tree = {by_path, by_id, (void *)files};
    const struct dg_schema *schema = NULL;
    struct dg_location fault;

    ASSERT_OK(
        dg_schema_compile(&schema, &fault, arena, dg_cstr(files[0]), json(files[1]), &tree, &err));
    return schema;
}

const struct dg_schema *compiled(const struct dg_node *root)
{
    const struct dg_schema *schema = NULL;
    struct dg_location fault;

    ASSERT_OK(dg_schema_compile(&schema, &fault, arena, DG_S("event.json"), root, NULL, &err));
    return schema;
}

const struct dg_schema *schema_of(const char *text)
{
    return compiled(json(text));
}

/* Check records each assertion that passes, which is too slow for the property tests' loops. */
struct dg_validation validation_of(const struct dg_schema *schema, const struct dg_node *payload)
{
    struct dg_validation validation;

    if (dg_schema_validate(&validation, arena, schema, payload, &err) != DG_OK)
        ck_abort_msg("%s", err.message);
    return validation;
}

bool separates(struct dg_str payload, const struct dg_schema *valid,
               const struct dg_schema *invalid)
{
    const struct dg_node *value = parsed(payload);

    return validation_of(valid, value).answer == DG_HOLDS &&
           validation_of(invalid, value).answer == DG_BROKEN;
}

const struct dg_node *parsed(struct dg_str bytes)
{
    const struct dg_node *node = NULL;

    ASSERT_OK(dg_json_parse(&node, arena, bytes, &err));
    return node;
}

struct dg_str contents_of(const char *path)
{
    struct dg_str bytes = {0};

    ASSERT_OK(dg_read_path(&bytes, arena, path, 64 * DG_MIB, &err));
    return bytes;
}
