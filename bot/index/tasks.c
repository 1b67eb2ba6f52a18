#include "bot/index/tasks.h"

#include "analysis/index/exchange.h"
#include "analysis/scan/scan.h"
#include "analysis/scan/tree.h"
#include "bot/process/messages.h"

#include <limits.h>

static void wire_shelf(struct dg_wire *wire, struct dg_shelf *shelf)
{
    DG_WIRE_VEC(wire, shelf);
    DG_EACH (record, shelf) {
        DG_WIRE(wire, record->kind, DG_GRAPH_RECORD);
        dg_wire_str(wire, &record->text);
        dg_wire_hex(wire, record->meaning.hex, sizeof record->meaning.hex);
        dg_wire_keyring(wire, &record->keys);
        dg_wire_keyring(wire, &record->leads);
    }
}

static enum dg_status shelve(struct dg_shelf *out, struct dg_arena *arena,
                             const struct dg_records *records, struct dg_error *err)
{
    DG_EACH (record, records) {
        struct dg_arena *scratch = dg_arena_new(DG_NO_BUDGET);
        struct dg_strs keys = dg_record_keys(scratch, *record);
        struct dg_strs leads = dg_record_leads(scratch, *record);

        DG_PUSH(
            arena, out,
            (struct dg_shelved){record->kind, dg_str_copy(arena, dg_record_text(scratch, *record)),
                                dg_digest_of(dg_record_meaning(scratch, *record)),
                                dg_strs_join(arena, &keys, ""), dg_strs_join(arena, &leads, "")});
        dg_arena_free(scratch);
        DG_TRY(dg_arena_check(arena, err));
    }
    return DG_OK;
}

static void scan_reply(struct dg_wire *wire, void *data)
{
    struct dg_scanning *job = data;

    wire_shelf(wire, &job->shelf);
    dg_wire_strs(wire, &job->of_no_interest);
    DG_WIRE_VEC(wire, &job->faults);
    DG_EACH (fault, &job->faults) {
        dg_wire_str(wire, &fault->file);
        DG_WIRE(wire, fault->line, INT_MAX);
        dg_wire_str(wire, &fault->message);
    }
}

static enum dg_status scan(void *data, struct dg_arena *arena, struct dg_error *err)
{
    struct dg_scanning *job = data;
    const struct dg_source *source;
    struct dg_map *blobs = DG_NEW(arena, struct dg_map);
    struct dg_records records = {0};
    struct dg_catalog catalog;
    struct dg_repo *repo;

    DG_TRY(dg_governing_open(&repo, &job->rule, NULL, arena, err));
    DG_TRY(dg_repo_source(&source, repo, &job->rule.commit, err));
    DG_TRY(dg_discover(&catalog, arena, source, &job->rule.policy, blobs, err));
    DG_TRY(dg_discover_graphs(&catalog, err));
    job->of_no_interest = dg_blobs_of_no_interest(arena, blobs);
    DG_EACH (fault, &catalog.errors)
        if (!fault->doubtful && (fault->kind == DG_FAULT_SYNTAX || fault->kind == DG_FAULT_BROKER))
            DG_PUSH(arena, &job->faults, *fault);
    DG_TRY(dg_records_of(&records, arena, &catalog, err));
    return shelve(&job->shelf, arena, &records, err);
}

const struct dg_task dg_scan_task = {
    .command = "internal-scan",
    .size = sizeof(struct dg_scanning),
    .noun = "the scan",
    .request = dg_wire_governing,
    .reply = scan_reply,
    .run = scan,
    .confine = dg_confine_to_mirror,
};

static void import_request(struct dg_wire *wire, void *data)
{
    dg_wire_str(wire, &((struct dg_importing *)data)->text);
}

static void import_reply(struct dg_wire *wire, void *data)
{
    struct dg_importing *job = data;

    DG_WIRE_VEC(wire, &job->parts);
    DG_EACH (part, &job->parts) {
        dg_wire_str(wire, &part->repository);
        DG_WIRE(wire, part->stale, true);
        wire_shelf(wire, &part->shelf);
    }
}

static enum dg_status import(void *data, struct dg_arena *arena, struct dg_error *err)
{
    struct dg_importing *job = data;
    struct dg_parts parts = {0};

    DG_TRY(dg_index_import(&parts, arena, job->text, DG_S(""), err));
    DG_EACH (part, &parts) {
        struct dg_foreign alone = {.parts = {part, 1, 1}};
        struct dg_imported imported = {.repository = part->repository};

        DG_TRY(dg_foreign_parse(&alone, arena, err));
        DG_TRY(shelve(&imported.shelf, arena, &part->records, err));
        imported.stale = alone.is_partial;
        DG_PUSH(arena, &job->parts, imported);
    }
    return DG_OK;
}

static void confine_wholly(struct dg_sandbox *sandbox, const void *data)
{
    (void)sandbox, (void)data;
}

const struct dg_task dg_import_task = {
    .command = "internal-import",
    .size = sizeof(struct dg_importing),
    .noun = "the reading of the outside index",
    .request = import_request,
    .reply = import_reply,
    .run = import,
    .confine = confine_wholly,
};
