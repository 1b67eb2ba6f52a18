/* listener.h: a small HTTP server that hands over whole requests, of bounded size. */
#ifndef DG_LISTENER_H
#define DG_LISTENER_H

#include "vcs/forge/webhook.h"

enum { DG_MAX_BODY_BYTES = 25 << 20 };

struct dg_incoming {
    struct dg_arena *arena; /* Lasts until the answer is sent. */
    struct dg_str method, path;
    struct dg_delivery delivery;
    bool too_large; /* The body passed DG_MAX_BODY_BYTES, and was dropped. */
};

struct dg_reply {
    unsigned code;
    struct dg_str json;
    const char *allow; /* For 405. */
};

/* Called on many threads at once. */
typedef struct dg_reply dg_handler(void *context, const struct dg_incoming *request);

struct dg_listener;

/* address is "HOST:PORT", "[IPV6]:PORT" or ":PORT"; port 0 takes a free one.
 * Freeing the arena closes the socket and waits for the handlers. */
enum dg_status dg_listener_start(struct dg_listener **out, struct dg_arena *arena,
                                 const char *address, dg_handler *handler, void *context,
                                 struct dg_error *err);

/* The address that was bound, with its port. */
const char *dg_listener_address(const struct dg_listener *listener);

#endif
