"""An ablation's trials as Markdown tables, and as a plot."""

import io
import math
import statistics
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from edge_train.papers.ablation.costs import Cost
from edge_train.papers.ablation.trials import Trial

Findings = Mapping[str, Mapping[str, Sequence[Trial]]]
"""The trials of each variant of each study."""


def accuracy_table(findings: Findings) -> str:
    rows = []
    for study, variants in findings.items():
        for name, trials in variants.items():
            scores = _percentages(trials)
            spread = f" ± {statistics.stdev(scores):.1f}" if len(scores) > 1 else ""
            accuracy = f"{statistics.fmean(scores):.1f}{spread}"
            by_seed = ", ".join(f"{score:.1f}" for score in scores)
            rows.append([study, name, accuracy, by_seed, *_sizes(trials[0])])
    header = "Study", "Variant", "Accuracy, % ± SD", "By seed", "Parameters, M", "GMAC"
    trials = [one for variants in findings.values() for some in variants.values() for one in some]
    scored_on = "; ".join(dict.fromkeys(one.scored_on for one in trials))
    return f"{_markdown(header, rows)}\nScored on {scored_on}. Trained on {trials[0].device}.\n"


def cost_table(costs: Mapping[str, Cost]) -> str:
    rows = [[name, *_sizes(cost), f"{cost.milliseconds:.0f}"] for name, cost in costs.items()]
    table = _markdown(["Network", "Parameters, M", "GMAC", "ms"], rows)
    return f"{table}\nAt the published sizes, in Keras at float32, without features.\n"


def accuracy_plot(findings: Findings) -> bytes:
    """A PNG with a panel for each study: a dot for each seed, and a bar at their mean."""
    columns = min(3, len(findings))
    rows = math.ceil(len(findings) / columns)
    figure = Figure(figsize=(3.8 * columns, 2.6 * rows), layout="constrained")
    panels = figure.subplots(rows, columns, sharex=True, squeeze=False).ravel()
    for panel, (study, variants) in zip(panels, findings.items(), strict=False):
        for row, trials in enumerate(variants.values()):
            scores = _percentages(trials)
            panel.plot(scores, [row] * len(scores), "o-", color="tab:blue", alpha=0.5)
            panel.plot(statistics.fmean(scores), row, "k|", markersize=14, markeredgewidth=2)
        panel.set(title=study, xlabel="accuracy, %", ylim=(len(variants) - 0.5, -0.5))
        panel.set_yticks(range(len(variants)), list(variants))
        panel.tick_params(labelbottom=True)
        panel.grid(axis="x", alpha=0.3)
    for unused in panels[len(findings) :]:
        unused.remove()
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=90)
    return file.getvalue()


def _percentages(trials: Sequence[Trial]) -> list[float]:
    return [100 * one.accuracy for one in trials]


def _sizes(network: Trial | Cost) -> list[str]:
    return [f"{network.parameters / 1e6:.2f}", f"{network.multiply_adds / 1e9:.2f}"]


def _markdown(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))
