"""State is for its owner alone."""

import os
from pathlib import Path

from upgrade import busy
from upgrade.user import UserTest


def is_open(path: Path) -> bool:
    return not path.is_symlink() and path.stat().st_mode & 0o077 != 0


class PrivacyTest(UserTest):
    def test_a_busy_home_in_the_xdg_layout_with_no_umask(self) -> None:
        user = self.user
        self.addCleanup(os.umask, os.umask(0))
        del user.environment["NODGATE_HOME"]
        data, config = user.root / ".local/share/nodgate", user.root / ".config/nodgate"
        busy.fill(user)
        user.cli("storage", "set", "--quota-total", "1TB")
        user.cli("demo")
        user.start("live", "sleep 600", "--cache", "npm")
        held = [path for top in (data, config) for path in (top, *top.rglob("*"))]
        self.assertGreater(len(held), 300)
        # What a run sees keeps the modes that its programs expect, inside a folder that is closed.
        seen_by_runs = ("runs/*", "workflows/*", "caches/*/*", "demo/*", "skills")
        shells = {folder for pattern in seen_by_runs for folder in data.glob(pattern)}
        self.assertEqual([path for path in held if shells.isdisjoint(path.parents) and is_open(path)], [])
        self.assertEqual([path for path in held if path.lstat().st_uid != os.geteuid()], [])
        self.assertFalse(is_open(user.root / ".local"))

    def test_folders_that_are_too_open_are_closed(self) -> None:
        user = self.user
        del user.environment["NODGATE_HOME"]
        user.environment |= {"XDG_DATA_HOME": f"{user.root}/data", "XDG_CONFIG_HOME": f"{user.root}/config"}
        folders = [user.root / "data/nodgate", user.root / "config/nodgate"]
        for folder in folders:
            folder.mkdir(parents=True)
            folder.chmod(0o777)
        user.cli("ls")
        for folder in folders:
            self.assertFalse(is_open(folder))
            self.assertIn(f"{folder} was open to other users", (folders[0] / "daemon.log").read_text())

    def is_refused_and_untouched(self, cause: str) -> None:
        before = self.user.state.stat().st_mode, sorted(self.user.state.iterdir())
        complaint = self.user.cli("ls", status=1)
        self.assertIn(cause, complaint)
        self.assertIn("Set NODGATE_HOME", complaint)
        self.assertEqual((self.user.state.stat().st_mode, sorted(self.user.state.iterdir())), before)

    def test_a_folder_like_tmp_is_refused(self) -> None:
        self.user.state.mkdir()
        self.user.state.chmod(0o1777)
        self.is_refused_and_untouched("shared with other users")

    def test_what_other_users_own_is_refused(self) -> None:
        if os.geteuid() != 0:
            self.skipTest("only root can make another user's files")
        os.chown(self.user.write("state/grants.json", "{}"), 54321, -1)
        self.user.state.chmod(0o777)
        self.is_refused_and_untouched("shared with other users")
        os.chown(self.user.state, 54321, -1)
        self.is_refused_and_untouched("belongs to another user")
