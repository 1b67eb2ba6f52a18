/* Each way that untrusted text is written out. */
#include "tests/fuzz/fuzz.h"

#include "analysis/base/url.h"
#include "analysis/base/utf8.h"
#include "render/escape.h"

#include <string.h>

static void require_inert(struct dg_arena *arena, struct dg_str input, enum dg_medium medium,
                          const char *forbidden)
{
    struct dg_buf buf = dg_buf_on(arena);

    dg_escape(&buf, input, medium, DG_NAME_BYTES);

    struct dg_str text = dg_buf_str(&buf);
    REQUIRE(text.len <= DG_NAME_BYTES + strlen("…"));
    REQUIRE(dg_utf8_valid_prefix(text) == text.len);
    REQUIRE(medium != DG_MARKDOWN || !dg_str_has(text, "<!"));
    for (size_t i = 0; i < text.len; i++)
        REQUIRE((unsigned char)text.ptr[i] >= ' ' && !strchr(forbidden, text.ptr[i]));
}

static void require_json_string(struct dg_arena *arena, struct dg_str input)
{
    struct dg_buf buf = dg_buf_on(arena);
    const struct dg_node *node;
    struct dg_error err;

    dg_json_quote(&buf, input);
    REQUIRE(dg_json_parse(&node, arena, dg_buf_str(&buf), &err) == DG_OK);
    REQUIRE(dg_utf8_valid_prefix(input) < input.len || dg_str_eq(dg_node_string(node), input));
}

static void require_url_segment(struct dg_arena *arena, struct dg_str input)
{
    struct dg_buf buf = dg_buf_on(arena);

    dg_buf_puts(&buf, dg_url_encode(arena, input));
    REQUIRE(!strpbrk(dg_buf_str(&buf).ptr, " \n\"#&()/<>?`"));
    REQUIRE(dg_str_eq(dg_url_decode_form(arena, dg_buf_str(&buf)), input));
}

void fuzz_escape(struct dg_arena *arena, struct dg_str input)
{
    require_inert(arena, input, DG_PLAIN, "\x7f");
    require_inert(arena, input, DG_MARKDOWN, "\x7f`|");
    require_inert(arena, input, DG_HTML, "\x7f<>\"'");
    require_json_string(arena, input);
    require_url_segment(arena, input);
}
