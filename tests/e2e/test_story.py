"""The story on the stand-ins, once for each way of connecting to GitHub and GitLab."""

from rig.case import Case
from rig.github import GitHub
from rig.github_app import GitHubApp
from rig.gitlab import GitLab, SigningGitLab
from story import Story


class OnGitHubAsApp(Story, Case):
    forge_class = GitHubApp


class OnGitHubWithToken(Story, Case):
    forge_class = GitHub


class OnGitLab(Story, Case):
    forge_class = GitLab


class OnGitLabWithSigningToken(Story, Case):
    forge_class = SigningGitLab
