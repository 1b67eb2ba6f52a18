#include "analysis/scan/scan.h"
#include "analysis/jsonc/jsonc.h"
#include "bot/cli/commands.h"
#include "config/policy.h"
#include "render/escape.h"
#include "vcs/git/repo.h"

static enum dg_status open_source(const struct dg_source **out, struct dg_arena *arena,
                                  const char *root, const char *ref, struct dg_error *err)
{
    struct dg_commit commit;
    struct dg_repo *repo;

    if (!ref)
        return dg_source_open_dir(out, arena, root, err);
    DG_TRY(dg_repo_open(&repo, arena, root, err));
    DG_TRY(dg_repo_resolve(&commit, repo, ref, err));
    return dg_repo_source(out, repo, &commit, err);
}

static enum dg_status load_policy(struct dg_policy *policy, struct dg_arena *arena,
                                  const struct dg_source *source, struct dg_error *err)
{
    struct dg_str bytes;
    enum dg_status st = dg_source_load(&bytes, arena, source, DG_POLICY_FILE, err);

    if (st == DG_ENOTFOUND)
        return DG_OK;
    if (st != DG_OK || (st = dg_policy_parse(policy, arena, bytes, err)) != DG_OK)
        dg_error_locate(err, DG_POLICY_FILE);
    return st;
}

static void put(struct dg_buf *buf, const char *before, struct dg_str name)
{
    dg_buf_puts(buf, before);
    dg_escape(buf, name, DG_PLAIN, DG_PAYLOAD_BYTES);
}

static struct dg_str as_text(struct dg_arena *arena, const struct dg_catalog *catalog)
{
    struct dg_buf buf = dg_buf_on(arena);

    DG_EACH (event, &catalog->events) {
        put(&buf, "event  ", event->domain);
        put(&buf, "/", event->id);
        put(&buf, " ", event->version);
        put(&buf, "  ", event->file);
        dg_buf_puts(&buf, event->needs_review ? "  (identity guessed)\n" : "\n");
    }
    DG_EACH (error, &catalog->errors) {
        put(&buf, "error  ", error->file);
        if (error->line)
            dg_buf_printf(&buf, ":%u", error->line);
        put(&buf, ": ", error->message);
        dg_buf_putc(&buf, '\n');
    }
    dg_buf_printf(&buf, "%zu event%s, %zu error%s", catalog->events.len,
                  catalog->events.len == 1 ? "" : "s", catalog->errors.len,
                  catalog->errors.len == 1 ? "" : "s");
    return dg_buf_str(&buf);
}

static struct dg_str as_json(struct dg_arena *arena, const struct dg_catalog *catalog)
{
    struct json_object *root = dg_jsonc_new(arena);
    struct json_object *events = dg_jsonc_add_array(root, "events");

    DG_EACH (event, &catalog->events) {
        struct json_object *entry = dg_jsonc_add_object(events, NULL);

        dg_jsonc_add_str(entry, "domain", event->domain);
        dg_jsonc_add_str(entry, "id", event->id);
        dg_jsonc_add_str(entry, "version", event->version);
        dg_jsonc_add_str(entry, "file", event->file);
        dg_jsonc_add_bool(entry, "needsReview", event->needs_review);
    }
    dg_jsonc_add_array(root, "resources");

    struct json_object *errors = dg_jsonc_add_array(root, "errors");
    DG_EACH (error, &catalog->errors) {
        struct json_object *entry = dg_jsonc_add_object(errors, NULL);

        dg_jsonc_add_str(entry, "file", error->file);
        dg_jsonc_add_int(entry, "line", error->line);
        dg_jsonc_add_str(entry, "message", error->message);
    }
    return dg_jsonc_pretty(root);
}

enum dg_status dg_command_scan(bool *gate_failed, const struct dg_call *call, struct dg_error *err)
{
    static const char *const formats[] = {"text", "json", NULL};
    const char *root = ".", *ref = NULL, *format = NULL;
    const struct dg_option options[] = {
        {"--ref", .value = &ref},
        {"--format", .value = &format},
        {0},
    };
    const struct dg_source *source;
    struct dg_policy policy = {0};
    struct dg_catalog catalog;
    int is_json = false;

    DG_TRY(dg_cli_parse(call, options, &root, err));
    DG_TRY(dg_cli_choice(&is_json, "--format", format, formats, err));
    DG_TRY(open_source(&source, call->arena, root, ref, err));
    DG_TRY(load_policy(&policy, call->arena, source, err));
    DG_TRY(dg_scan(&catalog, call->arena, source, &policy, err));
    *gate_failed = catalog.errors.len > 0;
    return dg_cli_print((is_json ? as_json : as_text)(call->arena, &catalog), err);
}
