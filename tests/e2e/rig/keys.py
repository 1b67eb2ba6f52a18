"""Throwaway keys and certificates from the openssl command, and RS256 verification."""

from __future__ import annotations

import base64
import functools
import hashlib
import json
import re
import ssl
import subprocess
from pathlib import Path
from typing import Any

# The DER prefix that names SHA-256 in a PKCS #1 v1.5 signature (RFC 8017, section 9.2).
_SHA256_INFO = bytes.fromhex("3031300d060960864801650304020105000420")


def _openssl(*arguments: Any, stdin: str = "") -> str:
    return subprocess.run(["openssl", *map(str, arguments)], input=stdin, text=True,
                          capture_output=True, check=True).stdout


def _decode(part: str) -> bytes:
    return base64.urlsafe_b64decode(part + "=" * (-len(part) % 4))


class RsaKey:
    def __init__(self) -> None:
        # GitHub hands out PKCS #1 keys, which OpenSSL 3 writes only when asked to.
        traditional = [] if _openssl("version").startswith("OpenSSL 1.") else ["-traditional"]
        self.pem = _openssl("genrsa", *traditional, 2048)
        self.modulus = int(_openssl("rsa", "-noout", "-modulus", stdin=self.pem).split("=")[1], 16)

    def verify_jwt(self, token: str) -> dict[str, Any]:
        """Returns the claims of a JWT that this key signed. Raises ValueError for any other."""
        if not re.fullmatch(r"[\w-]+\.[\w-]+\.[\w-]+", token):
            raise ValueError("not three parts of unpadded base64url")
        header, claims, signature = token.split(".")
        if json.loads(_decode(header)).get("alg") != "RS256":
            raise ValueError("the algorithm is not RS256")
        digest = _SHA256_INFO + hashlib.sha256(f"{header}.{claims}".encode()).digest()
        expected = b"\x00\x01" + b"\xff" * (256 - len(digest) - 3) + b"\x00" + digest
        signed = pow(int.from_bytes(_decode(signature), "big"), 65537, self.modulus)
        if signed.to_bytes(256, "big") != expected:
            raise ValueError("the signature does not match")
        return json.loads(_decode(claims))


@functools.lru_cache(maxsize=None)
def app_key() -> RsaKey:
    """One key for each process, because making one takes longer than most tests do."""
    return RsaKey()


def private_ca(directory: Path) -> tuple[Path, ssl.SSLContext]:
    """A new authority's certificate file, and a server context for localhost that it signed."""
    ca, ca_key = directory / "ca.pem", directory / "ca.key"
    leaf, leaf_key = directory / "localhost.pem", directory / "localhost.key"
    extensions = directory / "localhost.ext"
    extensions.write_text("subjectAltName = DNS:localhost\nextendedKeyUsage = serverAuth\n")
    new_key = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout")
    _openssl("req", "-x509", *new_key, ca_key, "-subj", "/CN=driftgate test CA", "-days", 2,
             "-addext", "keyUsage = critical, keyCertSign", "-out", ca)
    request = _openssl("req", "-new", *new_key, leaf_key, "-subj", "/CN=localhost")
    _openssl("x509", "-req", "-CA", ca, "-CAkey", ca_key, "-set_serial", 2, "-days", 2,
             "-extfile", extensions, "-out", leaf, stdin=request)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(leaf, leaf_key)
    return ca, context
