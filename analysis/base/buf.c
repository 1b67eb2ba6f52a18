#include "analysis/base/buf.h"

#include <stdio.h>
#include <string.h>

struct dg_buf dg_buf_on(struct dg_arena *arena)
{
    return (struct dg_buf){.arena = arena};
}

/* Lengthens the text by more bytes, which the caller must then write. */
static char *extend(struct dg_buf *buf, size_t more)
{
    size_t need = buf->len + more + 1;

    if (!buf->ptr || need > buf->cap) {
        size_t cap = need > buf->cap * 2 ? need : buf->cap * 2;

        buf->ptr = dg_arena_grow(buf->arena, buf->ptr, buf->cap, cap);
        buf->cap = cap;
    }
    buf->len += more;
    buf->ptr[buf->len] = '\0';
    return buf->ptr + buf->len - more;
}

void dg_buf_add(struct dg_buf *buf, struct dg_str text)
{
    if (text.len)
        memcpy(extend(buf, text.len), text.ptr, text.len);
}

void dg_buf_puts(struct dg_buf *buf, const char *text)
{
    dg_buf_add(buf, dg_cstr(text));
}

void dg_buf_putc(struct dg_buf *buf, char byte)
{
    *extend(buf, 1) = byte;
}

void dg_buf_printf(struct dg_buf *buf, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    dg_buf_vprintf(buf, format, args);
    va_end(args);
}

void dg_buf_vprintf(struct dg_buf *buf, const char *format, va_list args)
{
    char room[256];
    va_list again;

    va_copy(again, args);

    int len = vsnprintf(room, sizeof room, format, args);
    if (len >= (int)sizeof room)
        vsnprintf(extend(buf, (size_t)len), (size_t)len + 1, format, again);
    else if (len > 0)
        dg_buf_add(buf, (struct dg_str){room, (size_t)len});
    va_end(again);
}

void dg_buf_truncate(struct dg_buf *buf, size_t len)
{
    if (len < buf->len) {
        buf->len = len;
        buf->ptr[len] = '\0';
    }
}

struct dg_str dg_buf_str(const struct dg_buf *buf)
{
    return (struct dg_str){buf->ptr ? buf->ptr : "", buf->len};
}
