"""Workspaces of 1 GiB. CTest leaves these out, since each takes seconds: docs/limits.md has the command."""

from .capped import MIB
from .constants import limit
from .git_jobs import GitJobsTest, fill, sparse

SNAPSHOT = limit("workspace:maxSnapshotBytes")


class LargeWorkspacesTest(GitJobsTest):
    def test_new_content_of_a_snapshot(self) -> None:
        root = self.prepare()
        for number in range(64):
            sparse(root / f"f{number}", SNAPSHOT // 64, b"%d" % number)
        (root / "more").write_text("x")
        self.refuses(self.ask("checkpoint", workspace=self.workspace), "limit of 1024 MiB")

    def test_files_at_the_start_in_place(self) -> None:
        fill(self.repo / "a", SNAPSHOT // MIB - 1, size=MIB)
        for name, size in (("b-before", MIB + 1), ("c-past", MIB + 1), ("d-at", MIB)):
            sparse(self.repo / name, size)
        self.prepare("in_place")
        self.assertIn("Left out of the diff because of its size: c-past.", self.workspace["warnings"])

    def test_uncommitted_work_at_the_limit(self) -> None:
        fill(self.repo, SNAPSHOT // MIB, size=MIB)
        self.assertEqual(self.preflight(uncommitted=True)["type"], "done")
