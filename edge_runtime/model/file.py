"""A model file: a stock `.tflite` or `.onnx` network with a card at its end.

In a `.tflite` the card is a zip archive after the flatbuffer. In an `.onnx` it is the last
entry of `metadata_props`. Either way it holds the length and checksum of what comes before it.
"""

import hashlib
import io
import json
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from edge_runtime.features import extract_features, mosaics
from edge_runtime.model.card import ModelCard
from edge_runtime.model.engines import Engine, LiteRtEngine, OnnxEngine, gpu_engine
from edge_runtime.settings import Settings
from edge_runtime.sources import Recording
from edge_runtime.support.arrays import Inputs
from edge_runtime.support.errors import GestureError, error_context

CARD_NAME = "edge-gesture.json"
BUNDLED_MODEL = Path(__file__).parents[1] / "bundled" / "starter.int8.tflite"
BUNDLED_VIDEO = BUNDLED_MODEL.with_name("sample.mp4")
LARGEST_BYTES, LARGEST_CARD_BYTES = 1_000_000_000, 8_000_000

_REMEDY = "Copy it again, or make one with `edge-gesture export`."


@dataclass(frozen=True)
class Model:
    card: ModelCard
    engine: Engine
    network: bytes = field(repr=False)
    """The file without its card."""

    @classmethod
    def open(cls, path: str | Path, engine: str = "auto") -> "Model":
        with error_context(path):
            if Path(path).stat().st_size > LARGEST_BYTES:
                raise GestureError(f"this is far too large to be a gesture model. {_REMEDY}")
            if not Path(path).is_file():
                raise GestureError("this is not a file. Give a .tflite or .onnx model.")
            return cls.from_bytes(Path(path).read_bytes(), engine)

    @classmethod
    def from_bytes(cls, data: bytes, engine: str = "cpu") -> "Model":
        tflite = _is_tflite(data)
        if not tflite and CARD_NAME.encode() not in data:
            raise GestureError(f"this is not an edge-gesture model, or it is cut off. {_REMEDY}")
        if tflite and engine not in ("auto", "cpu"):
            raise GestureError(f"the {engine} engine needs ONNX. Export with --format tensorrt.")
        try:
            if tflite:
                # LiteRT can crash on a damaged network, so the checksum comes first.
                card, network = _unseal(_zipped_card(data), data)
                return cls(card, LiteRtEngine(network), network)
            on_cpu = OnnxEngine(data)
            card, network = _unseal(on_cpu.metadata[CARD_NAME], data)
            return cls(card, gpu_engine(network, engine) or on_cpu, network)
        except GestureError:
            raise
        except Exception as error:  # Each library has its own exceptions for a bad file.
            raise GestureError(
                f"the model is damaged, or was not made by edge-gesture. {_REMEDY}"
            ) from error

    def inputs(self, recording: Recording) -> Inputs:
        settings = self.card.settings
        if isinstance(settings, Settings):
            features, seconds = extract_features(recording.frames(), settings)
            return mosaics(features.window(0, seconds), settings)
        from edge_runtime.papers import clip_inputs

        return clip_inputs(recording, settings)


def with_card(network: bytes, card: ModelCard) -> bytes:
    """A bare TFLite or ONNX network as a model file."""
    text = card.to_json(network_bytes=len(network), sha256=_checksum(card, network)).encode()
    if not _is_tflite(network):
        # Protocol buffers merge when they are joined. Field 14 is `metadata_props`.
        return network + _field(14, _field(1, CARD_NAME.encode()) + _field(2, text))
    file = io.BytesIO(network)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr(zipfile.ZipInfo(CARD_NAME), text)
    return file.getvalue()


def _is_tflite(data: bytes) -> bool:
    return data[4:8] == b"TFL3"


def _field(number: int, content: bytes) -> bytes:
    """A length-delimited protocol buffer field."""
    head, length = [number << 3 | 2], len(content)
    while length > 127:
        head.append(length & 127 | 128)
        length >>= 7
    return bytes([*head, length]) + content


def _zipped_card(data: bytes) -> bytes:
    """At most a byte over the limit, whatever size the archive claims."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if archive.getinfo(CARD_NAME).compress_type > zipfile.ZIP_DEFLATED:
            raise ValueError("zipfile cannot limit how far bzip2 and LZMA unpack.")
        with archive.open(CARD_NAME) as card:
            return card.read(LARGEST_CARD_BYTES + 1)


def _unseal(text: str | bytes, data: bytes) -> tuple[ModelCard, bytes]:
    if len(text) > LARGEST_CARD_BYTES:
        raise GestureError(
            f"its card is too large: the limit is {LARGEST_CARD_BYTES // 10**6} MB. {_REMEDY}"
        )
    fields = json.loads(text)
    card, network = ModelCard.from_fields(fields), data[: fields["network_bytes"]]
    if _checksum(card, network) != fields["sha256"]:
        raise ValueError("The checksum does not match.")
    return card, network


def _checksum(card: ModelCard, network: bytes) -> str:
    return hashlib.sha256(network + "\n".join(card.labels).encode()).hexdigest()
