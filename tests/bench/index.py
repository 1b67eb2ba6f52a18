"""What an index of 300 repositories and 10,000 events adds to a small review."""

import generate
from measure import Bench, median_analysis_ms

REPOSITORIES, EVENTS, QUEUES = 300, 10_000, 2000


def event_of(queue):
    return queue * 5


def populate(forge):
    """One repository has the broker. Each of the rest publishes, and consumes from others."""
    forge.create_repository("acme/infra", {
        generate.BROKER: generate.definitions(range(QUEUES), event_of)})
    teams = REPOSITORIES - 1
    for team in range(teams):
        files = {generate.contract_path(event): generate.contract(event)
                 for event in range(team, EVENTS, teams)}
        files[generate.CONSUMES] = generate.consumes(range((team + 7) % teams, QUEUES, teams),
                                                     event_of)
        forge.create_repository(f"acme/team{team}", files)
    return forge.find("acme/team0")


def run(bench: Bench):
    forge, daemon = bench.forge_and_daemon()
    team, pulls = populate(forge), {}
    for name, changed in (("a field renamed", generate.contract(0, first_field="ref")),
                          ("a routing key changed", generate.contract(0, routing_key="moved"))):
        team.push(f"b{len(pulls)}", {generate.contract_path(0): changed})
        pulls[name] = team.open_pull(f"b{len(pulls)}")
    took = {}
    for enabled in (False, True):
        daemon.configure(index={"enabled": enabled})
        daemon.start(settle=True)
        for name, pull in pulls.items():
            took[name, enabled] = median_analysis_ms(daemon, pull)
            assert any("Service0" in report.body for report in pull.reports()) == enabled
        daemon.stop()
    for name in pulls:
        bench.row(f"The index adds, to {name}", took[name, True] - took[name, False], "ms", 100,
                  f"{took[name, False]:.0f} ms without it")
