"""A run's report: one HTML file with its curves, confusion matrices and mistakes."""

import base64
import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import jinja2
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from edge_runtime.features.mosaics import as_picture
from edge_runtime.support.arrays import Mosaic
from edge_train.loop import History
from edge_train.plan import AnyPlan, Labelled
from edge_train.report.results import Result

MOST_MISTAKES = 40


@dataclass(frozen=True)
class Mistake:
    example: Labelled
    answer: str
    confidence: float
    pictures: dict[str, str]


def render_report(
    plan: AnyPlan,
    history: History,
    results: Sequence[Result],
    facts: Mapping[str, object],
) -> str:
    source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    curves = _curves(history)
    return str(
        template.render(plan=plan, results=results, curves=curves, mistakes=_mistakes, **facts)
    )


def _mistakes(result: Result) -> Iterator[Mistake]:
    """The most confident first."""
    answers, confidences = result.answers(), result.probabilities.max(axis=1)
    wrong = [k for k in (-confidences).argsort() if answers[k] != result.examples[k].label]
    for k in wrong[:MOST_MISTAKES]:
        inputs = result.examples[k].inputs(result.plan.settings)
        pictures = {name: _picture_uri(one) for name, one in inputs.items()}
        yield Mistake(result.examples[k], answers[k], float(confidences[k]), pictures)


def _curves(history: History) -> str:
    figure = Figure(figsize=(9, 2.8), layout="constrained")
    loss, accuracy = figure.subplots(1, 2)
    loss.plot(history.steps, history.loss, ".-")
    loss.set(title="Training loss", xlabel="step")
    measured = history.validation_accuracy
    accuracy.plot(history.steps[: len(measured)], measured, ".-", color="tab:green")
    accuracy.set(title="Validation accuracy", xlabel="step", ylim=(0, 1.02))
    accuracy.yaxis.set_major_formatter(PercentFormatter(1))
    file = io.BytesIO()
    figure.savefig(file, format="svg")
    return _uri("image/svg+xml", file.getvalue())


def _picture_uri(mosaic: Mosaic) -> str:
    return _uri("image/jpeg", cv2.imencode(".jpg", as_picture(mosaic))[1].tobytes())


def _uri(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"
