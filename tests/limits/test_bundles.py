"""`nodgate verify` on a real bundle in which one entry has become a bomb."""

import zipfile
from pathlib import Path

from .capped import MIB, Cap, CappedTest


class BundlesTest(CappedTest):
    daemon_cap = Cap(512, 30)

    def exported(self) -> Path:
        self.works(self.nodgate("run", "--name", "sample", "--", "echo", "hello"))
        self.works(self.nodgate("export", "sample", "-o", self.home / "whole.zip"))
        self.works(self.nodgate("verify", self.home / "whole.zip"))
        return self.home / "whole.zip"

    def test_bombs(self) -> None:
        whole = self.exported()
        rows = [
            ("manifest.json", b" " * MIB, 150, "limit of 8 MiB"),
            ("manifest.json", b"[" * MIB, 7, "manifest"),
            ("receipts.jsonl", b"x" * MIB, 150, "receipt"),
            ("receipts.jsonl", b"\n" * MIB, 150, "receipt"),
            ("receipts.jsonl", b"[" * MIB, 3, "receipt"),
            ("transcript.cast", b"x" * MIB, 150, "transcript.cast"),
            ("n" * 256, b"", 0, "limit of 255 bytes"),
        ]
        for name, piece, times, words in rows:
            with self.subTest(name[:20], piece=piece[:1]):
                bomb = self.home / "bomb.zip"
                with (
                    zipfile.ZipFile(whole) as source,
                    zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
                ):
                    for other in set(source.namelist()) - {name}:
                        target.writestr(other, source.read(other))
                    with target.open(name, "w") as entry:
                        for _ in range(times):
                            entry.write(piece)
                self.refuses(self.nodgate("verify", bomb), words)
