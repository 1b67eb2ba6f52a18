#include "analysis/base/digest.h"

#include <openssl/sha.h>

struct dg_digest dg_digest_of(struct dg_str bytes)
{
    unsigned char raw[SHA256_DIGEST_LENGTH];
    struct dg_digest digest;

    /* It fails only for want of memory, which is fatal everywhere. */
    if (!SHA256((const unsigned char *)bytes.ptr, bytes.len, raw))
        abort();
    dg_hex_encode(digest.hex, raw, sizeof raw);
    return digest;
}

void dg_digest_part(struct dg_buf *buf, struct dg_str text)
{
    dg_buf_printf(buf, "%zu:", text.len);
    dg_buf_add(buf, text);
}

void dg_hex_encode(char *out, const unsigned char *bytes, size_t len)
{
    static const char digits[] = "0123456789abcdef";

    for (size_t i = 0; i < len; i++) {
        *out++ = digits[bytes[i] >> 4];
        *out++ = digits[bytes[i] & 0xF];
    }
    *out = '\0';
}
