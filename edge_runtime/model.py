"""A model file: a stock `.tflite` or `.onnx` network with a card at its end.

In a `.tflite` the card is a zip archive after the flatbuffer. In an `.onnx` it is the last
entry of `metadata_props`. Either way it holds the length and checksum of what comes before it.
"""

import hashlib
import io
import json
import zipfile
from dataclasses import dataclass
from pathlib import Path

from edge_runtime.engines import Engine, LiteRtEngine, OnnxEngine
from edge_runtime.errors import GestureError, about
from edge_runtime.features import analyse_clip, mosaics
from edge_runtime.model_card import ModelCard
from edge_runtime.sources import TimedFrames

CARD_NAME = "edge-gesture.json"
LARGEST_BYTES = 500_000_000

_REMEDY = "Copy it again, or make one with `edge-gesture export`."


@dataclass(frozen=True)
class Model:
    card: ModelCard
    engine: Engine

    @classmethod
    def open(cls, path: str | Path) -> "Model":
        with about(path):
            if Path(path).stat().st_size > LARGEST_BYTES:
                raise GestureError(f"this is far too large to be a gesture model. {_REMEDY}")
            return cls.from_bytes(Path(path).read_bytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        tflite = data[4:8] == b"TFL3"
        if not tflite and CARD_NAME.encode() not in data:
            raise GestureError(f"this is not an edge-gesture model, or it is cut off. {_REMEDY}")
        try:
            if tflite:
                # LiteRT can crash on a damaged network, so the checksum comes first.
                card, network = _unseal(zipfile.ZipFile(io.BytesIO(data)).read(CARD_NAME), data)
                return cls(card, LiteRtEngine(network))
            engine = OnnxEngine(data)
            return cls(_unseal(engine.metadata[CARD_NAME], data)[0], engine)
        except GestureError:
            raise
        except Exception as error:  # Each library has its own exceptions for a bad file.
            raise GestureError(
                f"the model is damaged, or was not made by edge-gesture. {_REMEDY}"
            ) from error

    def classify(self, frames: TimedFrames) -> tuple[str, float]:
        """The likeliest label for a whole clip, and its probability."""
        track, seconds = analyse_clip(frames, self.card.settings)
        probabilities = self.engine(mosaics(track.window(0, seconds), self.card.settings))[:-1]
        return self.card.labels[probabilities.argmax()], float(probabilities.max())


def seal(card: ModelCard, network: bytes) -> str:
    """The text to store after `network`."""
    return card.to_json(network_bytes=len(network), sha256=_checksum(card, network))


def with_card(tflite: bytes, card: ModelCard) -> bytes:
    """A bare TFLite network as a model file."""
    file = io.BytesIO(tflite)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr(zipfile.ZipInfo(CARD_NAME), seal(card, tflite))
    return file.getvalue()


def _unseal(text: str | bytes, data: bytes) -> tuple[ModelCard, bytes]:
    fields = json.loads(text)
    card, network = ModelCard.from_fields(fields), data[: fields["network_bytes"]]
    if _checksum(card, network) != fields["sha256"]:
        raise ValueError("The checksum does not match.")
    return card, network


def _checksum(card: ModelCard, network: bytes) -> str:
    return hashlib.sha256(network + "\n".join(card.labels).encode()).hexdigest()
