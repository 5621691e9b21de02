"""The largest transcript. CTest leaves this out, since it writes 2 GiB: docs/limits.md has the command."""

from functools import partial

from support.stage import until

from .capped import Cap
from .constants import limit
from .live import LiveTest


class TranscriptTest(LiveTest):
    daemon_cap = Cap(512, 120)

    def shows(self, text: str) -> bool:
        return text in self.works(self.nodgate("screen", self.run_id))

    def test_a_run_is_stopped_past_it(self) -> None:
        # In steps, each of which ends in a dot.
        steps = 16
        step = f"head -c {limit('daemon:largestTranscript') // steps - 1} /dev/zero; printf .; "
        run = self.detach("--", "sh", "-c", f"stty -echo; {step * steps} read go; printf .; sleep 900")
        for count in range(1, steps + 1):
            until(partial(self.shows, "." * count), "more output", pause=1)
        self.assertEqual(self.query("show", run)["state"], "running")
        self.works(self.nodgate("send", run, "go"))
        self.nodgate("wait", run)
        self.assertIn("reached the limit of 2 GiB", self.works(self.nodgate("events", run)))
        self.assertTrue(self.query("show", run)["sealed"])
