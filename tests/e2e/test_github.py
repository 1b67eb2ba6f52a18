"""What is particular to GitHub: installation tokens, check runs, and checks named by base."""

from rig import shop
from rig.case import Case
from rig.github import GitHub
from rig.github_app import GitHubApp


class CheckPerBase:
    def test_two_pull_requests_with_one_head_keep_their_own_verdicts(self):
        self.start(check_per_base=True)
        self.repository.required_check = "driftgate/main"
        self.repository.push("staging", shop.RENAME)
        self.repository.push("feature", shop.HARMLESS, start="staging")
        into_main = self.repository.open_pull("feature", "main")
        self.assert_fails(into_main, "driftgate/main")
        into_staging = self.repository.open_pull("feature", "staging")
        self.assert_passes(into_staging, "driftgate/staging")
        self.assert_fails(into_main, "driftgate/main")
        self.assertEqual(into_main.statuses("driftgate"), [])
        self.assertFalse(into_main.merge())

    def test_a_new_base_turns_the_check_pending_before_anything_is_fetched(self):
        self.start()
        self.repository.push("staging", shop.RENAME)
        pull = self.propose(shop.HARMLESS, base="staging")
        self.assert_passes(pull)
        fetch = self.forge.faults.hang("git_refs")
        pull.retarget("main")
        self.wait_until_held(fetch)
        self.assertEqual(pull.status().outcome, "pending")
        self.assertFalse(pull.merge())


class WithToken(CheckPerBase, Case):
    forge_class = GitHub


class AsApp(CheckPerBase, Case):
    forge_class = GitHubApp

    def test_the_check_run_explains_itself_and_points_at_the_line(self):
        self.start()
        pull = self.propose(shop.RETYPE)
        self.assert_fails(pull)
        run = self.forge.check_run(pull)
        self.assertEqual(run.external_id, str(pull.number))
        self.assertIn("`LedgerService`", run.summary)
        failures = [(note["path"], note["start_line"]) for note in run.annotations
                    if note["annotation_level"] == "failure"]
        line = shop.line_of(shop.RETYPE[shop.PAYMENT], '"amount": {')
        self.assertEqual(set(failures), {(shop.PAYMENT, line)})

    def test_annotations_are_not_doubled_when_the_connection_drops(self):
        self.start(shop.contract("box.filed", [f"field{number}" for number in range(70)]))
        lost = self.forge.faults.drop_reply(
            "set_status", when=lambda request: request.json().get("output", {}).get("annotations"))
        pull = self.propose(shop.contract("box.filed", []))
        self.assert_fails(pull)
        self.assertEqual(lost.hits, 1)
        notes = [(note.get("title"), note["message"])
                 for note in self.forge.check_run(pull).annotations]
        self.assertGreaterEqual(len(notes), 50)
        self.assertEqual(len(notes), len(set(notes)))

    def test_a_check_run_whose_creation_went_unanswered_is_not_left_running(self):
        self.start()
        lost = self.forge.faults.drop_reply("set_status")
        self.blocked_pull()
        self.assertEqual((lost.hits, self.forge.unfinished()), (1, []))

    def test_the_rerun_button_works_for_a_fork_whose_events_list_no_pull_request(self):
        self.start()
        pull = self.blocked_pull(source=self.repository.fork())
        self.restart_with_no_memory()
        self.assert_runs_again(pull, lambda: self.forge.rerun(pull))
        self.assert_fails(pull)

    def test_rerunning_all_checks_works_with_and_without_a_fork(self):
        self.start()
        for source in (self.repository, self.repository.fork()):
            with self.subTest(source.name):
                pull = self.blocked_pull(source=source)
                self.assert_runs_again(pull, lambda: self.forge.rerun(pull, whole_suite=True))
                self.assert_fails(pull)

    def test_a_token_is_narrowed_to_one_repository_and_used_again(self):
        self.start()
        self.forge.create_repository("acme/payroll", shop.FILES)
        pull = self.blocked_pull()
        tokens = len(self.forge.grants)
        pull.push(shop.FIX)
        self.assert_passes(pull)
        listing, *others = self.forge.grants.values()
        self.assertEqual(listing.permissions, {"metadata": "read"})
        self.assertEqual([grant.repositories for grant in others],
                         [[self.repository]] * (tokens - 1))

    def test_each_repository_gets_a_token_that_reaches_it(self):
        self.start()
        self.blocked_pull()
        self.repository = self.forge.create_repository("acme/depot", shop.FILES)
        self.assert_passes(self.propose(shop.HARMLESS))

    def test_a_token_that_stops_working_is_replaced(self):
        self.start()
        pull = self.blocked_pull()
        self.forge.expire_tokens()
        pull.push(shop.FIX)
        self.assert_passes(pull)
