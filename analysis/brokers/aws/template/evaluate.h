/* evaluate.h: what the parts of the evaluator share. Private to this folder. */
#ifndef DG_CFN_EVALUATE_H
#define DG_CFN_EVALUATE_H

#include "analysis/brokers/aws/template/template.h"
#include "analysis/doc/build.h"

struct dg_cfn_scope {
    struct dg_cfn_template *template;
    const struct dg_cfn_binding *bindings;
};

/* intrinsics.c */

/* NULL for AWS::NoValue, and for NULL. */
const struct dg_node *dg_cfn_evaluate(struct dg_cfn_scope scope, const struct dg_node *node);

/* Fills in the "${…}" of a text, as Fn::Sub does. */
struct dg_str dg_cfn_substitute(struct dg_cfn_scope scope, struct dg_str text);

enum dg_truth dg_cfn_condition(struct dg_cfn_template *template, struct dg_str name);

/* references.c */

const struct dg_node *dg_cfn_unknown(struct dg_cfn_scope scope, struct dg_str name);
const struct dg_node *dg_cfn_ref(struct dg_cfn_scope scope, struct dg_str name);
const struct dg_node *dg_cfn_attribute(struct dg_cfn_scope scope, struct dg_str id,
                                       struct dg_str attribute);
const struct dg_node *dg_cfn_import(struct dg_cfn_scope scope, struct dg_str name);

/* template.c */

/* An id that is taken keeps its resource. */
void dg_cfn_declare(struct dg_cfn_scope scope, struct dg_str id, const struct dg_node *node);

/* sam.c */

/* Declares what SAM generates for the resource. */
void dg_cfn_expand_sam(const struct dg_cfn_resource *resource);

#endif
