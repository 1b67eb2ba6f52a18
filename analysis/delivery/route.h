/* route.h: each declared consumer's way from an event's transport, and each example's fate on it.
 *
 * This is data, and borrows the declarations and graphs that it was made from.
 */
#ifndef DG_ROUTE_H
#define DG_ROUTE_H

#include "analysis/graph/walk.h"
#include "analysis/scan/catalog.h"

struct dg_fate {
    const struct dg_example *example; /* NULL if the event has none, and only its key was tried. */
    const struct dg_message *message;
    struct dg_verdict verdict;      /* Whether the consumer gets it. */
    const struct dg_visit *arrival; /* At the store; NULL if it cannot get there. */
    struct dg_stop stop;            /* For a DG_NO: the furthest edge that refused it, if any. */
    struct dg_location where;       /* What decides a DG_NO or a DG_MAYBE. */
};

struct dg_route {
    const struct dg_event *event;         /* NULL if it is not in view. */
    const struct dg_transport *transport; /* NULL if none is in view. */
    const struct dg_consumption *consumer;
    struct dg_graph *graph;

    struct dg_str queue;                    /* The name that the store goes by. */
    const struct dg_resource *from, *store; /* Either is NULL if the graph lacks it. */
    struct dg_str doubt;                    /* Why they may not be the right ones; or empty. */
    struct dg_chain chain;
    struct DG_VEC(struct dg_fate) fates;

    const struct dg_dead_letter *dead_letter; /* NULL if there is no store. */
    struct dg_walk rejects;                   /* Empty unless that has a target. */
};

struct dg_routes DG_VEC(struct dg_route);

/* An example as the transport publishes it. example may be NULL. */
const struct dg_message *dg_message_of(struct dg_arena *arena, const struct dg_event *event,
                                       const struct dg_transport *transport,
                                       const struct dg_example *example);

/* The way that an example takes, or would have to, from producer to consumer. fate may be NULL. */
struct dg_path dg_route_path(struct dg_arena *arena, const struct dg_route *route,
                             const struct dg_fate *fate);

#endif
