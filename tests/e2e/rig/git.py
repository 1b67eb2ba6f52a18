"""A bare repository that tests write to without a work tree."""

from __future__ import annotations

import itertools
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Mapping, Optional, Union

# Path to new content; None deletes the file.
Changes = Mapping[str, Union[str, bytes, None]]

# Keeps the settings, hooks and proxies of whoever runs the tests out of them.
ENVIRONMENT = {
    "PATH": os.environ.get("PATH", os.defpath),
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_AUTHOR_NAME": "writer",
    "GIT_AUTHOR_EMAIL": "writer@example.test",
    "GIT_COMMITTER_NAME": "writer",
    "GIT_COMMITTER_EMAIL": "writer@example.test",
}

_serial = itertools.count(1)


class GitError(Exception):
    pass


def git(directory: Union[Path, str], *arguments: str, stdin: bytes = b"") -> str:
    done = subprocess.run(["git", "-C", str(directory), *arguments], input=stdin,
                          capture_output=True, env=ENVIRONMENT)
    if done.returncode:
        raise GitError(f"git {arguments[0]}: {done.stderr.decode(errors='replace')}")
    return done.stdout.decode().strip()


def _data(content: Union[str, bytes]) -> bytes:
    raw = content.encode() if isinstance(content, str) else content
    return b"data %d\n%s\n" % (len(raw), raw)


class BareRepository:
    def __init__(self, path: Path):
        self.path = path
        path.mkdir(parents=True)
        self.run("init", "--quiet", "--bare", "--template=")
        (path / "HEAD").write_text("ref: refs/heads/main\n")
        with open(path / "config", "a") as config:
            # The hosted forges serve any commit by its id.
            config.write("[uploadpack]\n\tallowAnySHA1InWant = true\n[gc]\n\tauto = 0\n")

    def run(self, *arguments: str, stdin: bytes = b"") -> str:
        return git(self.path, *arguments, stdin=stdin)

    def resolve(self, revision: str) -> Optional[str]:
        try:
            return self.run("rev-parse", "--verify", "--quiet", revision + "^{commit}")
        except GitError:
            return None

    def parents(self, sha: str) -> list[str]:
        return self.run("rev-parse", sha + "^@").split()

    def branches_holding(self, sha: str) -> list[str]:
        return self.run("branch", "--format=%(refname:short)", "--contains", sha).split()

    def set_ref(self, ref: str, sha: str) -> None:
        self.run("update-ref", ref, sha)

    def fetch(self, source: Union[Path, str], refspec: str) -> None:
        self.run("fetch", "--quiet", "--no-tags", str(source), refspec)

    def commit(self, branch: str, changes: Changes, parent: Optional[str], message: str) -> str:
        """Points `branch` at a new commit on top of `parent`, wherever it pointed before."""
        # Equal changes made within one second must still be different commits.
        when = int(time.time()) - 3600 + next(_serial)
        script = [f"commit refs/heads/{branch}\nmark :1\n"
                  f"committer writer <writer@example.test> {when} +0000\n".encode(),
                  _data(message)]
        if parent:
            script.append(f"from {parent}\n".encode())
        for path, content in changes.items():
            if content is None:
                script.append(f"D {path}\n".encode())
            else:
                script.append(f"M 100644 inline {path}\n".encode() + _data(content))
        script.append(b"\nget-mark :1\n")
        return self.run("fast-import", "--quiet", "--force", stdin=b"".join(script))

    def merge(self, base: str, head: str, ref: str) -> Optional[str]:
        """Points `ref` at a merge of commit `head` into `base`. None on a conflict."""
        with tempfile.TemporaryDirectory(dir=self.path.parent) as tree:
            git(tree, "clone", "--quiet", "--shared", "--no-checkout", str(self.path), ".")
            git(tree, "checkout", "--quiet", "--detach", self.run("rev-parse", base))
            try:
                git(tree, "merge", "--quiet", "--no-ff", "--no-edit", head)
            except GitError:
                return None
            self.fetch(tree, f"+HEAD:{ref}")
        return self.resolve(ref)
