/* routes.h: what the daemon answers over HTTP. */
#ifndef DG_ROUTES_H
#define DG_ROUTES_H

#include "bot/server/listener.h"
#include "bot/server/upkeep.h"

struct dg_service {
    const struct dg_daemon *daemon;
    struct dg_workers *workers;
    struct dg_upkeep *upkeep;
    atomic_bool stopping;
};

/* Each is given what follows its route's path. Any thread may call it. */
typedef struct dg_reply dg_route(const struct dg_service *service,
                                 const struct dg_incoming *request, struct dg_str rest);

/* In vitals.c. */
dg_route dg_serve_health, dg_serve_readiness, dg_serve_metrics;

/* Its context is a struct dg_service. */
dg_handler dg_answer;

#endif
