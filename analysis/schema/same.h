/* same.h: are two terms built alike, through all of their references?
 *
 * "Yes" proves that they mean the same, even where nothing else can be said of them; "no" proves
 * nothing. It is what makes the cost of a comparison follow the size of the change.
 */
#ifndef DG_SCHEMA_SAME_H
#define DG_SCHEMA_SAME_H

#include "analysis/base/map.h"
#include "analysis/schema/term.h"

/* Remembers answers. Set the first two fields and zero the rest. */
struct dg_twins {
    struct dg_work *work;
    bool notes; /* "description", "format" and "x-meaning" must agree too. */
    struct dg_map pairs;
};

bool dg_same(struct dg_twins *twins, const struct dg_term *a, const struct dg_term *b);

#endif
