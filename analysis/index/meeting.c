#include "analysis/index/meeting.h"

#include "analysis/delivery/delivery.h"
#include "analysis/delivery/survey.h"

void dg_meeting_want(struct dg_meeting *meeting, enum dg_key_kind kind, struct dg_str name)
{
    DG_PUSH(meeting->arena, &meeting->foreign->wanted, dg_key(meeting->arena, kind, name));
}

bool dg_meeting_publishes(const struct dg_meeting *meeting, struct dg_str key)
{
    size_t count;

    return dg_versions_of(&count, meeting->base, key) || dg_versions_of(&count, meeting->head, key);
}

/* Its own keys find its rivals. */
static void want_all_about(struct dg_meeting *meeting, struct dg_record record)
{
    const struct dg_strs lists[] = {
        dg_record_partners(meeting->arena, record),
        record.kind == DG_EVENT_RECORD ? (struct dg_strs){0}
                                       : dg_record_keys(meeting->arena, record),
    };

    for (size_t i = 0; i < DG_COUNT(lists); i++)
        DG_EACH (key, &lists[i])
            DG_PUSH(meeting->arena, &meeting->foreign->wanted, *key);
    meeting->foreign->follows_routes |=
        record.kind != DG_EVENT_RECORD || record.event->transports.len;
}

static bool has_event(struct dg_arena *scratch, const struct dg_catalog *side,
                      const struct dg_event *event)
{
    size_t count;
    const struct dg_event *versions = dg_versions_of(&count, side, event->key);

    for (size_t i = 0; i < count; i++)
        if (dg_str_eq(versions[i].version, event->version))
            return dg_events_route_alike(scratch, &versions[i], event);
    return false;
}

static struct dg_record record_of(struct dg_consumption *consumer)
{
    return (struct dg_record){DG_CONSUMER_RECORD, .consumer = consumer};
}

static bool has_consumer(struct dg_arena *scratch, const struct dg_catalog *side,
                         struct dg_consumption *consumer)
{
    const struct dg_consumptions *others = dg_catalog_consumptions(side, consumer->event);

    DG_EACH (other, others)
        if (dg_str_eq(other->consumer.service, consumer->consumer.service) &&
            dg_str_eq(dg_record_meaning(scratch, record_of(other)),
                      dg_record_meaning(scratch, record_of(consumer))))
            return true;
    return false;
}

static bool has_graph(const struct dg_catalog *side, const struct dg_graph *graph)
{
    DG_EACH (other, &side->graphs)
        if (*other == graph)
            return true;
    return false;
}

static void find_changes(struct dg_meeting *meeting, const struct dg_catalog *side,
                         const struct dg_catalog *other)
{
    struct dg_arena *scratch = dg_arena_new(DG_NO_BUDGET);

    DG_EACH (event, &side->events)
        if (!has_event(scratch, other, event)) {
            dg_map_add(&meeting->events, meeting->arena, event->key);
            want_all_about(meeting, (struct dg_record){DG_EVENT_RECORD, .event = event});
        }
    for (size_t i = 0; !meeting->same_consumes && i < side->consumes.len; i++)
        DG_EACH (consumer, (struct dg_consumptions *)side->consumes.at[i].value) {
            if (has_consumer(scratch, other, consumer))
                continue;
            want_all_about(meeting, record_of(consumer));
            if (side != meeting->head)
                continue;
            DG_PUSH(meeting->arena, &meeting->consumers, consumer);
            dg_meeting_want(meeting, DG_KEY_SCHEMA, consumer->event);
        }
    DG_EACH (graph, &side->graphs)
        if (!has_graph(other, *graph)) {
            meeting->graphs = true;
            want_all_about(meeting, (struct dg_record){DG_GRAPH_RECORD, .graph = *graph});
        }
    dg_arena_free(scratch);
}

/* What another repository's graph lacks may be in one that is out of view. */
static void leave_room_for_doubt(struct dg_part *part, struct dg_arena *arena)
{
    const struct dg_note gap = {
        .text = DG_S("it may be declared in a repository that is private or not yet scanned")};

    DG_EACH (record, &part->records)
        if (record->kind == DG_GRAPH_RECORD && !record->graph->gaps.len)
            DG_PUSH(arena, &record->graph->gaps, gap);
}

enum dg_status dg_meeting_open(struct dg_meeting *meeting, struct dg_error *err)
{
    struct dg_foreign *foreign = meeting->foreign;

    DG_TRY(dg_foreign_parse(foreign, meeting->arena, err));
    DG_EACH (part, &foreign->parts)
        if (foreign->is_partial || (foreign->has_hidden && !part->hidden))
            leave_room_for_doubt(part, meeting->arena);
    find_changes(meeting, meeting->base, meeting->head);
    find_changes(meeting, meeting->head, meeting->base);
    return dg_arena_check(meeting->arena, err);
}

/* Says whether any finding is more than an addition. */
static bool want_audiences(struct dg_meeting *meeting, const struct dg_report *report)
{
    bool harmful = false;

    DG_EACH (finding, &report->findings) {
        if (!finding->event.len)
            continue;

        struct dg_str key = dg_str_format(meeting->arena, "%.*s/%.*s", DG_FMT(finding->domain),
                                          DG_FMT(finding->event));
        if (dg_map_add(&meeting->events, meeting->arena, key))
            dg_meeting_want(meeting, DG_KEY_EVENT, key);
        harmful |= !(dg_rules[finding->rule].flags & DG_ADDITIVE) &&
                   (finding->rule != DG_RULE_VERSION_BUMPED);
    }
    return harmful;
}

static enum dg_status compare_routes(struct dg_report *report, const struct dg_meeting *meeting,
                                     const struct dg_records *records, const struct dg_map *flawed,
                                     struct dg_error *err)
{
    static const struct dg_records none;
    struct dg_catalog *sides = DG_NEW_N(meeting->arena, struct dg_catalog, 2);

    if (meeting->routes_alike)
        return DG_OK;
    records = meeting->foreign->follows_routes ? records : &none;
    sides[0] = dg_meeting_join(meeting, meeting->base, records);
    sides[1] = dg_meeting_join(meeting, meeting->head, records);
    return dg_delivery_compare(report, meeting->arena, &sides[0], &sides[1], flawed, err);
}

enum dg_status dg_meeting_close(struct dg_report *report, struct dg_meeting *meeting,
                                const struct dg_map *flawed, struct dg_error *err)
{
    struct dg_foreign *foreign = meeting->foreign;

    dg_veil_contracts(report, meeting);
    if (want_audiences(meeting, report) || foreign->follows_routes)
        dg_foreign_report_gaps(report, meeting->arena, foreign);
    dg_strs_sort_unique(&foreign->wanted);

    struct dg_records visible = dg_meeting_select(meeting, false);
    struct dg_records all = foreign->has_hidden ? dg_meeting_select(meeting, true) : visible;

    dg_report_ambiguities(report, meeting, &visible);
    DG_TRY(dg_check_consumers(report, meeting, &visible, false, err));
    DG_TRY(compare_routes(report, meeting, &visible, flawed, err));
    if (foreign->follows_routes && all.len > visible.len) {
        struct dg_report whole = {0};

        DG_TRY(compare_routes(&whole, meeting, &all, flawed, err));
        dg_veil_routes(report, meeting, &whole);
    }
    return dg_arena_check(meeting->arena, err);
}
