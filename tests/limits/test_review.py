"""The agent's own commits and branches, and the flags of a diff."""

import struct
import zlib

from .capped import MIB
from .constants import limit
from .git_jobs import AUTHOR, GitJobsTest, id_of_zeros

FILE = limit("workspace:maxFileBytes")


def pack_entry(kind: int, content: bytes, distance: bytes = b"") -> bytes:
    """As gitformat-pack(5) has it, with the size in three bytes."""
    size = len(content)
    head = bytes([0x80 | kind << 4 | size & 15, 0x80 | size >> 4 & 127, size >> 11])
    return head + distance + zlib.compress(content)


def delta(before: int, after: int) -> bytes:
    """Makes `after` bytes out of copies of its base's first 64 KiB."""
    sizes = [bytes(size >> at & 127 | (at < 21) << 7 for at in (0, 7, 14, 21)) for size in (before, after)]
    return b"".join(sizes) + b"\x80" * (after >> 16) + b"\x90\x01" * (after & 0xFFFF)


class ReviewTest(GitJobsTest):
    def setUp(self) -> None:
        super().setUp()
        (self.prepare() / "work").write_bytes(b"")
        self.start = self.agent.head()
        self.tree = self.agent.tree({"work": self.agent.add("blob", b"")})

    def chain(self, count: int) -> list[str]:
        """Oldest first, and on no branch."""
        commit = f"commit refs/chain\ncommitter {AUTHOR}\ndata 0\n"
        first = f"{commit}from {self.start}\nM 644 inline work\ndata 0\n"
        self.agent.git("fast-import", "--quiet", stdin=first + commit * (count - 1))
        return self.agent.git("rev-list", "--reverse", f"{self.start}..refs/chain").split()

    def land(self, head: str) -> tuple[int, str]:
        """How many commits would land, and the warnings."""
        self.agent.move_head(head)
        tree = self.checkpoint()["tree"]
        landed = self.done("land", workspace=self.workspace, tree=tree, branch="landed", dry_run=True)
        return landed["commits"], " ".join(landed["warnings"])

    def assert_squashed(self, head: str, words: str) -> None:
        commits, warnings = self.land(head)
        self.assertEqual(commits, 1)
        self.assertRegex(warnings, f"squashed into one commit.*{words}")

    def commit_packed(self, size: int, deltas: int, name: str = "pack-zeros") -> str:
        """Of a file of zeros, packed as a chain of deltas that each unpack to all of it."""
        entries = [pack_entry(3, bytes(65536))]
        for before in [65536] + [size] * (deltas - 1):
            entries.append(pack_entry(6, delta(before, size), bytes([len(entries[-1])])))
        blob = id_of_zeros(size)
        pack = b"PACK" + struct.pack(">II", 2, len(entries)) + b"".join(entries)
        fan_out = struct.pack(">256I", *(first >= int(blob[:2], 16) for first in range(256)))
        place = bytes.fromhex(blob) + struct.pack(">II", 0, len(pack) - len(entries[-1]))
        (self.agent.root / f".git/objects/pack/{name}.pack").write_bytes(pack)
        (self.agent.root / f".git/objects/pack/{name}.idx").write_bytes(b"\xfftOc\0\0\0\2" + fan_out + place)
        return self.agent.commit(self.agent.tree({"large": blob}), self.start)

    def test_the_number_of_commits(self) -> None:
        most = limit("review:maxCarriedCommits")
        commits = self.chain(most + 1)
        self.assertEqual(self.land(commits[most - 1]), (most, ""))
        self.assert_squashed(commits[most], "more than 1000 commits")

    def test_the_size_of_a_commit(self) -> None:
        self.assertEqual(self.land(self.agent.commit(self.tree, self.start, MIB)), (1, ""))
        self.assert_squashed(self.agent.commit(self.tree, self.start, MIB + 1), "larger than 1 MiB")

    def test_a_committed_file_and_all_that_is_read(self) -> None:
        fitting = limit("review:maxUnpackedBytes") // (2 * MIB) - 1
        self.assert_squashed(self.commit_packed(FILE + 1, 1), "a file larger than the limit of 100 MiB")
        self.assert_squashed(self.commit_packed(2 * MIB, fitting + 1), "limit of 1024 MiB")
        self.assertEqual(self.land(self.commit_packed(2 * MIB, fitting))[0], 2)

    def test_packs(self) -> None:
        folder = self.agent.root / ".git/objects/pack"
        start = self.agent.git("cat-file", "commit", self.start)
        for file in folder.iterdir():
            file.unlink()
        self.agent.add("commit", f"{start}\n".encode())
        self.agent.tree({})
        for number in range(limit("review:maxAgentPacks") + 1):
            (folder / f"pack-{number}.idx").touch()
        # Packs are tried in the folder's own order.
        first, *_, last = folder.iterdir()
        head = self.commit_packed(65536, 1, last.stem)
        self.assert_squashed(head, "lacks the object")
        first.unlink()
        self.assertEqual(self.land(head)[0], 2)

    def test_branches(self) -> None:
        [tip] = self.chain(1)
        most = limit("review:maxAgentBranches")
        for count in (most, most + 1):
            lines = (f"{tip} refs/heads/b{number}\n" for number in range(count))
            (self.agent.root / ".git/packed-refs").write_text("".join(lines))
            self.assertIn(f"b0, b1, b10 and {most - 3} more", str(self.checkpoint()["other_work"]))

    def test_the_search_for_a_tip(self) -> None:
        commits = self.chain(limit("review:maxSearchedCommits"))
        self.agent.move_head(commits[-1])
        # The run's start is among the commits that are searched.
        for name, commit in (("beyond", commits[0]), ("within", commits[1])):
            (self.agent.root / ".git/refs/heads" / name).write_text(f"{commit}\n")
        self.assertEqual(
            self.checkpoint()["other_work"], ["Other branches hold commits of their own: beyond."]
        )

    def test_flagged_secrets(self) -> None:
        (self.agent.root / "work").write_text(("glpat-" + "k3Vq8ZrT1xWb6NcY0dHs\n") * 11)
        [file] = self.diff()["files"]
        self.assertEqual(
            [flag["reason"].split()[1] for flag in file["flags"]], [str(n) for n in range(1, 11)]
        )
