/* arm.h: evaluates Azure Resource Manager templates, and knows nothing of what the services do.
 *
 * A value is a tree without expressions, in which what is not known is a symbol (symbolic.h). Its
 * nodes have the lines where they were first written, or 0. Evaluation cannot fail: what is
 * malformed, circular or too much work is a symbol too.
 */
#ifndef DG_ARM_H
#define DG_ARM_H

#include "analysis/brokers/symbolic.h"

/* One resource that a template deploys, wherever in its loops and modules that is. */
struct dg_arm_resource {
    struct dg_str type; /* In full, and in lower case. */
    struct dg_str name; /* With a segment for each level of the type. */
    const struct dg_node *properties, *sku;
    struct dg_str doubt; /* Why it may not be deployed; or empty. */
    struct dg_location where;
};

struct dg_arm_deployment {
    struct DG_VEC(struct dg_arm_resource) resources;
    struct dg_notes gaps; /* Where more may be deployed that cannot be seen. */
    bool spent;
};

/* Gives the resources whose types start with the prefix, which is in lower case. The files are
 * templates and parameter files. */
struct dg_arm_deployment dg_arm_deploy(struct dg_arena *arena, const struct dg_broker_files *files,
                                       const char *prefix);

/* The text as strict JSON on the same lines: without comments, trailing commas or line ends in
 * strings. */
struct dg_str dg_arm_strict_json(struct dg_arena *arena, struct dg_str text);

bool dg_arm_is_parameter_file(const struct dg_node *root);

/* An object's member, whatever the case of its key. A null one is absent. */
const struct dg_node *dg_arm_get(const struct dg_node *object, const char *key);

#endif
