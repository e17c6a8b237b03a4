"""A take, acted by someone of a random build, skin and dress."""

import numpy as np

from edge_runtime.support.arrays import Doubles
from edge_train.synthetic.scene import rooms
from edge_train.synthetic.scene.figure import Build, Material, pose_figure
from edge_train.synthetic.takes import Take

# How far each channel wanders by itself, since nobody holds still.
_TREMOR = {"out": 0.004, "up": 0.004, "tilt": 2, "pitch": 2, "x": 0.004, "lean": 0.7, "bend": 0.7,
           "nod": 2, "glance": 3, "other_out": 0.004}  # fmt: skip


class Actor:
    """Capsules for each instant, and the materials to draw them in."""

    def __init__(
        self, take: Take, instants: Doubles, random: np.random.Generator, plain: bool = False
    ) -> None:
        poses, restless = (
            take.script.poses(instants),
            random.choice([0.8, 1.5, 3]) * random.random(),
        )
        for name, size in _TREMOR.items():
            rates, phases = random.uniform(0.8, 5, (2, 1)), random.uniform(0, 7, (2, 1))
            poses[name] += restless * size * np.sin(rates * instants + phases).sum(axis=0)
        # The body leans away from a reaching arm.
        poses["lean"] += random.uniform(-3, 9) * (poses["out"] - poses["other_out"])
        for name, most in (("turn", 14), ("bend", 5), ("nod", 8), ("glance", 12)):
            poses[name] += random.uniform(-most, most) * (poses["up"] - poses["up"][0])
        self.trunk, self.arms = pose_figure(poses, Build.drawn(random), take.holds_something)
        self.cloth = rooms.cloth(random)
        skin, weave = random.uniform(0.2, 0.85), random.uniform(80, 300)
        shirt, trousers, thing = random.uniform(0.15, 1, 3) ** 2
        skin, shirt = (0.85, 0.15) if plain else (skin, shirt)
        self.materials = np.empty((len(Material), 4), np.float32)
        self.materials[Material.SKIN] = skin, 0.05, 200, random.uniform(0.6, 1)
        self.materials[Material.PALM] = skin * random.uniform(1, 1.1), 0.06, 300, 0.35
        self.materials[Material.SHIRT] = shirt, random.uniform(0.2, 0.8) ** 2, weave, 0.6
        self.materials[Material.TROUSERS] = trousers, 0.15, weave, 0.8
        self.materials[Material.HAIR] = random.uniform(0.15, 0.7) ** 2, 0.3, 400, 1
        self.materials[Material.FEATURE] = skin * random.uniform(0.2, 0.7), 0, 1, 0.3
        self.materials[Material.THING] = thing, 0.3, 200, 1
