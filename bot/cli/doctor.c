#include "bot/cli/commands.h"

const char dg_doctor_help[] = "";

enum dg_status dg_command_doctor(bool *gate_failed, const struct dg_call *call,
                                 struct dg_error *err)
{
    *gate_failed = false;
    return dg_fail(err, DG_EINVAL, "\"%s\" is not available yet", call->argv[0]);
}
