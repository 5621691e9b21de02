"""The largest transcript. CTest leaves this out, since it writes 2 GiB: docs/limits.md has the command."""

from .capped import Cap
from .constants import limit
from .live import LiveTest


class TranscriptTest(LiveTest):
    daemon_cap = Cap(512, 120)

    def test_a_run_is_stopped_past_it(self) -> None:
        most = limit("daemon:largestTranscript")
        script = f"stty -echo; head -c {most - 4} /dev/zero; printf full; read go; printf .; sleep 900"
        run = self.detach("--", "sh", "-c", script)
        self.await_that(lambda: "full" in self.nodgate("screen", run).text, "the output", pause=1)
        self.assertEqual(self.query("show", run)["state"], "running")
        self.works(self.nodgate("send", run, "go"))
        self.nodgate("wait", run)
        self.assertIn("reached the limit of 2 GiB", self.works(self.nodgate("events", run)))
        self.assertTrue(self.query("show", run)["sealed"])
