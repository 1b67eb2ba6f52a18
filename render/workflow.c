#include "render/formats.h"

#include "render/prose.h"

#include <string.h>

/* Percent-encodes control bytes, "%", and whatever else would end this part of a command. */
static void put_encoded(struct dg_buf *buf, struct dg_str text, const char *also)
{
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = (unsigned char)text.ptr[i];

        if (byte < 0x20 || byte == '%' || strchr(also, byte))
            dg_buf_printf(buf, "%%%02X", byte);
        else
            dg_buf_putc(buf, (char)byte);
    }
}

static void put_command(struct dg_buf *buf, const struct dg_finding *finding)
{
    const char *level = finding->blocks               ? "error"
                        : finding->severity > DG_INFO ? "warning"
                                                      : "notice";
    struct dg_buf note = dg_buf_on(buf->arena);

    dg_buf_printf(buf, "::%s ", level);
    if (finding->where.file.len) {
        dg_buf_puts(buf, "file=");
        put_encoded(buf, finding->where.file, ":,");
        if (finding->where.line && !finding->where.in_base)
            dg_buf_printf(buf, ",line=%u", finding->where.line);
        dg_buf_putc(buf, ',');
    }
    dg_buf_printf(buf, "title=%.*s::", DG_FMT(dg_rule_code(finding->rule)));
    dg_render_note(&note, finding, 0);
    put_encoded(buf, dg_buf_str(&note), "");
    dg_buf_putc(buf, '\n');
}

struct dg_str dg_render_workflow(struct dg_arena *arena, const struct dg_report *report)
{
    struct dg_buf buf = dg_buf_on(arena);

    DG_EACH (finding, &report->findings)
        put_command(&buf, finding);
    dg_prose_verdict(&buf, report);
    return dg_buf_str(&buf);
}
