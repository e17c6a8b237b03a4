"""A trained run to a TFLite or ONNX model file. Needs the train extra."""
