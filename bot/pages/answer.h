/* answer.h: what all the pages share: who may see them, what they may cost, and their headers. */
#ifndef DG_PAGES_ANSWER_H
#define DG_PAGES_ANSWER_H

#include "bot/server/daemon.h"
#include "bot/server/listener.h"

enum {
    DG_MAX_PAGES_AT_ONCE = 4, /* For the public, and again for those who have the token. */
    DG_PAGE_QUEUE_SECONDS = 10,
};

struct dg_asking {
    const struct dg_daemon *daemon;
    const struct dg_incoming *request;
    struct dg_str rest;     /* Of the path. */
    struct dg_arena *arena; /* Has a budget, and is freed before the answer is sent. */
};

struct dg_page {
    /* A failure is logged, and the reader is told no more than that there was one. */
    enum dg_status (*make)(struct dg_reply *out, const struct dg_asking *, struct dg_error *);
    bool needs_token;
    bool is_json; /* So its refusals are too. */
};

struct dg_reply dg_page_answer(const struct dg_page *page, const struct dg_daemon *daemon,
                               const struct dg_incoming *request, struct dg_str rest);

/* These live in the request's arena. */
struct dg_reply dg_page_reply(const struct dg_asking *asking, unsigned code, struct dg_str html);
struct dg_reply dg_page_notice(const struct dg_asking *asking, unsigned code, const char *headline,
                               const char *explanation);

/* The number in the query's "page"; 1 if there is none. */
int64_t dg_page_number(const struct dg_asking *asking);

#endif
