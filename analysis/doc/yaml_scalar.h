/* yaml_scalar.h: what an unquoted YAML scalar means, by the core schema of YAML 1.2. */
#ifndef DG_YAML_SCALAR_H
#define DG_YAML_SCALAR_H

#include "analysis/doc/node.h"

/* A number's text is respelled as JSON. What JSON cannot say (.inf, .nan) stays a string.
 * The node may borrow text. */
struct dg_node dg_yaml_plain_scalar(struct dg_arena *arena, struct dg_str text);

#endif
