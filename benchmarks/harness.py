"""Side-by-side timing. Every benchmark module has `comparisons()`, which yields `Ratio`s."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Ratio:
    """`ours` and `peer` are seconds, unless `unit` says otherwise. Give at most one target."""

    work: str
    peer_name: str
    ours: float
    peer: float
    times_faster: float | None = None
    at_most_times: float | None = None
    unit: str = "s"

    def row(self):
        if self.times_faster is not None:
            ratio = self.peer / self.ours
            result, target = f"{ratio:,.1f} × faster", f"at least {self.times_faster:g}"
            met = ratio >= self.times_faster
        else:
            ratio = self.ours / self.peer
            result = f"{ratio:,.2f} × as much"
            target = f"at most {self.at_most_times:g}" if self.at_most_times else "none"
            met = not self.at_most_times or ratio <= self.at_most_times
        amounts = [f"{value:.3g} {self.unit}" for value in (self.ours, self.peer)]
        cells = [self.work, self.peer_name, *amounts, result, target + ("" if met else ": missed")]
        return "| " + " | ".join(cells) + " |"


def best_of(*works, repeats=5, in_a_row=1):
    """The best time of each callable. They take turns, so a busy spell hits them all."""
    times = [[] for _ in works]
    for _ in range(repeats):
        for work, taken in zip(works, times, strict=True):
            for _ in range(in_a_row):
                start = time.perf_counter()
                work()
                taken.append(time.perf_counter() - start)
    return [min(taken) for taken in times]


def show(ratios):
    print("| Work | Against | hullfire | Peer | Ratio | Target |\n|---|---|---|---|---|---|")
    for ratio in ratios:
        print(ratio.row(), flush=True)


def markdown(title, rows):
    """A titled table of rows that are dicts."""
    lines = [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
