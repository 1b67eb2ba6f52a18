/* unread.h: notices broker configuration in forms that no reader understands, so that a change to
 * it is never passed over in silence. */
#ifndef DG_UNREAD_H
#define DG_UNREAD_H

#include "analysis/graph/broker.h"

/* One broker resource in such a file. */
struct dg_unread {
    enum dg_rule_id rule; /* Says what form it is in, and how to export one that is read. */
    const struct dg_broker *broker;
    struct dg_location where;
    struct dg_digest meaning; /* Comments and layout do not count, where that can be told. */
};

struct dg_unreads DG_VEC(struct dg_unread);

/* Whether a file that is not JSON or YAML may hold any. */
bool dg_unread_may_hold(struct dg_str path);

/* Appends those of a file: such a one, or a JSON or YAML file that has one of a broker's words.
 * Says whether the file is a template of another, and so must not be given to a reader. */
bool dg_unread_find(struct dg_unreads *out, struct dg_arena *arena, struct dg_str path,
                    struct dg_str text);

#endif
