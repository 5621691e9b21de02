from nodgate import ApiError

from .home import HomeTest


class PlacementTest(HomeTest):
    def test_a_place_is_refused_for_another_runtime(self) -> None:
        with self.assertRaisesRegex(ApiError, "--remote does not apply to the sandbox"):
            self.client.start(["true"], remote="ssh://one.invalid")
        with self.assertRaisesRegex(ApiError, "--browser-profile does not apply to the sandbox"):
            self.client.start(["true"], browser_profile="work")
        self.assertEqual(self.client.runs(), [])

    def test_a_target_that_is_no_place_runs_nothing(self) -> None:
        with self.assertRaisesRegex(ApiError, "nowhere"):
            self.client.start(["touch", "ran"], runtime="remote", remote="nowhere://one.invalid")
        self.assertEqual(list(self.home.rglob("ran")), [])
