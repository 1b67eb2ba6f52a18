/* routes.h: what the daemon answers over HTTP. */
#ifndef DG_ROUTES_H
#define DG_ROUTES_H

#include "bot/server/listener.h"
#include "bot/server/workers.h"

struct dg_service {
    const struct dg_daemon *daemon;
    struct dg_workers *workers;
};

/* Its context is a struct dg_service. */
dg_handler dg_answer;

#endif
