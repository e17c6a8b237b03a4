"""Turn a trained run into a TFLite or ONNX model file. Calling `export` needs the train extra."""

from edge_export.exporter import ExportResult, export

__all__ = ["ExportResult", "export"]
