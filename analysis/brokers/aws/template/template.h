/* template.h: evaluates CloudFormation templates, and knows nothing of what the services do.
 *
 * A value is a tree without intrinsics, in which what is not known is a symbol (symbolic.h). Its
 * nodes keep their lines. A parameter has its default, and the value then says so. Evaluation
 * cannot fail: what is malformed, circular or too much work is a symbol too.
 */
#ifndef DG_CFN_TEMPLATE_H
#define DG_CFN_TEMPLATE_H

#include "analysis/brokers/symbolic.h"

#define DG_CFN_REGION  "${AWS.Region}"
#define DG_CFN_ACCOUNT "${AWS.AccountId}"

/* A variable of an Fn::Sub or an Fn::ForEach. */
struct dg_cfn_binding {
    struct dg_str name;
    const struct dg_node *value;
    const struct dg_cfn_binding *outer;
};

struct dg_cfn_resource {
    struct dg_cfn_template *template;
    struct dg_str id, type;
    struct dg_location where;
    const struct dg_node *node; /* Its declaration, as written. */
    const struct dg_cfn_binding *bindings;
    bool has_namesake; /* Another template has its id. */
};

struct dg_cfn_template {
    struct dg_cfn *cfn;
    struct dg_str file;
    const struct dg_node *root;
    struct dg_map resources; /* By id. */
    struct dg_map memos;
};

/* The templates of one repository, whose exports are joined to its imports. */
struct dg_cfn {
    struct dg_arena *arena;
    struct DG_VEC(struct dg_cfn_template *) templates;
    struct DG_VEC(struct dg_cfn_resource *) resources;
    struct dg_notes gaps; /* Where resources may be declared that cannot be seen. */

    /* The evaluator's own. */
    struct DG_VEC(struct dg_cfn_export) exports;
    struct dg_str assumed;
    bool ignores_defaults;
    unsigned depth;
    int64_t steps_left;
};

struct dg_cfn_export {
    struct dg_str name, shape;
    struct dg_cfn_template *template;
    const struct dg_node *value;
};

struct dg_cfn_value {
    const struct dg_node *node; /* NULL if it is absent. */
    struct dg_str assumed;      /* A parameter whose default it rests on; or empty. */
};

/* What SAM would generate is among the resources. */
struct dg_cfn *dg_cfn_open(struct dg_arena *arena, const struct dg_broker_files *files);

struct dg_cfn_value dg_cfn_property(const struct dg_cfn_resource *resource, const char *name);

/* The same for a property that is JSON, and may be written as text. */
struct dg_cfn_value dg_cfn_json_property(const struct dg_cfn_resource *resource, const char *name);

/* Text that holds JSON as a tree whose lines are all that of the text; anything else as it is. */
const struct dg_node *dg_cfn_as_json(struct dg_arena *arena, const struct dg_node *value);

/* A flag, however it is spelt. It is or_else if it is absent. */
enum dg_truth dg_cfn_flag(const struct dg_node *value, bool or_else);

struct dg_cfn_presence {
    enum dg_truth truth;
    struct dg_str condition, assumed;
};

struct dg_cfn_presence dg_cfn_exists(const struct dg_cfn_resource *resource);

/* Its physical name, which is a symbol of its own if CloudFormation makes it up. */
struct dg_str dg_cfn_name(const struct dg_cfn_resource *resource);

/* The same, with a symbol for every parameter. */
struct dg_str dg_cfn_any_name(const struct dg_cfn_resource *resource);

struct dg_str dg_cfn_arn(const struct dg_cfn_resource *resource);

/* Whether the text ends with a made-up name. No two resources have the same. */
bool dg_cfn_is_generated(struct dg_str text);

/* The name in an ARN or a queue's URL; anything else as it is. */
struct dg_str dg_cfn_name_in(struct dg_str reference);

#endif
