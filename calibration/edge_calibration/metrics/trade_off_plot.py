"""Misses against false events as an SVG, drawn by hand since a device has no plotting library."""

from collections.abc import Mapping

from edge_calibration.metrics.event_scores import EventScore

_LEFT, _TOP, _WIDTH, _HEIGHT = 60, 40, 480, 280


def trade_off_svg(sweep: Mapping[float, EventScore]) -> str:
    points = {
        threshold: (score.false_per_hour, 100 * (1 - (score.recall or 0)))
        for threshold, score in sweep.items()
    }
    most_false = 4 * max(1, round(0.3 * max(false for false, _ in points.values()) + 0.5))

    def place(false: float, missed: float) -> tuple[float, float]:
        return _LEFT + _WIDTH * false / most_false, _TOP + _HEIGHT * (1 - missed / 100)

    def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
        return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'

    parts = [text(300, 22, "Gestures missed against false events an hour, by threshold")]
    for quarter in range(5):
        x, y = place(most_false * quarter / 4, 25 * quarter)
        parts += [
            f'<path d="M{x} {_TOP}v{_HEIGHT}M{_LEFT} {y}h{_WIDTH}" stroke="#ddd"/>',
            text(x, _TOP + _HEIGHT + 18, str(most_false * quarter // 4)),
            text(_LEFT - 6, y + 4, f"{25 * quarter}%", "end"),
        ]
    places = {threshold: place(*point) for threshold, point in points.items()}
    line = " ".join(f"{x:.1f},{y:.1f}" for x, y in places.values())
    parts.append(f'<polyline points="{line}" fill="none" stroke="#1f77b4" stroke-width="2"/>')
    named = (-99.0, -99.0)
    for threshold, (x, y) in places.items():
        parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.5" fill="#1f77b4"/>')
        if abs(x - named[0]) > 34 or abs(y - named[1]) > 14:
            parts.append(text(x + 6, y - 6, f"{threshold:.2f}", "start"))
            named = x, y
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 580 360" font-family="sans-serif" '
        f'font-size="13"><rect width="580" height="360" fill="white"/>{"".join(parts)}</svg>\n'
    )
