#include "analysis/delivery/delivery.h"
#include "bot/cli/commands.h"
#include "render/routes.h"

enum dg_status dg_command_delivery(bool *gate_failed, const struct dg_call *call,
                                   struct dg_error *err)
{
    const char *root = ".", *format = NULL;
    struct dg_others others = {0};
    const struct dg_option options[] = {
        {"--format", .value = &format},
        {"--consumers", .value = &others.location},
        {"--consumers-token-env", .value = &others.token_env},
        {"--repository", .value = &others.repository},
        {0},
    };
    struct dg_delivery delivery = {0};
    struct dg_checkout tree;
    bool is_json;

    DG_TRY(dg_cli_parse(call, options, &root, err));
    DG_TRY(dg_cli_wants_json(&is_json, format, err));
    DG_TRY(dg_cli_scan(&tree, call->arena, root, err));

    struct dg_foreign *foreign = dg_cli_others(&others, call->arena, root);
    if (foreign) {
        const struct dg_catalog own = tree.catalog;

        DG_TRY(dg_foreign_join(&tree.catalog, call->arena, &own, foreign, err));
        dg_foreign_report_gaps(&delivery.report, call->arena, foreign);
    }
    delivery.catalog = &tree.catalog;
    dg_report_unread_files(&delivery.report, call->arena, &tree.catalog, true);
    DG_TRY(dg_deliver(&delivery.routes, &delivery.report, call->arena, &tree.catalog, err));
    dg_report_conclude(&delivery.report, call->arena, &tree.policy);
    *gate_failed = dg_report_tally(&delivery.report).breaking > 0;
    return dg_cli_print(
        (is_json ? dg_render_delivery_json : dg_render_delivery_text)(call->arena, &delivery), err);
}
