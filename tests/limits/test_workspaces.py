"""What a workspace takes from the user's tree, and what a snapshot or a patch takes from the agent's."""

import hashlib
import os

from .capped import MIB, Cap
from .constants import limit
from .git_jobs import GitJobsTest, fill, id_of_zeros, sparse

FILE = limit("workspace:maxFileBytes")
SNAPSHOT = limit("workspace:maxSnapshotBytes")


class WorkspacesTest(GitJobsTest):
    def test_a_changed_file(self) -> None:
        file = self.prepare() / "large"
        for size in (FILE + 1, 100 * FILE):
            sparse(file, size)
            self.refuses(self.ask("diff", workspace=self.workspace), "limit of 100 MiB for a changed file")
        sparse(file, FILE)
        self.assertEqual(self.checkpoint()["changed_files"], 1)

    def test_the_size_of_a_patch(self) -> None:
        most = limit("workspace:maxPatchBytes")
        files = [self.repo / f"f{number}" for number in range(most // MIB + 1)]
        files[0].write_text("x" * (MIB - 200) + "\n")
        for file in files[1:]:
            os.link(files[0], file)
        self.prepare("in_place")
        for file in files[1:]:
            file.unlink()
        cap = Cap(1024, 20)
        self.assertIn(
            self.done("diff", cap, workspace=self.workspace)["bytes"], range(most - MIB // 10, most)
        )
        files[0].unlink()
        self.refuses(self.ask("diff", cap, workspace=self.workspace), "limit of 256 MiB")

    def test_the_files_of_a_patch(self) -> None:
        root = self.prepare()
        most = limit("workspace:maxChangedFiles")
        self.repeat(fill(self.folder / "names", most // 20), *(root / f"d{number}" for number in range(20)))
        self.assertEqual(len(self.changed()), most)
        (root / "more").touch()
        self.refuses(self.ask("diff", workspace=self.workspace), "limit of 100000 files")

    def test_the_file_list_of_a_patch(self) -> None:
        # In JSON a control character takes six bytes, and each of these files 18,070.
        deep = self.prepare().joinpath(*["\1" * 249] * 12)
        fill(deep, 3720)
        self.refuses(self.ask("diff", workspace=self.workspace), "limit of 64 MiB")

    def test_uncommitted_work(self) -> None:
        fill(self.repo, SNAPSHOT // MIB, size=MIB)
        (self.repo / "more").write_text("x")
        self.refuses(self.preflight(uncommitted=True), "uncommitted files are larger than the limit of 1024")

    def test_names_in_the_tree(self) -> None:
        (self.repo / ".gitignore").write_text("*.o\n")
        self.user.commit_all()
        root = self.prepare()
        most = limit("workspace:maxWalkedNames")
        self.repeat(fill(self.folder / "names", most // 200 - 2, ".o"), *(root / f"d{n}" for n in range(200)))
        fill(root, 200 - len([".git", ".gitignore"]), ".o")
        (root / "more").touch()
        self.refuses(self.ask("diff", workspace=self.workspace), "more than 2000000 files")

    def test_a_file_at_the_start_in_place(self) -> None:
        sparse(self.repo / "at", FILE)
        sparse(self.repo / "past", FILE + 1)
        self.prepare("in_place")
        self.assertIn("Left out of the diff because of its size: past.", self.workspace["warnings"])

    def test_uncommitted_and_lfs_files(self) -> None:
        (self.repo / ".gitattributes").write_text("lfs-* filter=lfs\n")
        sizes = {"at": FILE, "past": FILE + 1}
        pointers = {}
        for name, size in sizes.items():
            digest = hashlib.sha256(bytes(size)).hexdigest()
            pointers[name] = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {size}\n"
            (self.repo / f"lfs-{name}").write_text(pointers[name])
            (self.repo / name).write_text("as at HEAD")
        self.user.commit_all()
        for name, size in sizes.items():
            sparse(self.repo / name, size)
        root = self.prepare(uncommitted=True)
        self.assertEqual(((root / "at").stat().st_size, (root / "past").read_text()), (FILE, "as at HEAD"))
        self.assertRegex(str(self.workspace["warnings"]), r"larger than 100 MiB .* the run: past\.")

        for name, size in sizes.items():
            sparse(self.repo / f"lfs-{name}", size)
        root = self.prepare()
        self.assertEqual((root / "lfs-at").stat().st_size, FILE)
        self.assertEqual((root / "lfs-past").read_text(), pointers["past"])
        self.assertIn("not their content: lfs-past.", str(self.workspace["warnings"]))

    def test_paths(self) -> None:
        root = self.prepare()
        long = ("l" * 249 + "/") * 12
        long += "f" * (limit("workspace:maxPathBytes") - len(long))
        deep = "d/" * limit("workspace:maxFolderDepth")
        for path in (f"{deep}f", f"{deep}d/f", long, f"{long}f"):
            sparse(root / path, 1)
        diff = self.diff()
        self.assertEqual([file["path"] for file in diff["files"]], [f"{deep}f", long])
        self.assertRegex(str(diff["warnings"]), "the path is too long: d/d/[^ ]*, lll")
        self.done("land", workspace=self.workspace, tree=self.checkpoint()["tree"], branch="landed")
        self.assertEqual(self.user.git("ls-tree", "-r", "--name-only", "landed").split(), [f"{deep}f", long])
        self.done("restore", workspace=self.workspace, tree=self.workspace["base_tree"])
        self.assertEqual(self.changed(), [])

    def test_lines_of_a_file(self) -> None:
        most = limit("workspace:maxComparedLines")
        for name, lines in (("at", most), ("past", most + 1)):
            (self.repo / name).write_text("x\n" * lines)
        root = self.prepare("in_place")
        for name, lines in (("at", most), ("past", most + 1)):
            (root / name).write_text("x\n" * (lines - 1) + "y\n")
        found = [(file["binary"], file["added"]) for file in self.diff()["files"]]
        self.assertEqual(found, [(False, 1), (True, 0)])

    def test_rule_files(self) -> None:
        most = limit("workspace:maxRuleFileBytes")
        for name in ("at", "past"):
            sparse(self.repo / name / "text", 2, b"a\n")
        self.user.commit_all()
        root = self.prepare()
        for name, size in (("at", most), ("past", most + 1)):
            (root / name / ".gitignore").write_text(".git*\nmade\n".ljust(size, "#"))
            (root / name / ".gitattributes").write_text("text text\n".ljust(size, "#"))
            (root / name / "text").write_bytes(b"a\r\n")
            (root / name / "made").touch()
        self.assertEqual(self.changed(), ["past/.gitattributes", "past/.gitignore", "past/made", "past/text"])

    def test_the_agents_index(self) -> None:
        (self.repo / ".gitignore").write_text("forced\n")
        self.user.commit_all()
        root = self.prepare()
        (root / "forced").touch()
        self.agent.git("add", "--force", "forced")
        most = limit("workspace:maxIndexBytes")
        for size, changed in ((most, ["forced"]), (most + 1, []), (100 * most, [])):
            os.truncate(root / ".git/index", size)
            self.assertEqual(self.changed(), changed)

    def test_names_in_ignored_folders(self) -> None:
        (self.repo / ".gitignore").write_text("/*/\n")
        for folder in ("node_modules", "y", "z"):
            sparse(self.repo / folder / "local.conf", 1)
        self.user.commit_all()
        most = limit("workspace:maxSurveyedNames")
        self.repeat(fill(self.folder / "names", most // 100 - 2), *(self.repo / f"a/{n}" for n in range(100)))
        fill(self.repo / "a/rest", 100 - len(["a", "rest", "node_modules", "y"]))

        def copied(*patterns: str) -> list[str]:
            return sorted(path.parent.name for path in self.prepare(copy=patterns).glob("*/local.conf"))

        self.assertEqual(copied("*.conf"), ["y"])
        self.assertIn("more than 200000 files, so not all were searched, from z on", str(self.workspace))
        self.assertEqual(copied("z/*.conf", "node_modules/*.conf"), ["node_modules", "z"])

    def test_hidden_files(self) -> None:
        rest = limit("workspace:maxHiddenBytes") - 2 * FILE
        sizes = {"a": FILE + 1, "b": FILE, "c": FILE, "d": rest, "e": MIB + 1, "f": MIB}
        for name, size in sizes.items():
            sparse(self.repo / f"{name}.hidden", size)
        twins = self.user.tree({name: id_of_zeros(sizes[name]) for name in "abef"})
        self.user.move_head(self.user.commit(twins, self.user.head()))
        self.assertEqual([file["path"] for file in self.preflight(hide=["*.hidden"])["exposed"]], ["b", "f"])

    def test_exposed_files(self) -> None:
        most = limit("workspace:maxSecretFileBytes")
        for name, size in (("at.env", most), ("past.env", most + 1), ("past.p12", most + 1)):
            (self.repo / name).write_text("WORD=plum\n".ljust(size, "#"))
        self.user.commit_all()
        self.assertEqual([file["path"] for file in self.preflight()["exposed"]], ["at.env", "past.p12"])

        fill(self.repo / "stores", 999, ".p12")
        self.user.commit_all()
        found = self.preflight()
        self.assertEqual((len(found["exposed"]), len(found["fix"])), (100, 1000))
        self.assertIn("901 more visible files", str(found["warnings"]))
