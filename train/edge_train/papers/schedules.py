"""Each paper's own schedule, and the shorter one that is the default."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    optimiser: str
    rate: float
    batch_size: int
    epochs: int
    copies: int = 1
    """How many forms of each clip an epoch holds."""
    decay: str = "none"
    """none, cosine, or tenths: to a tenth after every `TENTH_STEPS`."""
    fewest_steps: int = 1
    crops_anywhere: bool = True
    """Whether c3d's crops come from the whole picture, or from around the hand."""
    width: int = 64

    def steps(self, clips: int) -> int:
        steps = math.ceil(self.epochs * self.copies * clips / self.batch_size)
        return max(steps, self.fewest_steps)

    def __str__(self) -> str:
        decay = {"none": "", "cosine": " with cosine decay", "tenths": " with step decay"}
        return f"{self.optimiser} at {self.rate:g}{decay[self.decay]}, batch {self.batch_size}"


TENTH_STEPS = 3000

PUBLISHED = {
    "paper": Schedule("Adam", 0.001, batch_size=2, epochs=500, copies=4),
    "c3d": Schedule("SGD", 0.01, batch_size=16, epochs=101, decay="tenths"),
}
SHORT = {
    "paper": Schedule("Adam", 0.001, 8, epochs=12, copies=4, decay="cosine", fewest_steps=450),
    "c3d": Schedule(
        "Adam",
        0.001,
        16,
        epochs=60,
        decay="cosine",
        fewest_steps=700,
        crops_anywhere=False,
        width=8,
    ),
}
