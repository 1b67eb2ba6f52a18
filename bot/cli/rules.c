#include "bot/cli/commands.h"
#include "render/formats.h"

enum dg_status dg_command_rules(bool *gate_failed, const struct dg_call *call, struct dg_error *err)
{
    *gate_failed = false;
    DG_TRY(dg_cli_parse(call, &(struct dg_option){0}, NULL, err));
    return dg_cli_print(dg_render_rules(call->arena), err);
}
