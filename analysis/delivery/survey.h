/* survey.h: what the parts of delivery share. A survey is all the routes and flaws of one tree; a
 * pull request is judged by comparing two. */
#ifndef DG_SURVEY_H
#define DG_SURVEY_H

#include "analysis/delivery/route.h"

/* A finding, and what it takes to know it again in another survey. */
struct dg_flaw {
    struct dg_finding finding;
    const struct dg_graph *graph;       /* NULL if it is about declarations alone. */
    const struct dg_resource *resource; /* What it is chiefly about; or NULL. */
    const struct dg_route *route;       /* Or NULL. */
    const struct dg_fate *fate;         /* Or NULL. */
    int64_t shortfall;                  /* If this grows, it is a new flaw. */
};

/* A transport's address in one graph. */
struct dg_publication {
    const struct dg_event *event;
    const struct dg_transport *transport;
    struct dg_graph *graph;
    struct dg_ends ends;
};

struct dg_survey {
    struct dg_arena *arena;
    const struct dg_catalog *catalog;
    struct dg_routes routes; /* Those of one consumer's entry are adjacent. */
    struct DG_VEC(struct dg_publication) publications;
    struct DG_VEC(const struct dg_consumption *) unrouted; /* No graph has a route for them. */
    struct DG_VEC(struct dg_flaw) flaws;
    struct dg_map checked_stores; /* Those whose dead letters a route has been checked for. */
    int64_t steps_left;
};

/* survey.c */

/* Finds the routes and publications, and no flaws yet. */
enum dg_status dg_survey(struct dg_survey *out, struct dg_arena *arena,
                         const struct dg_catalog *catalog, struct dg_error *err);

/* The events with this key, which are adjacent; NULL if there are none. */
const struct dg_event *dg_versions_of(size_t *count, const struct dg_catalog *catalog,
                                      struct dg_str key);

/* A map's key for any object, by its address. */
struct dg_str dg_address_key(struct dg_arena *arena, const void *object);

/* What a flaw is about. Any part may be NULL. */
struct dg_about {
    const struct dg_graph *graph;
    const struct dg_resource *resource;
    const struct dg_event *event;
    const struct dg_consumption *consumer;
    const struct dg_route *route; /* Stands for the four above. */
    const struct dg_fate *fate;
};

/* Adds a flaw, which may move when the next is added. Its arguments are as for DG_REPORT, and gain
 * "consumer" and "example". */
#define DG_FLAW(survey, about, rule, where, ...)                                                   \
    dg_survey_add(survey, about, rule, where, (const struct dg_named[]){__VA_ARGS__, {0}})
struct dg_flaw *dg_survey_add(struct dg_survey *survey, struct dg_about about, enum dg_rule_id rule,
                              struct dg_location where, const struct dg_named *args);

/* Adds that something is not evaluated, or that it spent a budget. */
void dg_survey_doubt(struct dg_survey *survey, struct dg_about about, struct dg_location where,
                     struct dg_str subject, struct dg_verdict doubt);

/* Adds the graphs' remarks whose DG_AUDIT flag is as given. */
void dg_survey_remarks(struct dg_survey *survey, unsigned audit_flag);

/* Why something that the graph lacks may exist all the same. The text is empty if it cannot. */
struct dg_note dg_survey_gap(const struct dg_survey *survey, const struct dg_graph *graph);

/* Why messages may get to the route's store by a way that is not in the graph. */
struct dg_note dg_route_gap(struct dg_arena *arena, const struct dg_route *route);

/* Equal for flaws that differ only in environment and place, and in the arguments left out. */
struct dg_str dg_flaw_key(struct dg_arena *arena, const struct dg_flaw *flaw, const char *left_out);

/* Moves the flaws to a report, as one finding for each that differs only in environment or
 * example. */
void dg_survey_publish(struct dg_survey *survey, struct dg_report *report);

/* checks.c, needs.c, audit.c and cycles.c each add flaws. */

enum dg_status dg_check_routes(struct dg_survey *survey, struct dg_error *err);
void dg_check_needs(struct dg_survey *survey, const struct dg_route *route);
enum dg_status dg_check_soundness(struct dg_survey *survey, struct dg_error *err);
enum dg_status dg_check_dead_letters(struct dg_survey *survey, struct dg_graph *graph,
                                     struct dg_error *err);

/* Adds the file to the one finding, from the first on, that is about files of its form. */
void dg_note_unread(struct dg_report *report, struct dg_arena *arena, size_t first,
                    const struct dg_unread *unread, bool in_base);

/* Whether a store dead-letters what has waited in it for a while, as one for retries does. */
bool dg_store_delays(const struct dg_resource *store);

/* The surest visit to a store that keeps the message; NULL if there is none. */
const struct dg_visit *dg_walk_rest(const struct dg_walk *walk);

#endif
