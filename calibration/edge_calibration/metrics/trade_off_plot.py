"""A plot of missed gestures against false events. It needs the train extra."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from edge_calibration.metrics.event_scores import EventScore
from edge_runtime.support.files import atomic_path


def plot_trade_off(sweep: Mapping[float, EventScore], path: Path) -> None:
    """Draw a point for each threshold. Thresholds that share a point are named by the lowest."""
    points = {
        threshold: (score.false_per_hour, 100 * (1 - (score.recall or 0)))
        for threshold, score in sweep.items()
    }
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot(*zip(*points.values(), strict=True), "o-", gid="thresholds", clip_on=False)
    lowest = {point: threshold for threshold, point in reversed(points.items())}
    for point, threshold in lowest.items():
        axes.annotate(f"{threshold:.2f}", point, (5, 5), textcoords="offset points")
    axes.set(xlabel="False events an hour", ylabel="Gestures missed, %", ylim=(0, 100))
    axes.set(title="Misses and false events at each threshold", xlim=(0, max(4, *axes.get_xlim())))
    axes.grid(alpha=0.3)
    with atomic_path(path) as draft:
        figure.savefig(draft)
