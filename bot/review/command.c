#include "bot/review/command.h"

#include "render/markdown.h"

static const char *const verbs[] = {"recheck", "help"};

static size_t run_of(struct dg_str text, char byte)
{
    size_t len = 0;

    while (len < text.len && text.ptr[len] == byte)
        len++;
    return len;
}

/* Tracks fenced code. *fence is the run that opened the block, or empty outside one. */
static bool is_code(struct dg_str *fence, struct dg_str line)
{
    struct dg_str text = dg_str_trim(line);
    size_t run = dg_str_starts(text, "`") ? run_of(text, '`') : run_of(text, '~');

    if (fence->len) {
        if (run >= fence->len && run == text.len && text.ptr[0] == fence->ptr[0])
            *fence = (struct dg_str){0};
        return true;
    }
    if (run >= 3 && !dg_str_has(dg_str_slice(text, run, text.len), "`"))
        *fence = dg_str_slice(text, 0, run);
    return fence->len || run_of(line, ' ') >= 4 || dg_str_starts(line, "\t");
}

struct dg_str dg_commands_in(struct dg_arena *arena, struct dg_str comment)
{
    struct dg_buf commands = dg_buf_on(arena);
    struct dg_str line, fence = {0};

    while (dg_str_split(&line, &comment, '\n')) {
        struct dg_str words = dg_str_trim(line);

        if (is_code(&fence, line) || !dg_str_eat(&words, "/driftgate "))
            continue;
        for (size_t i = 0; i < DG_COUNT(verbs); i++)
            if (dg_str_is(dg_str_trim(words), verbs[i]) &&
                !dg_str_has(dg_buf_str(&commands), verbs[i]))
                dg_buf_printf(&commands, "%s\n", verbs[i]);
    }
    return dg_buf_str(&commands);
}

/* A reaction is a courtesy: the comment may be gone, or reactions switched off. */
static enum dg_status react(struct dg_review *review, const struct dg_comment *command,
                            const char *emoji, struct dg_error *err)
{
    enum dg_status st = dg_session_react(review->session, command->id, emoji, err);

    if (st == DG_OK || dg_is_interruption(st))
        return st;
    dg_log(DG_LOG_WARN, &review->scope, "reaction failed", "error", err->message);
    return DG_OK;
}

static enum dg_status help(struct dg_review *review, const struct dg_comment *command,
                           struct dg_error *err)
{
    const char *marker = dg_markdown_reply_marker(review->arena, command->id).ptr;
    struct dg_comment reply;

    DG_TRY(dg_session_find_comment(&reply, review->session, marker, 0, err));
    return dg_session_put_comment(&reply, review->session,
                                  dg_markdown_help(review->arena, command->id), err);
}

enum dg_status dg_commands_obey(bool *recheck, struct dg_review *review,
                                const struct dg_comment *command, struct dg_error *err)
{
    struct dg_str rest = command->body, verb;
    enum dg_access access;
    bool own;

    DG_TRY(dg_session_is_own(&own, review->session, command, err));
    if (own)
        return DG_OK;
    DG_TRY(dg_session_access(&access, review->session, command, err));

    bool allowed = access >= DG_ACCESS_WRITE;
    dg_log(DG_LOG_INFO, &review->scope, allowed ? "command accepted" : "command refused", "user",
           command->author.ptr, "command", dg_str_copy(review->arena, dg_str_trim(rest)).ptr);
    DG_TRY(react(review, command, allowed ? "eyes" : "confused", err));
    while (allowed && dg_str_split(&verb, &rest, '\n')) {
        if (dg_str_is(verb, "recheck"))
            *recheck = true;
        else if (dg_str_is(verb, "help"))
            DG_TRY(help(review, command, err));
    }
    return DG_OK;
}
