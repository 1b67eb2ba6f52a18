#include "bot/doctor/doctor.h"

#include "render/escape.h"

static const char *plain(struct dg_arena *arena, struct dg_str text)
{
    struct dg_buf buf = dg_buf_on(arena);

    dg_escape(&buf, text, DG_PLAIN, DG_PAYLOAD_BYTES);
    return dg_buf_str(&buf).ptr;
}

DG_PRINTF(4, 0)
static void say(const struct dg_checkup *checkup, const char *grade, const char *remedy,
                const char *format, va_list args)
{
    struct dg_buf text = dg_buf_on(checkup->arena);

    dg_buf_vprintf(&text, format, args);
    fprintf(checkup->out, "%-9s%s: %s\n", grade, checkup->subject,
            plain(checkup->arena, dg_buf_str(&text)));
    if (remedy)
        fprintf(checkup->out, "%-9s%s\n", "", plain(checkup->arena, dg_cstr(remedy)));
    fflush(checkup->out);
}

void dg_checkup_ok(struct dg_checkup *checkup, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    say(checkup, "ok", NULL, format, args);
    va_end(args);
}

void dg_checkup_warn(struct dg_checkup *checkup, const char *remedy, const char *format, ...)
{
    va_list args;

    checkup->warnings++;
    va_start(args, format);
    say(checkup, "warning", remedy, format, args);
    va_end(args);
}

void dg_checkup_fault(struct dg_checkup *checkup, const char *remedy, const char *format, ...)
{
    va_list args;

    checkup->faults++;
    va_start(args, format);
    say(checkup, "FAULT", remedy, format, args);
    va_end(args);
}

struct dg_str dg_checkup_summary(const struct dg_checkup *checkup)
{
    return dg_str_format(checkup->arena, "\n%u fault%s, %u warning%s", checkup->faults,
                         checkup->faults == 1 ? "" : "s", checkup->warnings,
                         checkup->warnings == 1 ? "" : "s");
}
