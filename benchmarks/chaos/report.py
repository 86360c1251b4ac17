"""A run's figures, as the Markdown that docs/operations.md holds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median

from benchmarks.chaos.alerts import LAG_SECONDS, Fired, firing
from benchmarks.chaos.players import Exchange, Table
from benchmarks.chaos.promises import Outage, Stored

Logs = Mapping[str, Sequence[Stored]]


def faults(
    outages: Sequence[Outage], stalls: Mapping[str, float], sent: Sequence[Exchange], logs: Logs
) -> None:
    moved = [event.at for log in logs.values() for event in log if "by" in event.data]
    restarted = [e.at for log in logs.values() for e in log if e.type == "clock_restarted"]
    print(
        "\n| fault | tables | lasted | moves in it | answers: median, worst | stall after "
        "| clocks restarted |\n|---|---|---|---|---|---|---|"
    )
    ends = [outage.struck for outage in outages[1:]] + [float("inf")]
    for outage, end in zip(outages, ends, strict=True):
        restarts = sum(outage.struck <= at < end for at in restarted)
        moves = sum(outage.on <= at < outage.off for at in moved)
        waits = [1000 * each.seconds for each in outage.during(sent) if each.status]
        answers = f"{median(waits):.0f} ms, {max(waits):.0f} ms" if waits else "none"
        print(
            f"| `{outage.name}` | {outage.playing} | {outage.back - outage.struck:.0f} s "
            f"| {moves} | {answers} | {stalls[outage.name]:.1f} s | {restarts} |"
        )
    print()
    for outage in outages:
        if outage.notes:
            print(f"- `{outage.name}`: {'; '.join(outage.notes)}.")


def alerts(fired: Fired, outages: Sequence[Outage]) -> None:
    print("\nAlerts that fired:")
    for outage in outages:
        names = firing(fired, outage.struck, outage.back + LAG_SECONDS)
        print(f"- `{outage.name}`: {', '.join(names) or 'none'}")


def totals(tables: Sequence[Table], logs: Logs) -> None:
    events = [event for table in tables for event in logs[table.view["id"]]]
    movers = Counter(event.data["by"] for event in events if "by" in event.data)
    finished = sum(event.type == "game_finished" for event in events)
    acknowledged = sum(len(table.acknowledged) for table in tables)
    print(f"\n{finished} of {len(tables)} games finished. {acknowledged} moves were acknowledged.")
    print("Moves in the log:", ", ".join(f"{count} {by}" for by, count in movers.most_common()))
