/* digest.h: SHA-256, as lower-case hexadecimal. */
#ifndef DG_DIGEST_H
#define DG_DIGEST_H

#include "analysis/base/buf.h"

struct dg_digest {
    char hex[65];
};

struct dg_digest dg_digest_of(struct dg_str bytes);

/* Appends text with its length in front, so that no two lists of parts give the same bytes. */
void dg_digest_part(struct dg_buf *buf, struct dg_str text);

/* Writes two digits for each byte, and a NUL. */
void dg_hex_encode(char *out, const unsigned char *bytes, size_t len);

#endif
