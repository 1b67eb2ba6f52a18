# Save as .driftgate.yml on a repository's default branch. docs/policy.md describes every key.
fail_on: breaking
acknowledge: major
include: ["tests/contracts/**"]
exclude: ["docs/**"]
rules:
  policy_changed: suspicious
