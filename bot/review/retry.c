#include "bot/review/retry.h"

#include "vcs/clock/clock.h"

bool dg_may_pass(enum dg_status status)
{
    /* Even a refusal may: a new pull request can be missing for a while, and a token be renewed. */
    return status != DG_OK && status != DG_EINVAL && status != DG_ELIMIT;
}

bool dg_is_interruption(enum dg_status status)
{
    return status == DG_EBUSY || status == DG_ESTOPPED;
}

int64_t dg_back_off_ms(const struct dg_limits *limits, int64_t failures)
{
    int64_t delay = limits->retry_ms;

    while (--failures > 0 && delay < DG_LONGEST_BACK_OFF_MS)
        delay = delay * 2 < DG_LONGEST_BACK_OFF_MS ? delay * 2 : DG_LONGEST_BACK_OFF_MS;
    /* Up to a quarter less, so that jobs which failed together do not return together. */
    return delay - dg_steady_ms() * 7919 % (delay / 4 + 1);
}
