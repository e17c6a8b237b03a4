"""One answer for a whole clip."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from edge_runtime.features import extract_features, mosaics
from edge_runtime.frames import LazyFrames
from edge_runtime.model.card import NONE
from edge_runtime.model.file import Model
from edge_runtime.recognition.recognizer import Recognizer
from edge_runtime.recognition.reports import Report
from edge_runtime.recognition.spotter import Event, switched_on
from edge_runtime.settings import Settings
from edge_runtime.sources import Recording


def classify(model: Model, recording: Recording, asked: Collection[str] = ()) -> tuple[str, float]:
    """A clip's label and its confidence: those of its event, if `run` fires exactly once.

    Otherwise the network sees the whole clip at once. A gesture that the model keeps on request
    counts as `none`, unless it is among those `asked` for.
    """
    model = replace(model, card=switched_on(model.card, asked))
    card, settings = model.card, model.card.settings
    if isinstance(settings, Settings):
        recognizer, events = Recognizer(model), list[Report]()

        def recognised(frames: LazyFrames) -> LazyFrames:
            for frame, seconds in frames:
                events.extend(recognizer.push(frame, seconds))
                yield frame, seconds

        features, seconds = extract_features(recognised(recording.frames().lazy), settings)
        events += recognizer.flush()
        if len(events) == 1 and isinstance(events[0], Event):
            return events[0].gesture, events[0].confidence
        inputs = mosaics(features.window(0, seconds), settings)
    else:
        inputs = model.inputs(recording)
    scores = defaultdict[str, float](float)
    for label, probability in zip(card.labels, model.engine(inputs), strict=False):
        scores[NONE if label in card.on_request else label] += float(probability)
    best = max(scores, key=scores.__getitem__)
    return best, min(scores[best], 1.0)
