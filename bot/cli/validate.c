#include "analysis/scan/check.h"
#include "analysis/scan/scan.h"
#include "bot/catalog/artifact.h"
#include "bot/cli/commands.h"
#include "render/prose.h"

static void put_count(struct dg_buf *buf, const char *before, size_t count, const char *noun)
{
    dg_buf_printf(buf, "%s%zu %s%s", before, count, noun, count == 1 ? "" : "s");
}

static struct dg_str as_text(struct dg_arena *arena, const struct dg_catalog *catalog,
                             const struct dg_report *report)
{
    struct dg_tally tally = dg_report_tally(report);
    struct dg_buf buf = dg_buf_on(arena);

    DG_EACH (finding, &report->findings) {
        dg_buf_puts(&buf, finding->severity == DG_BREAKING ? "error    " : "warning  ");
        dg_prose_place(&buf, finding, DG_PLAIN);
        dg_buf_puts(&buf, ": ");
        dg_prose_statement(&buf, finding, DG_PLAIN);
        dg_buf_printf(&buf, " (%.*s)\n", DG_FMT(dg_rule_code(finding->rule)));
    }
    put_count(&buf, "", catalog->events.len, "event");
    put_count(&buf, ", ", tally.breaking, "error");
    put_count(&buf, ", ", tally.suspicious + tally.info, "warning");
    return dg_buf_str(&buf);
}

enum dg_status dg_command_validate(bool *gate_failed, const struct dg_call *call,
                                   struct dg_error *err)
{
    const char *root = ".";
    bool strict = false;
    const struct dg_option options[] = {{"--strict-warnings", .flag = &strict}, {0}};
    const struct dg_source *source;
    struct dg_policy policy = {0};
    struct dg_report report = {0};
    struct dg_catalog catalog;

    DG_TRY(dg_cli_parse(call, options, &root, err));
    DG_TRY(dg_artifact_open(&source, call->arena, root, err));
    DG_TRY(dg_cli_policy(&policy, call->arena, source, err));
    DG_TRY(dg_scan(&catalog, call->arena, source, &policy, err));
    DG_TRY(dg_validate(&report, call->arena, &catalog, err));
    dg_report_conclude(&report, call->arena, &policy);
    *gate_failed = (strict ? report.findings.len : dg_report_tally(&report).breaking) > 0;
    return dg_cli_print(as_text(call->arena, &catalog, &report), err);
}
