/* pages.h: the routes that people read, and the index for programs. See docs/pages.md.
 *
 * Each is given what follows its route's path. Any thread may call them.
 */
#ifndef DG_PAGES_H
#define DG_PAGES_H

#include "bot/pages/keep.h"
#include "bot/server/routes.h"

typedef struct dg_reply dg_page_route(const struct dg_service *service,
                                      const struct dg_incoming *request, struct dg_str rest);

/* For whoever has the address. */
dg_page_route dg_serve_report;

/* For whoever has index_token; without one in the settings, they are not there. */
dg_page_route dg_serve_catalog, dg_serve_events, dg_serve_event;

#endif
