#include "analysis/delivery/delivery.h"
#include "bot/cli/commands.h"
#include "render/routes.h"

enum dg_status dg_command_delivery(bool *gate_failed, const struct dg_call *call,
                                   struct dg_error *err)
{
    const char *root = ".", *format = NULL;
    const struct dg_option options[] = {{"--format", .value = &format}, {0}};
    struct dg_delivery delivery = {0};
    struct dg_checkout tree;
    bool is_json;

    DG_TRY(dg_cli_parse(call, options, &root, err));
    DG_TRY(dg_cli_wants_json(&is_json, format, err));
    DG_TRY(dg_cli_scan(&tree, call->arena, root, err));
    delivery.catalog = &tree.catalog;
    dg_report_unread_files(&delivery.report, call->arena, &tree.catalog, true);
    DG_TRY(dg_deliver(&delivery.routes, &delivery.report, call->arena, &tree.catalog, err));
    dg_report_conclude(&delivery.report, call->arena, &tree.policy);
    *gate_failed = dg_report_tally(&delivery.report).breaking > 0;
    return dg_cli_print(
        (is_json ? dg_render_delivery_json : dg_render_delivery_text)(call->arena, &delivery), err);
}
