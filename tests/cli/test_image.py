"""The container image is built from only a part of the checkout."""

import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Context(unittest.TestCase):
    def test_the_build_names_no_file_that_the_image_leaves_out(self):
        context = Path(self.enterContext(tempfile.TemporaryDirectory()))
        ignored = (ROOT / ".dockerignore").read_text().split()
        for entry in ROOT.iterdir():
            if entry.name not in ignored:
                (context / entry.name).symlink_to(entry)
        done = subprocess.run(["cmake", "-S", context, "-B", context / "build"],
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
