/* retry.h: which failures are tried again, and when. */
#ifndef DG_RETRY_H
#define DG_RETRY_H

#include "config/settings.h"

enum { DG_LONGEST_BACK_OFF_MS = 5 * 60 * 1000 };

/* Whether trying again could end otherwise. */
bool dg_may_pass(enum dg_status status);

/* Whether the work was only put off, by a rate limit or a shutdown. That uses up no try. */
bool dg_is_interruption(enum dg_status status);

/* How long to wait after this many tries have failed. */
int64_t dg_back_off_ms(const struct dg_limits *limits, int64_t failures);

#endif
