#include "analysis/index/foreign.h"

#include "analysis/doc/parse.h"
#include "analysis/index/meeting.h"

static const struct dg_catalog nothing;

static bool read_record(struct dg_part *part, struct dg_arena *arena, struct dg_str text,
                        struct dg_str repository)
{
    const struct dg_node *node;
    struct dg_record record;
    struct dg_error why;

    if (dg_json_parse(&node, arena, text, &why) != DG_OK ||
        dg_record_read(&record, arena, node, repository, &why) != DG_OK)
        return false;
    if (part->hidden && record.kind == DG_CONSUMER_RECORD)
        record.consumer->consumer.service =
            dg_veil(arena, repository, record.consumer->consumer.service);
    DG_PUSH(arena, &part->records, record);
    return true;
}

enum dg_status dg_foreign_parse(struct dg_foreign *foreign, struct dg_arena *arena,
                                struct dg_error *err)
{
    DG_EACH (part, &foreign->parts) {
        struct dg_str name =
            part->hidden ? dg_veil(arena, foreign->salt, part->repository) : part->repository;

        DG_EACH (text, &part->texts) {
            foreign->is_partial |= !read_record(part, arena, *text, name);
            DG_TRY(dg_arena_check(arena, err));
        }
        part->texts.len = 0;
        foreign->is_partial |= part->stale;
    }
    return DG_OK;
}

void dg_foreign_report_gaps(struct dg_report *report, struct dg_arena *arena,
                            struct dg_foreign *foreign)
{
    if (!foreign->failure.len && !foreign->is_partial)
        return;
    if (foreign->failure.len)
        DG_REPORT(report, arena, DG_RULE_INDEX_UNREADABLE, (struct dg_location){0},
                  {"cause", foreign->failure});
    else
        dg_report_add(report, arena, DG_RULE_INDEX_PARTIAL);
    DG_PUSH(arena, &foreign->wanted, dg_key(arena, DG_KEY_WHOLE, DG_S("")));
    report->incomplete = true;
}

enum dg_status dg_foreign_join(struct dg_catalog *out, struct dg_arena *arena,
                               const struct dg_catalog *own, struct dg_foreign *foreign,
                               struct dg_error *err)
{
    struct dg_meeting meeting = {arena, foreign, &nothing, .head = own};

    DG_TRY(dg_meeting_open(&meeting, err));

    struct dg_records records = dg_meeting_select(&meeting, false);
    *out = dg_meeting_join(&meeting, own, &records);
    return dg_arena_check(arena, err);
}

enum dg_status dg_foreign_view(struct dg_catalog *out, struct dg_arena *arena, struct dg_str key,
                               struct dg_foreign *foreign, struct dg_error *err)
{
    DG_PUSH(arena, &foreign->wanted, dg_key(arena, DG_KEY_EVENT, key));
    foreign->follows_routes = true;
    return dg_foreign_join(out, arena, &nothing, foreign, err);
}

const struct dg_schema *dg_foreign_schema(struct dg_arena *arena, const struct dg_foreign *foreign,
                                          const struct dg_event *event)
{
    DG_EACH (part, &foreign->parts)
        if (dg_str_eq(part->repository, event->repository))
            DG_EACH (record, &part->records)
                if (record->kind == DG_SCHEMA_RECORD &&
                    dg_str_eq(record->schema->event, event->key) &&
                    dg_str_eq(record->schema->version, event->version))
                    return dg_schema_copy_compile(arena, record->schema);
    return NULL;
}

enum dg_status dg_foreign_validate(struct dg_report *out, struct dg_arena *arena,
                                   const struct dg_catalog *own, struct dg_foreign *foreign,
                                   struct dg_error *err)
{
    struct dg_meeting meeting = {arena, foreign, &nothing, .head = own};

    DG_TRY(dg_meeting_open(&meeting, err));
    dg_foreign_report_gaps(out, arena, foreign);

    struct dg_records records = dg_meeting_select(&meeting, false);
    return dg_check_consumers(out, &meeting, &records, true, err);
}
