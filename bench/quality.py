"""Objective against time over the best-known values. It rewrites the figures in docs/searches.md.

Finished runs are kept in build/bench/quality.jsonl: delete that to measure afresh.
"""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from cpu_race import DOCS, publish, table
from quality_runs import HYBRIDS, PLAIN, Case, Run, all_runs, cases

PAGE = "searches.md"
PEERS = ["bkmeans", "scikit-learn", "scikit-learn, 10 restarts"]


@dataclass(frozen=True)
class Standing:
    """One method with one share of the allowance, over the cases of sums of squares."""

    name: str
    share: float
    runs: list[Run]

    @property
    def gap(self) -> float:
        return statistics.fmean(run.gap for run in self.runs)

    @property
    def seconds(self) -> float:
        return statistics.geometric_mean(run.seconds for run in self.runs)

    def cells(self) -> list[str]:
        gaps = [run.gap for run in self.runs]
        return [
            self.name if self.name in PEERS else f"`{self.name}`",
            f"{self.share:.1%}".replace(".0", "") if self.share else "none",
            f"{1e3 * self.seconds:.1f}",
            percent(self.gap),
            percent(max(gaps)),
            str(sum(gap <= 0.1 for gap in gaps)),
        ]


def percent(gap: float) -> str:
    return f"{gap:z.3f}"


def draw_chart(standings: list[Standing]) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "covey", "font.size": 8}
    figure, axes = plt.subplots(figsize=(7.5, 5), layout="constrained")
    for name in dict.fromkeys(standing.name for standing in standings):
        points = sorted((1e3 * s.seconds, s.gap) for s in standings if s.name == name)
        x, y = zip(*points, strict=True)
        if name in PLAIN + HYBRIDS:
            group = PLAIN if name in PLAIN else HYBRIDS
            color = "0.65" if name in PLAIN else "tab:orange"
            marker = "osv^D<>PX"[group.index(name)]
            axes.plot(x, y, color=color, marker=marker, markersize=4, linewidth=0.6, label=name)
        else:
            color = "black" if name in PEERS else "tab:blue"
            axes.plot(x, y, color=color, marker="o")
            offset = (0, 6 if name == "bkmeans" else -12)
            axes.annotate(
                name, points[-1], offset, textcoords="offset points", color=color, ha="center"
            )
    axes.set(xscale="log", xlabel="milliseconds a fit (geometric mean)", xmargin=0.1)
    axes.set_yscale("symlog", linthresh=0.01, linscale=0.3)
    axes.set_ylim(-0.008, 200)
    axes.set_ylabel("% above the best-known sum of squares (mean)")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_major_formatter("{x:g}")
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(DOCS / "quality.svg", metadata={"Date": None, "Creator": None})


def hard_cases(runs: dict[tuple[str, float, str], Run], sse: list[Case]) -> Iterator[list[object]]:
    """Those where memetic ends over 0.005% from the best known, or a breathing method over 1%."""
    for case in sse:
        found = [runs["memetic", 1, case.key]]
        found += [runs[name, 0, case.key] for name in ("breathing-kmeans", "bkmeans")]
        if max(run.gap for run in found) > 1 or abs(found[0].gap) > 0.005:
            yield [case.name, case.k, *(f"{percent(r.gap)} in {r.seconds:.3g} s" for r in found)]


def findings(runs: dict[tuple[str, float, str], Run], sse: list[Case]) -> str:
    pairs = [(runs["breathing-kmeans", 0, case.key], runs["bkmeans", 0, case.key]) for case in sse]
    ratios = [peer.seconds / ours.seconds for ours, peer in pairs]
    leads = [peer.gap - ours.gap for ours, peer in pairs]
    memetic = {case: runs["memetic", 1, case.key].gap for case in cases()}
    others = [gap for case, gap in memetic.items() if case.objective != "sse"]
    records = [f"{c.name} at k = {c.k} by {-gap:.5f}%" for c, gap in memetic.items() if gap < -1e-5]
    return "\n".join(
        [
            f"- `breathing-kmeans` is {statistics.geometric_mean(ratios):.0f} times as fast as "
            f"bkmeans (geometric mean; least {min(ratios):.1f}, and at least 10 in "
            f"{sum(ratio >= 10 for ratio in ratios)} of the {len(sse)} cases). Its objective is "
            f"lower by over 0.01% in {sum(lead > 0.01 for lead in leads)} cases, and higher by as "
            f"much in {sum(lead < -0.01 for lead in leads)}.",
            f"- On the {len(others)} best-known sums of distances and fuzzy objectives, `memetic` "
            f"ends at most {percent(max(others))}% above.",
            f"- `memetic` beats these best-known values: {'; '.join(records) or 'none'}.",
        ]
    )


def main() -> None:
    runs = {(run.name, run.share, run.case): run for run in all_runs()}
    sse = [case for case in cases() if case.objective == "sse"]
    standings = [
        Standing(name, share, [runs[name, share, case.key] for case in sse])
        for name, share in dict.fromkeys((name, share) for name, share, _ in runs)
    ]
    draw_chart(standings)
    # The chart alone shows the shortest limit.
    listed = sorted((s for s in standings if s.share != 0.002), key=lambda s: s.gap)
    header = ["method", "time limit", "ms", "mean gap", "worst gap", f"of {len(sse)} within 0.1%"]
    parts = [
        table(header, (standing.cells() for standing in listed)),
        findings(runs, sse),
        table(["data", "k", "`memetic`", "`breathing-kmeans`", "bkmeans"], hard_cases(runs, sse)),
    ]
    publish("quality", "\n\n".join(parts), PAGE)


if __name__ == "__main__":
    main()
