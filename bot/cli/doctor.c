#include "bot/doctor/doctor.h"
#include "bot/cli/commands.h"

const char dg_doctor_help[] =
    "Tries the data directory, the database, and each forge's permissions and git access, and\n"
    "says how to mend each fault. It changes nothing, and is safe beside a running daemon.\n"
    "Run it as the daemon's user. Exits 1 if there is a fault; a warning is none.\n";

enum dg_status dg_command_doctor(bool *gate_failed, const struct dg_call *call,
                                 struct dg_error *err)
{
    const char *config = NULL;
    const struct dg_option options[] = {{"--config", .value = &config}, {0}};
    struct dg_daemon *daemon = DG_NEW(call->arena, struct dg_daemon);
    struct dg_checkup checkup = {call->arena, .out = stdout};

    DG_TRY(dg_cli_parse(call, options, NULL, err));
    if (dg_doctor_settings(daemon, &checkup, config)) {
        dg_doctor_machine(&checkup, &daemon->settings);
        DG_EACH (forge, &daemon->forges)
            dg_doctor_forge(&checkup, &daemon->settings, *forge);
    }
    *gate_failed = checkup.faults > 0;
    return dg_cli_print(dg_checkup_summary(&checkup), err);
}
