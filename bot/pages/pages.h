/* pages.h: the routes that people read, and the index for programs. See docs/pages.md. */
#ifndef DG_PAGES_H
#define DG_PAGES_H

#include "bot/pages/keep.h"
#include "bot/server/routes.h"

/* For whoever has the address. */
dg_route dg_serve_report;

/* For whoever has index_token; without one in the settings, they are not there. */
dg_route dg_serve_catalog, dg_serve_events, dg_serve_event;

#endif
