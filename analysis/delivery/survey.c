#include "analysis/delivery/survey.h"

#include "analysis/delivery/delivery.h"

enum { STEPS_PER_SURVEY = 50000000 };

const struct dg_event *dg_versions_of(size_t *count, const struct dg_catalog *catalog,
                                      struct dg_str key)
{
    const struct dg_events *events = &catalog->events;
    struct dg_str domain = key, id = key;
    size_t low = 0, high = events->len;

    dg_str_split(&domain, &id, '/');
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = dg_str_cmp(events->at[middle].domain, domain);

        if ((order ? order : dg_str_cmp(events->at[middle].id, id)) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < events->len && dg_str_eq(events->at[high].key, key))
        high++;
    *count = high - low;
    return *count ? &events->at[low] : NULL;
}

struct dg_str dg_address_key(struct dg_arena *arena, const void *object)
{
    return dg_str_copy(arena, (struct dg_str){(const char *)&object, sizeof object});
}

static void find_publications(struct dg_survey *survey, const struct dg_event *event)
{
    DG_EACH (transport, &event->transports)
        DG_EACH (graph, &survey->catalog->graphs)
            if (dg_graph_serves(*graph, transport))
                DG_PUSH(survey->arena, &survey->publications,
                        (struct dg_publication){event, transport, *graph,
                                                dg_addressed(survey->arena, *graph, transport)});
}

enum dg_status dg_survey(struct dg_survey *out, struct dg_arena *arena,
                         const struct dg_catalog *catalog, struct dg_error *err)
{
    *out = (struct dg_survey){.arena = arena, .catalog = catalog, .steps_left = STEPS_PER_SURVEY};
    DG_EACH (event, &catalog->events) {
        find_publications(out, event);
        DG_TRY(dg_arena_check(arena, err));
    }
    DG_EACH (entry, &catalog->consumes) {
        const struct dg_consumptions *consumers = entry->value;
        size_t count;
        const struct dg_event *versions = dg_versions_of(&count, catalog, entry->key);

        DG_EACH (consumer, consumers) {
            size_t first = out->routes.len;

            dg_find_routes(&out->routes, arena, &catalog->graphs, versions, count, consumer);
            if (out->routes.len == first)
                DG_PUSH(arena, &out->unrouted, consumer);
            DG_TRY(dg_arena_check(arena, err));
        }
    }
    DG_EACH (route, &out->routes) {
        dg_route_examples(route, arena, &out->steps_left);
        DG_TRY(dg_arena_check(arena, err));
    }
    return DG_OK;
}

static struct dg_about completed(struct dg_about about)
{
    const struct dg_route *route = about.route;

    if (route) {
        about.graph = route->graph;
        about.resource = about.resource ? about.resource : route->store;
        about.consumer = route->consumer;
    }
    return about;
}

struct dg_flaw *dg_survey_add(struct dg_survey *survey, struct dg_about about, enum dg_rule_id rule,
                              struct dg_location where, const struct dg_named *args)
{
    struct dg_arena *arena = survey->arena;

    about = completed(about);
    DG_PUSH(arena, &survey->flaws,
            (struct dg_flaw){.finding = {.rule = rule, .where = where},
                             .graph = about.graph,
                             .resource = about.resource,
                             .route = about.route,
                             .fate = about.fate});

    struct dg_flaw *flaw = &survey->flaws.at[survey->flaws.len - 1];
    struct dg_finding *finding = &flaw->finding;
    if (about.consumer) {
        finding->event = about.consumer->event;
        dg_str_split(&finding->domain, &finding->event, '/');
        dg_finding_arg(finding, arena, "consumer", about.consumer->consumer.service);
        DG_PUSH(arena, &finding->usage.reads, about.consumer->consumer.service);
    } else if (about.event) {
        finding->domain = about.event->domain;
        finding->event = about.event->id;
    }
    if (about.fate && about.fate->example)
        dg_finding_arg(finding, arena, "example", about.fate->example->name);
    for (; args->name; args++)
        dg_finding_arg(finding, arena, args->name, args->value);
    if (!where.file.len && about.resource)
        finding->where = about.resource->where;
    if (!finding->where.file.len && about.consumer)
        finding->where = about.consumer->where;
    return flaw;
}

void dg_survey_doubt(struct dg_survey *survey, struct dg_about about, struct dg_location where,
                     struct dg_str subject, struct dg_verdict doubt)
{
    DG_FLAW(survey, about, doubt.spent ? DG_RULE_BUDGET_SPENT : DG_RULE_NOT_EVALUATED, where,
            {"subject", subject}, {"why", doubt.why});
}

void dg_survey_remarks(struct dg_survey *survey, unsigned audit_flag)
{
    DG_EACH (graph, &survey->catalog->graphs)
        DG_EACH (remark, &(*graph)->remarks.findings)
            if ((dg_rules[remark->rule].flags & DG_AUDIT) == audit_flag)
                DG_PUSH(survey->arena, &survey->flaws,
                        (struct dg_flaw){.finding = *remark, .graph = *graph});
}

struct dg_note dg_survey_gap(const struct dg_survey *survey, const struct dg_graph *graph)
{
    if (graph->gaps.len)
        return graph->gaps.at[0];
    DG_EACH (unread, &survey->catalog->unread)
        if (unread->broker == graph->broker)
            return (struct dg_note){DG_S("part of the configuration is in a form that is not read"),
                                    unread->where};
    DG_EACH (fault, &survey->catalog->errors)
        if (fault->broker == graph->broker && !fault->doubtful)
            return (struct dg_note){DG_S("one of the broker's files cannot be read"),
                                    {.file = fault->file, .line = fault->line}};
    return (struct dg_note){0};
}

struct dg_note dg_route_gap(struct dg_arena *arena, const struct dg_route *route)
{
    struct DG_VEC(const struct dg_resource *) upstream = {0};
    struct dg_map seen = {0};

    if (route->store)
        DG_PUSH(arena, &upstream, route->store);
    for (size_t i = 0; i < upstream.len; i++) {
        const struct dg_resource *resource = upstream.at[i];

        if (resource->fed_elsewhere.text.len)
            return resource->fed_elsewhere;
        if (resource->presence == DG_ELSEWHERE && resource != route->from)
            return dg_noted(arena, resource->where, "%.*s is declared elsewhere",
                            DG_FMT(resource->name));
        DG_EACH (edge, &resource->in)
            if (dg_map_add(&seen, arena, dg_address_key(arena, (*edge)->from)))
                DG_PUSH(arena, &upstream, (*edge)->from);
    }
    return (struct dg_note){0};
}

struct dg_str dg_flaw_key(struct dg_arena *arena, const struct dg_flaw *flaw, const char *left_out)
{
    struct dg_buf key = dg_buf_on(arena);

    dg_digest_part(&key, dg_cstr(dg_rules[flaw->finding.rule].key));
    dg_digest_part(&key, flaw->finding.domain);
    dg_digest_part(&key, flaw->finding.event);
    DG_EACH (arg, &flaw->finding.args)
        if (!dg_str_in(arg->name, left_out))
            dg_digest_part(&key, arg->value);
    return dg_buf_str(&key);
}

static void add_once(struct dg_finding *finding, struct dg_arena *arena, const char *name,
                     struct dg_str value)
{
    enum { MAX_ARGUMENTS = 200 };

    if (!value.len || finding->args.len >= MAX_ARGUMENTS)
        return;
    DG_EACH (arg, &finding->args)
        if (dg_str_is(arg->name, name) && dg_str_eq(arg->value, value))
            return;
    dg_finding_arg(finding, arena, name, value);
}

void dg_survey_publish(struct dg_survey *survey, struct dg_report *report)
{
    struct dg_arena *arena = survey->arena;
    struct dg_map merged = {0};

    DG_EACH (flaw, &survey->flaws) {
        struct dg_entry *entry = dg_map_entry(&merged, arena, dg_flaw_key(arena, flaw, "example"));
        struct dg_finding *finding = entry->value;

        if (!finding) {
            entry->value = finding = DG_NEW(arena, struct dg_finding);
            *finding = flaw->finding;
            finding->args.cap = finding->args.len; /* A remark's arguments are the graph's. */
            finding->args.at = DG_NEW_N(arena, struct dg_arg, finding->args.len);
            for (size_t i = 0; i < finding->args.len; i++)
                finding->args.at[i] = flaw->finding.args.at[i];
            if (flaw->fate && !finding->after.len)
                finding->after = dg_route_path(arena, flaw->route, flaw->fate);
        }
        add_once(finding, arena, "example", dg_finding_get(&flaw->finding, "example"));
        add_once(finding, arena, "environment", flaw->graph ? flaw->graph->environment : DG_S(""));
    }
    DG_EACH (entry, &merged) {
        const struct dg_finding *finding = entry->value;

        DG_PUSH(arena, &report->findings, *finding);
        report->incomplete |= (dg_rules[finding->rule].flags & DG_UNSURE) != 0;
    }
    survey->flaws.len = 0;
}

/* In a pull request these are no news, but whoever asks about delivery should hear of them. */
static void note_blind_spots(struct dg_survey *survey)
{
    struct dg_arena *arena = survey->arena;

    DG_EACH (consumer, &survey->unrouted)
        if ((*consumer)->queue.len)
            dg_survey_doubt(survey, (struct dg_about){.consumer = *consumer}, (*consumer)->where,
                            dg_str_format(arena, "the route to %.*s", DG_FMT((*consumer)->queue)),
                            dg_maybe(DG_S("no broker configuration for it is in view")));
    DG_EACH (route, &survey->routes)
        if (!route->transport)
            dg_survey_doubt(survey, (struct dg_about){.route = route}, route->consumer->where,
                            dg_str_format(arena, "the route to %.*s", DG_FMT(route->queue)),
                            dg_maybe(route->event ? DG_S("the event declares no transport")
                                                  : DG_S("the event is not in view")));
}

enum dg_status dg_deliver(struct dg_routes *routes, struct dg_report *report,
                          struct dg_arena *arena, const struct dg_catalog *catalog,
                          struct dg_error *err)
{
    struct dg_survey survey;

    DG_TRY(dg_survey(&survey, arena, catalog, err));
    DG_TRY(dg_check_routes(&survey, err));
    dg_survey_remarks(&survey, 0);
    note_blind_spots(&survey);
    dg_survey_publish(&survey, report);
    *routes = survey.routes;
    return dg_arena_check(arena, err);
}

enum dg_status dg_audit(struct dg_report *report, struct dg_arena *arena,
                        const struct dg_catalog *catalog, struct dg_error *err)
{
    struct dg_survey survey;

    DG_TRY(dg_survey(&survey, arena, catalog, err));
    DG_TRY(dg_check_soundness(&survey, err));
    dg_survey_remarks(&survey, 0);
    dg_survey_remarks(&survey, DG_AUDIT);
    DG_EACH (graph, &catalog->graphs)
        DG_EACH (gap, &(*graph)->gaps)
            dg_survey_doubt(&survey, (struct dg_about){.graph = *graph}, gap->where,
                            DG_S("the topology"), dg_maybe(gap->text));
    dg_survey_publish(&survey, report);
    return dg_arena_check(arena, err);
}
