#include "bot/review/command.h"
#include "render/markdown.h"
#include "tests/unit/support/support.h"

static const struct {
    const char *why, *comment, *commands;
} comments[] = {
    {"alone", "/driftgate recheck", "recheck\n"},
    {"among other lines", "Fixed.\r\n\r\n  /driftgate   recheck \r\nThanks", "recheck\n"},
    {"each once", "/driftgate help\n/driftgate recheck\n/driftgate help", "help\nrecheck\n"},
    {"in a sentence", "try /driftgate recheck", ""},
    {"with more words", "/driftgate recheck please", ""},
    {"a longer word", "/driftgate rechecks\n/driftgaterecheck", ""},
    {"quoted", "> /driftgate recheck", ""},
    {"indented as code", "    /driftgate recheck", ""},
    {"fenced", "````\n```\n/driftgate recheck\n````\n/driftgate help", "help\n"},
    {"fenced by tildes", "~~~sh\n/driftgate recheck", ""},
    {"after a span that only looks like a fence", "```a```\n/driftgate help", "help\n"},
};

START_TEST(a_command_stands_alone_on_a_line)
{
    struct dg_str got = dg_commands_in(arena, dg_cstr(comments[_i].comment));

    ck_assert_msg(dg_str_is(got, comments[_i].commands), "%s: %s", comments[_i].why, got.ptr);
}
END_TEST

START_TEST(the_help_text_is_no_command)
{
    ASSERT_HAS(dg_markdown_help(arena, 1), "/driftgate recheck");
    ASSERT_STR(dg_commands_in(arena, dg_markdown_help(arena, 1)), "");
}
END_TEST

START_TEST(the_back_off_doubles_up_to_five_minutes)
{
    const struct dg_limits limits = {.retry_ms = 2000};
    const int64_t nominal[] = {[1] = 2000, [2] = 4000, [5] = 32000, [99] = 300000};

    for (int64_t failures = 1; failures < (int64_t)DG_COUNT(nominal); failures++) {
        int64_t delay = dg_back_off_ms(&limits, failures);

        if (nominal[failures])
            ck_assert(delay <= nominal[failures] && delay >= nominal[failures] * 3 / 4);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE(tests, a_command_stands_alone_on_a_line, comments);
    tcase_add_test(tests, the_help_text_is_no_command);
    tcase_add_test(tests, the_back_off_doubles_up_to_five_minutes);
}
