"""A repository of 50,000 files, against the time that git takes to read its JSON and YAML."""

import generate
from measure import Bench, median, median_analysis_ms, resident_megabytes
from rig.daemon import EXECUTABLE
from rig.git import BareRepository

CASES = (("unrelated", "no candidate file changed", 0, 0.3),
         ("rename", "one field renamed", 1, 2.5),
         ("binding", "one binding narrowed", 1, 3))


def baseline(git):
    ids = git.path / "blobs"
    ids.write_text("".join(line.split()[2] + "\n" for line in git.run("ls-tree", "-r", "main")
                           .splitlines() if line.endswith((".json", ".yaml"))))
    return median(["git", "-C", git.path, "cat-file", "--batch"], stdin=ids)[0]


def drift(git, branch, status, **options):
    return median([EXECUTABLE, "drift", "--root", git.path, "--base-ref", "main", "--head-ref",
                   branch], status, **options)


def run(bench: Bench):
    forge, daemon = bench.forge_and_daemon()
    repository = forge.create_repository("acme/mono", {})
    generate.monorepo(repository.git, 1)
    unit, peaks = baseline(repository.git), []
    bench.row("The baseline", unit * 1000, "ms")
    for branch, title, status, target in CASES:
        seconds, megabytes = drift(repository.git, branch, status)
        peaks.append(megabytes)
        bench.row(f"Cold, {title}", seconds / unit, "×", target, f"{seconds * 1000:.0f} ms")
    bench.row("Peak memory of those", max(peaks), "MB", 150)

    daemon.configure()
    daemon.start(settle=True)
    took = median_analysis_ms(daemon, repository.open_pull("rename"))
    bench.row("The daemon's analysis of the rename", took / 1000 / unit, "×", 1, f"{took} ms")
    bench.row("The daemon, idle after that", resident_megabytes(daemon), "MB", 30)


def run_larger(bench: Bench):
    costs = []
    for scale in (1, 10):
        git = BareRepository(bench.directory() / "mono.git")
        generate.monorepo(git, scale)
        costs.append([drift(git, branch, status, runs=5) for branch, _, status, _ in CASES])
    for (_, title, _, _), small, large in zip(CASES, *costs):
        bench.row(f"Ten times the repository, {title}", large[0] / small[0], "×", 12,
                  f"{large[0] * 1000:.0f} ms; {large[1] / small[1]:.1f} × the memory")
