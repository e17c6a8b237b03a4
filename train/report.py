"""A run's report: one HTML file with its curves, confusion matrices and mistakes."""

import base64
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import jinja2
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from calibration.run_folder import Samples
from calibration.scores import ClipScore, score_clips
from calibration.splits import audience
from edge_runtime.arrays import Mosaic
from edge_runtime.features.mosaics import as_picture
from train.examples import Example
from train.loop import History
from train.plan import Plan

MOST_MISTAKES = 40


@dataclass(frozen=True)
class Mistake:
    example: Example
    answer: str
    confidence: float
    appearance: str
    motion: str


@dataclass(frozen=True)
class Result:
    """How a network did on clips that it had not learnt from."""

    split: str
    labels: Sequence[str]
    learnt_from: Sequence[Example]
    examples: Sequence[Example]
    samples: Samples

    def answers(self) -> list[str]:
        return [self.labels[k] for k in self.samples.outputs[:, :-1].argmax(axis=1)]

    def score(self) -> ClipScore:
        return score_clips([example.label for example in self.examples], self.answers())

    def summary(self) -> dict[str, Any]:
        score = self.score()
        clips = ([one.source.clip for one in side] for side in (self.learnt_from, self.examples))
        return {
            "clips": score.clips,
            "accuracy": score.accuracy,
            "mean_recall": score.mean_recall,
            "audience": audience(*clips),
        }

    def mistakes(self) -> list[Mistake]:
        """The most confident first."""
        answers, confidences = self.answers(), self.samples.outputs[:, :-1].max(axis=1)
        wrong = [k for k in (-confidences).argsort() if answers[k] != self.examples[k].label]
        return [
            Mistake(
                self.examples[k],
                answers[k],
                float(confidences[k]),
                _png_uri(self.samples.appearance[k]),
                _png_uri(self.samples.motion[k]),
            )
            for k in wrong[:MOST_MISTAKES]
        ]


def render_report(
    plan: Plan, history: History, results: Sequence[Result], facts: Mapping[str, object]
) -> str:
    source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    return str(template.render(plan=plan, results=results, curves=_curves(history), **facts))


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


def _png_uri(mosaic: Mosaic) -> str:
    return _uri("image/png", cv2.imencode(".png", as_picture(mosaic))[1].tobytes())


def _uri(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"
