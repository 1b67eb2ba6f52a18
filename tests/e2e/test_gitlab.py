"""What is particular to GitLab: a status blocks only from inside the right pipeline."""

from rig import shop
from rig.case import Case
from rig.forge import CHECK
from rig.gitlab import GitLab


class Placement(Case):
    forge_class = GitLab

    def assert_blocks_from(self, pull, pipeline):
        """The project's own jobs pass, so nothing but the bot stands in the way."""
        self.forge.finish_pipeline(pipeline)
        self.daemon.settle()
        self.assertEqual(pipeline.state_of(CHECK), "failed")
        self.assertFalse(pull.merge())
        self.assertNotIn("cannot block", self.report(pull).body)
        self.assertEqual(self.forge.unfinished(), [])

    def assert_joins_the_projects_own_pipeline(self, kind):
        self.start()
        self.forge.ci = kind
        pull = self.blocked_pull()
        self.assert_blocks_from(pull, self.forge.pipelines.all[0])

        pull.push(shop.FIX)
        self.assert_passes(pull)
        # A pipeline of the bot's own could turn the merge request green before CI has finished.
        _, second = self.forge.pipelines.all
        self.assertEqual(second.state_of(CHECK), "success")
        self.assertFalse(pull.merge())
        self.forge.finish_pipeline(second)
        self.assertTrue(pull.merge())

    def test_the_status_joins_a_branch_pipeline(self):
        self.assert_joins_the_projects_own_pipeline("branch")

    def test_the_status_joins_a_merge_request_pipeline(self):
        self.assert_joins_the_projects_own_pipeline("detached")

    def test_the_status_joins_a_merged_results_pipeline(self):
        self.assert_joins_the_projects_own_pipeline("merged")

    def test_another_branchs_pipeline_for_the_same_commit_is_left_alone(self):
        self.start()
        sha = self.repository.push("feature", shop.RENAME)
        own = self.forge.pipelines.create(self.repository, sha, "feature", "push")
        newer = self.forge.pipelines.create(self.repository, sha, "experiment", "push")
        pull = self.repository.open_pull("feature")
        self.assert_fails(pull)
        self.assert_blocks_from(pull, own)
        self.assertEqual(newer.jobs, {})

    def test_the_previous_commits_merged_results_pipeline_is_left_alone(self):
        self.start()
        self.forge.ci = "merged"
        pull = self.blocked_pull()
        self.forge.ci = None
        pull.push(shop.FIX)
        self.assert_passes(pull)
        self.assertEqual(self.forge.pipelines.all[0].state_of(CHECK), "failed")

    def test_a_pipeline_that_is_slow_to_appear_is_waited_for(self):
        self.start(limits={"pipeline_wait_seconds": 60})
        pull = self.propose(shop.RENAME)
        self.daemon.until(lambda: self.forge.requested("read_pull"), "the bot to look")
        pipeline = self.forge.start_pipeline(pull, "detached")
        self.assert_fails(pull)
        self.assertEqual(self.forge.pipelines.all, [pipeline])

    def test_the_verdict_follows_to_each_newer_pipeline(self):
        self.start()
        pull = self.blocked_pull()
        for kind in ("branch", "detached", "merged"):
            with self.subTest(kind):
                self.assert_blocks_from(pull, self.forge.start_pipeline(pull, kind))
        self.assertEqual(len(self.forge.requested("create_comment", "edit_comment")), 1)

    def test_a_pipeline_that_appears_in_mid_run_leaves_no_job_stuck(self):
        self.start()
        self.forge.ci = "branch"
        pull, fetch = self.propose_and_hold(shop.RENAME)
        first = self.forge.pipelines.all[0]
        self.assertIn(first.state_of(CHECK), ("pending", "running"))
        second = self.forge.start_pipeline(pull, "detached")
        fetch.release()
        self.assert_blocks_from(pull, second)

    def test_the_bots_own_status_does_not_set_it_off_again(self):
        self.start()
        pull = self.blocked_pull()
        self.assertIn("Pipeline Hook", [each.event for each in self.forge.outbox.sent])
        self.assertEqual([status.outcome for status in pull.statuses()], ["pending", "failed"])

    def test_a_job_that_is_running_already_is_no_error(self):
        self.start(limits={"attempts": 1})
        sha = self.repository.push("feature", shop.RENAME)
        pipeline = self.forge.pipelines.create(self.repository, sha, "feature", "push")
        self.forge.pipelines.set_job(pipeline, CHECK, "running")
        pull = self.repository.open_pull("feature")
        self.assert_fails(pull)
        self.assertEqual(self.forge.requested("set_status")[0].status, 400)
        self.assert_blocks_from(pull, pipeline)

    def test_a_conflict_with_another_writer_is_retried(self):
        self.start()
        conflict = self.forge.faults.fail("set_status", 409, times=2, when=self.forge.is_verdict)
        self.blocked_pull()
        self.assertEqual((conflict.hits, self.forge.unfinished()), (2, []))

    def test_a_fork_with_a_pipeline_in_the_target_project_is_blocked_there(self):
        self.start()
        self.forge.ci = "detached"
        fork = self.repository.fork()
        del fork.roles[self.forge.bot]
        self.assert_blocks_from(self.blocked_pull(source=fork), self.forge.pipelines.all[0])

    def test_the_comment_warns_when_no_status_can_be_placed(self):
        self.start()
        fork = self.repository.fork()
        del fork.roles[self.forge.bot]
        pull = self.propose(shop.RENAME, source=fork)
        self.daemon.settle()
        self.assertIn("`LedgerService`", self.report(pull).body)
        self.assertIn("cannot block", self.report(pull).body)

    def test_the_comment_warns_when_pipelines_need_not_succeed(self):
        self.start()
        self.repository.protected = False
        pull = self.blocked_pull()
        self.assertIn("cannot block", self.report(pull).body)
        self.assertTrue(pull.merge())
