"""Geometric means by group, and the worst cases."""

from collections.abc import Callable, Sequence
from statistics import geometric_mean

from .case import Result

Ratio = Callable[[Result], float | None]


def over_best_peer(result: Result) -> float | None:
    return min(result.peers_us.values()) / result.time_us if result.peers_us else None


def share_of_stream(result: Result) -> float | None:
    return result.stream_us / result.time_us if result.stream_us else None


def over(peer: str) -> Ratio:
    return lambda result: result.peers_us[peer] / result.time_us if peer in result.peers_us else None


def print_summary(results: Sequence[Result]) -> None:
    headline = {"over best peer": over_best_peer, "share of stream": share_of_stream}
    peers = sorted({peer for result in results for peer in result.peers_us})
    columns = headline | {f"over {peer}": over(peer) for peer in peers}
    print(f"{'mean (cases)':<14}" + "".join(f"{name:>17}" for name in columns))
    for group in [*dict.fromkeys(result.group for result in results), "all"]:
        members = [result for result in results if group in (result.group, "all")]
        ratios = ([value for value in map(ratio, members) if value] for ratio in columns.values())
        cells = (f"{geometric_mean(values):.3f} ({len(values)})" if values else "-" for values in ratios)
        print(f"{group:<14}" + "".join(f"{cell:>17}" for cell in cells))
    for name, ratio in headline.items():
        ranked = sorted((value, result.time_us, result.problem) for result in results if (value := ratio(result)))
        if ranked:
            print(f"\nworst, {name}:")
        for value, time_us, problem in ranked[:10]:
            print(f"{value:6.2f} {time_us:9.2f} us  {problem}")
    for result in results:
        for fault in result.faults:
            print(f"FAULT on {result.problem}: {fault}")
