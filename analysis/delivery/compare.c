/* Surveys both sides of a change, and reports only what is new. */
#include "analysis/delivery/compare.h"

#include "analysis/delivery/delivery.h"

const struct dg_graph_pair *dg_pair_of(const struct dg_shift *shift, const struct dg_graph *graph)
{
    DG_EACH (pair, &shift->pairs)
        if (pair->before == graph || pair->after == graph)
            return pair;
    return NULL;
}

struct dg_str dg_claim_key(const struct dg_shift *shift, const struct dg_graph *graph,
                           struct dg_str event, struct dg_str service)
{
    return dg_str_format(shift->arena, "%td %.*s %.*s",
                         graph ? dg_pair_of(shift, graph) - shift->pairs.at : -1, DG_FMT(event),
                         DG_FMT(service));
}

static size_t overlap(const struct dg_graph *a, const struct dg_graph *b)
{
    size_t shared = 0;

    DG_EACH (resource, &a->resources)
        shared += (*resource)->presence == DG_IN_FILES && dg_graph_named(b, (*resource)->name)->len;
    return shared;
}

static void find_partner(struct dg_shift *shift, struct dg_graph_pair *pair, bool by_label)
{
    size_t best = 0;
    struct dg_graph *partner = NULL;

    DG_EACH (graph, &shift->head->graphs) {
        if (dg_graphs_are_apart(*graph, pair->before) || dg_pair_of(shift, *graph))
            continue;

        size_t merit = by_label ? dg_str_eq((*graph)->environment, pair->before->environment)
                                : 1 + overlap(pair->before, *graph);
        if (merit > best)
            best = merit, partner = *graph;
    }
    pair->after = partner;
}

static bool has_unreadable_file(const struct dg_graph *graph, const struct dg_map *flawed)
{
    DG_EACH (file, &graph->files)
        if (dg_map_get(flawed, *file))
            return true;
    return false;
}

static bool has_graph(const struct dg_catalog *catalog, const struct dg_graph *graph)
{
    DG_EACH (each, &catalog->graphs)
        if (*each == graph)
            return true;
    return false;
}

static void pair_graphs(struct dg_shift *shift, const struct dg_map *flawed)
{
    DG_EACH (graph, &shift->base->graphs) {
        bool is_shared = has_graph(shift->head, *graph);

        DG_PUSH(shift->arena, &shift->pairs,
                (struct dg_graph_pair){
                    .before = *graph,
                    .after = is_shared ? *graph : NULL,
                    .unreadable = !is_shared && has_unreadable_file(*graph, flawed),
                });
    }
    for (int by_label = 1; by_label >= 0; by_label--)
        DG_EACH (pair, &shift->pairs)
            if (!pair->after)
                find_partner(shift, pair, by_label);
    DG_EACH (graph, &shift->head->graphs)
        if (!dg_pair_of(shift, *graph))
            DG_PUSH(shift->arena, &shift->pairs, (struct dg_graph_pair){.after = *graph});
}

static bool is_untouched(const struct dg_graph_pair *pair)
{
    return pair->before == pair->after;
}

static enum dg_status survey_side(struct dg_survey *out, struct dg_arena *arena,
                                  const struct dg_catalog *catalog, struct dg_error *err)
{
    DG_TRY(dg_survey(out, arena, catalog, err));
    DG_TRY(dg_check_routes(out, err));
    DG_TRY(dg_check_soundness(out, err));
    dg_survey_remarks(out, 0);
    dg_survey_remarks(out, DG_AUDIT);
    return dg_arena_check(arena, err);
}

struct flaws DG_VEC(const struct dg_flaw *);

/* Retiring or declaring a consumer changes how a flaw is named, and not whether it is there. */
static struct dg_str identity_of(struct dg_arena *arena, const struct dg_flaw *flaw)
{
    struct dg_flaw plain = *flaw;
    enum dg_rule_id *rule = &plain.finding.rule;

    *rule = *rule == DG_RULE_STRAY_DEAD_LETTER_MISSING   ? DG_RULE_DEAD_LETTER_MISSING
            : *rule == DG_RULE_STRAY_DEAD_LETTER_DROPPED ? DG_RULE_DEAD_LETTER_DROPPED
                                                         : *rule;

    bool of_queue = *rule == DG_RULE_DEAD_LETTER_MISSING || *rule == DG_RULE_DEAD_LETTER_DROPPED;
    if (of_queue || *rule == DG_RULE_SHARED_QUEUE || *rule == DG_RULE_SHARED_GROUP)
        plain.finding.domain = plain.finding.event = DG_S("");
    return dg_flaw_key(arena, &plain, of_queue ? "consumer" : "has needs example");
}

static struct dg_map index_flaws(const struct dg_survey *survey)
{
    struct dg_map index = {0};

    DG_EACH (flaw, &survey->flaws) {
        struct dg_entry *entry =
            dg_map_entry(&index, survey->arena, identity_of(survey->arena, flaw));

        if (!entry->value)
            entry->value = DG_NEW(survey->arena, struct flaws);
        DG_PUSH(survey->arena, (struct flaws *)entry->value, flaw);
    }
    return index;
}

/* A namesake in another vhost or template is another resource, unless it has moved from there. */
static bool is_about_the_same(const struct dg_flaw *was, const struct dg_flaw *is)
{
    const struct dg_resource *a = was->resource, *b = is->resource;

    return !a || !b || dg_str_eq(a->scope, b->scope) ||
           !dg_graph_find(is->graph, a->entity, a->scope, a->name);
}

static bool is_old(const struct dg_shift *shift, const struct dg_map *index,
                   const struct dg_flaw *flaw)
{
    const struct flaws *earlier = dg_map_get(index, identity_of(shift->arena, flaw));
    const struct dg_graph *before = flaw->graph ? dg_pair_of(shift, flaw->graph)->before : NULL;

    for (size_t i = 0; earlier && i < earlier->len; i++) {
        const struct dg_flaw *was = earlier->at[i];

        if ((!before || was->graph == before) && was->shortfall >= flaw->shortfall &&
            is_about_the_same(was, flaw))
            return true;
    }
    return false;
}

static bool is_marked(const struct dg_shift *shift, const struct dg_map *marks,
                      const struct dg_flaw *flaw)
{
    const struct dg_finding *finding = &flaw->finding;
    struct dg_str event =
        dg_str_format(shift->arena, "%.*s/%.*s", DG_FMT(finding->domain), DG_FMT(finding->event));

    return dg_map_get(marks,
                      dg_claim_key(shift, flaw->graph, event, dg_finding_get(finding, "consumer")));
}

/* Whether a reported loss has said it already. */
static bool is_explained(const struct dg_shift *shift, const struct dg_flaw *flaw)
{
    switch (flaw->finding.rule) {
    case DG_RULE_DESTINATION_MISSING:
    case DG_RULE_DESTINATION_CLOSED:
    case DG_RULE_QUEUE_MISSING:
    case DG_RULE_QUEUE_UNREADABLE:
    case DG_RULE_NO_ROUTE:
    case DG_RULE_EXAMPLE_FILTERED:
    case DG_RULE_EXAMPLE_STOPPED:
    case DG_RULE_DELIVERY_DENIED:
    case DG_RULE_DELIVERY_UNGRANTED:
    case DG_RULE_UNROUTED:
    case DG_RULE_UNROUTED_RETURNED:
        return is_marked(shift, &shift->explained, flaw);
    case DG_RULE_NOT_EVALUATED:
        return (flaw->fate || !flaw->route || !flaw->route->chain.exists) &&
               is_marked(shift, &shift->explained, flaw);
    default:
        return false;
    }
}

static bool has_example(const struct dg_catalog *catalog, const struct dg_route *route,
                        const struct dg_example *wanted)
{
    size_t count;
    const struct dg_event *versions = dg_versions_of(&count, catalog, route->consumer->event);

    for (size_t i = 0; i < count; i++)
        DG_EACH (example, &versions[i].examples)
            if (dg_node_equal(example->message, wanted->message))
                return true;
    return false;
}

/* Whether an example of this name, with another payload, reached the consumer in the base. */
static bool namesake_arrived(const struct dg_shift *shift, const struct dg_flaw *flaw)
{
    const struct dg_consumption *consumer = flaw->route->consumer;

    if (has_example(shift->base, flaw->route, flaw->fate->example))
        return false;
    DG_EACH (route, &shift->before.routes) {
        if (!dg_str_eq(route->consumer->event, consumer->event) ||
            !dg_str_eq(route->consumer->consumer.service, consumer->consumer.service))
            continue;
        DG_EACH (fate, &route->fates)
            if (fate->example && fate->verdict.truth == DG_YES &&
                dg_str_eq(fate->example->name, flaw->fate->example->name))
                return true;
    }
    return false;
}

static bool is_filtering(const struct dg_flaw *flaw)
{
    return flaw->finding.rule == DG_RULE_EXAMPLE_FILTERED ||
           flaw->finding.rule == DG_RULE_EXAMPLE_STOPPED;
}

/* What another repository names may be declared where nobody reads it, so its absence is this
 * change's doing only if the base had it. */
static bool misses_what_was_never_here(const struct dg_shift *shift, const struct dg_flaw *flaw)
{
    const struct dg_finding *finding = &flaw->finding;
    const char *name = finding->rule == DG_RULE_QUEUE_MISSING         ? "queue"
                       : finding->rule == DG_RULE_DESTINATION_MISSING ? "address"
                                                                      : NULL;

    if (!name || !finding->where.repository.len)
        return false;

    const struct dg_graph *before = dg_pair_of(shift, flaw->graph)->before;
    return !before || !dg_graph_named(before, dg_finding_get(finding, name))->len;
}

/* Filtering is what filters are for. It is news if an example is edited out of a route, or if the
 * consumer gets nothing at all. */
static bool is_news(const struct dg_shift *shift, const struct dg_map *old,
                    const struct dg_flaw *flaw)
{
    if ((flaw->graph && dg_pair_of(shift, flaw->graph)->unreadable) || is_explained(shift, flaw) ||
        misses_what_was_never_here(shift, flaw))
        return false;
    if (!is_filtering(flaw) || !flaw->route)
        return !is_old(shift, old, flaw);
    if (flaw->fate->example && namesake_arrived(shift, flaw))
        return true;
    DG_EACH (fate, &flaw->route->fates)
        if (fate->arrival)
            return false;
    return !is_old(shift, old, flaw);
}

static void report_flaws(struct dg_shift *shift, const struct dg_map *excused)
{
    struct dg_map old = index_flaws(&shift->before);

    DG_EACH (flaw, &shift->after.flaws) {
        if (flaw->route && dg_map_get(excused, flaw->route->consumer->event))
            continue;
        if (is_news(shift, &old, flaw)) {
            DG_PUSH(shift->arena, &shift->news.flaws, *flaw);
        } else if (flaw->finding.rule == DG_RULE_BUDGET_SPENT && flaw->graph &&
                   !is_untouched(dg_pair_of(shift, flaw->graph))) {
            flaw->finding.rule = DG_RULE_BUDGET_STILL_SPENT;
            DG_PUSH(shift->arena, &shift->news.flaws, *flaw);
        }
    }
}

/* An event that is removed or cannot be read has been reported as that. */
static struct dg_map excused_events(const struct dg_shift *shift, const struct dg_map *flawed)
{
    struct dg_map excused = {0};
    size_t count;

    DG_EACH (event, &shift->base->events)
        if (!event->repository.len &&
            (!dg_versions_of(&count, shift->head, event->key) || dg_map_get(flawed, event->file) ||
             dg_map_get(flawed, event->sidecar)))
            dg_map_add(&excused, shift->arena, event->key);
    return excused;
}

/* One finding for each form, and none for what only moves. */
static void report_unread(struct dg_report *report, struct dg_arena *arena,
                          const struct dg_catalog *base, const struct dg_catalog *head)
{
    const struct dg_unreads *sides[] = {&head->unread, &base->unread};
    size_t first = report->findings.len;

    for (size_t side = 0; side < DG_COUNT(sides); side++) {
        struct dg_map other = {0};

        DG_EACH (unread, sides[!side])
            dg_map_add(&other, arena, dg_cstr(unread->meaning.hex));
        DG_EACH (unread, sides[side])
            if (!dg_map_get(&other, dg_cstr(unread->meaning.hex)))
                dg_note_unread(report, arena, first, unread, side);
    }
}

enum dg_status dg_delivery_compare(struct dg_report *report, struct dg_arena *arena,
                                   const struct dg_catalog *base, const struct dg_catalog *head,
                                   const struct dg_map *flawed, struct dg_error *err)
{
    struct dg_shift shift = {.arena = arena, .base = base, .head = head, .news.arena = arena};
    struct dg_catalog *sides = DG_NEW_N(arena, struct dg_catalog, 2);
    struct dg_map excused = excused_events(&shift, flawed);

    if (base->omits_brokers || head->omits_brokers)
        return DG_OK;
    sides[0] = *base, sides[1] = *head;
    dg_carry_evidence(&sides[0], &sides[1], arena);
    pair_graphs(&shift, flawed);
    DG_TRY(survey_side(&shift.before, arena, &sides[0], err));
    DG_TRY(survey_side(&shift.after, arena, &sides[1], err));
    DG_TRY(dg_report_losses(&shift, &excused, err));
    report_flaws(&shift, &excused);
    DG_EACH (pair, &shift.pairs)
        if (pair->before && !pair->unreadable && !is_untouched(pair))
            DG_TRY(dg_report_topology(&shift, pair, err));
    dg_survey_publish(&shift.news, report);
    report_unread(report, arena, base, head);
    return dg_arena_check(arena, err);
}
