"""Headless Chromium, which can reach nothing but loopback."""

from __future__ import annotations

import html.parser
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Optional

from .wait import PATIENCE

MISSING = "Chromium was not found: put chromium on PATH"
OPTIONS = ["--headless", "--no-sandbox", "--disable-gpu", "--no-first-run", "--hide-scrollbars",
           "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
           "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--enable-logging=stderr"]


def find_chromium() -> Optional[str]:
    return shutil.which("chromium") or shutil.which("chromium-browser")


class Page(html.parser.HTMLParser):
    """The document as the browser built it."""

    def __init__(self, executable: str, url: str, screenshot: Optional[Path] = None,
                 size: str = "1100,1400", dark: bool = False):
        super().__init__()
        self.tags: list[str] = []
        self.attributes: list[tuple[str, Optional[str]]] = []
        self.text = ""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
            done = subprocess.run(
                [executable, *OPTIONS, f"--user-data-dir={profile}", f"--window-size={size}",
                 *(["--blink-settings=preferredColorScheme=0"] if dark else []),
                 *([f"--screenshot={screenshot}"] if screenshot else []), "--dump-dom", url],
                capture_output=True, encoding="utf-8", errors="replace", timeout=2 * PATIENCE)
        self.complaints = [line for line in done.stderr.splitlines() if ":CONSOLE" in line]
        self.feed(done.stdout)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, Optional[str]]]) -> None:
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data: str) -> None:
        self.text += data
