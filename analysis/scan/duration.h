/* duration.h: ISO 8601 durations of a fixed length, P[nD][T[nH][nM][nS]]. */
#ifndef DG_DURATION_H
#define DG_DURATION_H

#include "analysis/doc/node.h"

/* Reads one as milliseconds, in the manner of expect.h. A number may have decimals. */
enum dg_status dg_expect_duration(int64_t *out, const struct dg_node *node, struct dg_error *err);

#endif
