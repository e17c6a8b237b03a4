"""Run an exported file in stock LiteRT: python examples/stock_litert.py MODEL.tflite CLIP"""

import json
import sys
import zipfile

from ai_edge_litert.interpreter import Interpreter

from edge_runtime.features import extract_features, mosaics
from edge_runtime.model.card import ModelCard
from edge_runtime.sources import Source

model, clip = sys.argv[1:]
# The file ends with a zip archive, which holds the labels and the settings of the features.
with zipfile.ZipFile(model) as archive:
    card = ModelCard.from_fields(json.loads(archive.read("edge-gesture.json")))

network = Interpreter(model_path=model).get_signature_runner()
tensors = network.get_input_details() | network.get_output_details()
for name, tensor in tensors.items():
    scale, zero_point = tensor["quantization"]
    shape, kind = tensor["shape"].tolist(), tensor["dtype"].__name__
    print(f"{name}: {kind} {shape}, scale {scale:g}, zero point {zero_point}")

# The inputs sum up a window of motion. An int8 input has a scale of 1, so they go in unchanged.
features, seconds = extract_features(Source(clip).frames(), card.settings)
inputs = mosaics(features.window(0, seconds), card.settings)
batch = {name: one[None].astype(tensors[name]["dtype"]) for name, one in inputs.items()}

# The output is each label's probability, and then the probability that a gesture has just ended.
scale, zero_point = tensors["scores"]["quantization"]
*probabilities, ended = (network(**batch)["scores"][0].astype(float) - zero_point) * (scale or 1)
probability, label = max(zip(probabilities, card.labels, strict=True))
print(f"The clip shows {label}, with probability {probability:.2f}.")
print(f"The probability that it has just ended is {ended:.2f}.")
