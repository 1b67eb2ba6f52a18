"""Settings, and the command that reviews one pull request with no listener."""

import re

from rig import shop
from rig.case import Case
from rig.faults import ALWAYS
from rig.github import GitHub
from rig.github_app import GitHubApp
from rig.gitlab import GitLab


class ReviewCommand:
    def setUp(self):
        super().setUp()
        self.daemon.configure(limits={"attempts": 2, "lag_seconds": 0.1})
        self.create_shop()

    def review(self, url, *options):
        return self.daemon.run("review", url, *options, "--config", str(self.daemon.config))

    def test_it_publishes_the_verdict_and_exits_with_it(self):
        pull = self.propose(shop.RENAME)
        self.assertEqual(self.review(pull.url).returncode, 1)
        self.assertEqual(pull.status().state, self.forge.failure_state)
        blocked = self.report(pull)
        self.assertIn("`LedgerService`", blocked.body)

        pull.push(shop.FIX)
        self.assertEqual(self.review(pull.url).returncode, 0)
        self.assertEqual(self.report(pull).id, blocked.id)
        self.assertTrue(pull.merge())

    def test_a_dry_run_prints_the_report_and_writes_nothing(self):
        done = self.review(self.propose(shop.RENAME).url, "--dry-run")
        self.assertEqual(done.returncode, 1)
        self.assertIn("LedgerService", done.stdout)
        self.assertEqual(self.forge.writes(), [])

    def test_it_exits_with_2_when_it_cannot_check(self):
        pull = self.propose(shop.HARMLESS)
        self.assertEqual(self.review(pull.url + "7").returncode, 2)
        self.forge.faults.fail("git_refs", 503, times=ALWAYS)
        self.assertEqual(self.review(pull.url).returncode, 2)
        self.assertEqual(self.forge.unfinished(), [])
        self.assertFalse(pull.merge())

    def test_an_address_on_no_configured_forge_is_not_contacted(self):
        other = self.elsewhere()
        done = self.review(self.propose(shop.RENAME).url.replace(self.forge.url, other.url))
        self.assertEqual(done.returncode, 2)
        self.assertEqual((other.requests, self.forge.writes()), ([], []))


class ReviewOnGitHubAsApp(ReviewCommand, Case):
    forge_class = GitHubApp


class ReviewOnGitHubWithToken(ReviewCommand, Case):
    forge_class = GitHub


class ReviewOnGitLab(ReviewCommand, Case):
    forge_class = GitLab


class Settings(Case):
    def setUp(self):
        super().setUp()
        self.text = (f"listen: 127.0.0.1:0\n"
                     f"data_dir: {self.daemon.data_dir}\n"
                     f"workers: 2\n"
                     f"limits:\n"
                     f"  attempts: 3\n"
                     f"forges:\n"
                     f"  - kind: github\n"
                     f"    url: {self.forge.url}\n"
                     f"    webhook_secret: {self.forge.webhook_secret}\n"
                     f"    token: {self.forge.token}\n")

    def write(self, *replacements):
        text = self.text
        for old, new in replacements:
            self.assertIn(old, text)
            text = text.replace(old, new)
        self.daemon.config.write_text(text)

    def refusal(self, old, new):
        """Returns the line and the message with which the daemon refuses the edited settings."""
        self.write((old, new))
        done = self.daemon.run("serve", "--config", str(self.daemon.config))
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        match = re.search(re.escape(str(self.daemon.config)) + r":(\d+): (.*)", done.stderr)
        self.assertTrue(match, done.stderr)
        return int(match[1]), match[2]

    def assert_serves(self, **options):
        self.daemon.start(**options)
        self.create_shop()
        self.assert_fails(self.propose(shop.RENAME))

    def test_an_unknown_key_is_named_with_its_line_and_the_nearest_known_key(self):
        for known, typo, expected_line in (("workers", "wrokers", 3), ("attempts", "atempts", 5),
                                           ("webhook_secret", "webhook_secert", 9)):
            with self.subTest(typo):
                line, message = self.refusal(known + ":", typo + ":")
                self.assertEqual(line, expected_line)
                self.assertRegex(message, f"{typo}.*{known}")

    def test_a_bad_value_is_refused_with_its_line(self):
        for old, new, expected_line in (("workers: 2", "workers: many", 3),
                                        ("workers: 2", "workers: 0", 3),
                                        ("attempts: 3", "attempts: -1", 5),
                                        ("kind: github", "kind: sourcehut", 7),
                                        (self.forge.url, str(self.directory), 8)):
            with self.subTest(new):
                self.assertEqual(self.refusal(old, new)[0], expected_line)

    def test_there_is_no_unsigned_mode(self):
        secret = f"    webhook_secret: {self.forge.webhook_secret}\n"
        for instead in ("", '    webhook_secret: ""\n'):
            with self.subTest(instead):
                self.assertIn("webhook_secret", self.refusal(secret, instead)[1])

    def test_a_variable_that_is_not_set_is_named(self):
        line, message = self.refusal(self.forge.token, "${FORGE_TOKEN}")
        self.assertEqual(line, 10)
        self.assertIn("FORGE_TOKEN", message)

    def test_broken_yaml_is_refused_without_quoting_a_secret(self):
        _, message = self.refusal("token: ", 'token: "')
        self.assertNotIn(self.forge.token, message)

    def test_a_missing_file_is_named(self):
        done = self.daemon.run("serve", "--config", str(self.directory / "absent.yml"))
        self.assertEqual(done.returncode, 2)
        self.assertIn("absent.yml", done.stderr)

    def test_secrets_can_come_from_variables(self):
        self.write((self.forge.token, "${FORGE_TOKEN}"), (self.forge.webhook_secret, "${HOOK}"))
        self.assert_serves(environment={"FORGE_TOKEN": self.forge.token,
                                        "HOOK": self.forge.webhook_secret})

    def test_secrets_can_come_from_files_that_end_in_a_newline(self):
        secrets = {"token": self.forge.token, "webhook_secret": self.forge.webhook_secret}
        for key, value in secrets.items():
            (self.directory / key).write_text(value + "\n")
        self.write(*((f"{key}: {value}", f"{key}_file: {self.directory / key}")
                     for key, value in secrets.items()))
        self.assert_serves()

    def test_variables_alone_set_up_one_forge(self):
        self.assert_serves(with_file=False, environment={
            "DRIFTGATE_FORGE": "github", "DRIFTGATE_URL": self.forge.url,
            "DRIFTGATE_TOKEN": self.forge.token,
            "DRIFTGATE_WEBHOOK_SECRET": self.forge.webhook_secret,
            "DRIFTGATE_LISTEN": "127.0.0.1:0", "DRIFTGATE_DATA_DIR": str(self.daemon.data_dir)})

    def test_a_second_daemon_on_one_data_directory_is_refused(self):
        self.start()
        self.assertEqual(self.daemon.run("serve", "--config", str(self.daemon.config)).returncode,
                         2)
        self.assert_fails(self.propose(shop.RENAME))

    def test_two_forges_with_equal_ids_are_kept_apart(self):
        second = GitLab(self.directory / "gitlab")
        self.addCleanup(second.close)
        self.start(forges=[self.forge.settings(), second.settings()])
        second.hook_url = self.daemon.url + "/webhook/gitlab"
        twin = second.create_repository("acme/shop", shop.FILES)
        self.assertEqual(twin.id, self.repository.id)

        blocked = self.blocked_pull()
        twin.push("feature", shop.HARMLESS)
        self.assert_passes(twin.open_pull("feature"))
        self.assert_fails(blocked)
        self.assertEqual(second.violations, [])
