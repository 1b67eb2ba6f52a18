/* routes.h: what the daemon answers over HTTP. */
#ifndef DG_ROUTES_H
#define DG_ROUTES_H

#include "bot/server/listener.h"
#include "bot/server/workers.h"

struct dg_routes {
    const struct dg_daemon *daemon;
    struct dg_workers *workers;
};

/* Its context is a struct dg_routes. */
dg_handler dg_route;

#endif
