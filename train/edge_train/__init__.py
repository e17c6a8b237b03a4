"""Train a gesture model on labelled clips. Calling `train` needs the train extra."""

from edge_train.report.summary import Score, TrainingResult
from edge_train.trainer import train

__all__ = ["Score", "TrainingResult", "train"]
