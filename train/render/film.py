"""A take to timed frames: a person, a room, a light and a camera, all drawn by chance."""

from dataclasses import dataclass

import cv2
import numpy as np

from edge_runtime.arrays import Floats, Seconds
from edge_runtime.sources import TimedFrames
from train.render import rooms
from train.render.figure import Build, Material, pose_figure
from train.render.habits import BYSTANDER_HABITS, HABITS
from train.render.lens import Lens, usual_distance
from train.render.raster import FAR, draw_capsules
from train.render.sensor import DepthSensor, Sensor
from train.render.takes import Take, habit_take

EXPOSURES = 4
"""Instants drawn within one frame, for motion blur."""

# How far each channel wanders by itself, since nobody holds still.
_TREMOR = {"out": 0.004, "up": 0.004, "tilt": 2, "pitch": 2, "x": 0.004, "lean": 0.7, "bend": 0.7,
           "nod": 2, "glance": 3, "other_out": 0.004}  # fmt: skip


@dataclass(frozen=True)
class Shot:
    """What may be fixed about a film. The rest is left to chance."""

    height: int = 144
    fps: float | None = None
    distance: float | None = None
    plain: bool = False
    """Even light and a steady camera, with nobody else in the room."""


def film(take: Take, shot: Shot, random: np.random.Generator) -> TimedFrames:
    aspect = 4 / 3 if shot.plain or random.random() < 0.7 else 16 / 9
    shape = shot.height, 2 * round(shot.height * aspect / 2)
    fps = shot.fps or random.choice([10, 12, 15, 15, 15, 15])
    times = np.arange(0, take.script.seconds, 1 / fps)
    depth_only = not shot.plain and take.farthest > 3 and random.random() < 0.17
    distance = shot.distance or (
        random.uniform(2, 3.4) if depth_only else usual_distance(take.farthest, random)
    )
    shutter = 0 if depth_only else min(random.choice([0.004, 0.015, 0.033, 0.06]), 1 / fps)
    exposures = EXPOSURES if shutter > 0.01 else 1
    instants = (times[:, None] + shutter * np.linspace(-0.4, 0.4, exposures)).ravel()

    actor = _Actor(take, instants, random)
    lens = _frame(actor, take, instants, shape, distance, random)
    actors = [actor]
    if not shot.plain and not depth_only and random.random() < 0.2:
        actors.insert(0, _bystander(take, instants, lens, random))
    views = [(one, lens.project(one.trunk), lens.project(one.arms)) for one in actors]
    background, light = rooms.room(shape, random), _light(random)
    # A screen can outshine a gesture, and the gesture's label would then be on the screen.
    busy = 0 if shot.plain else 0.02 if take.spans else 0.08
    movers = [one(shape, random) for one in (rooms.television, rooms.fan) if random.random() < busy]
    shadow = random.normal(0, 0.08 * shape[0], 2) if random.random() < 0.25 else None
    sensor = (
        DepthSensor(lens.distance, random)
        if depth_only
        else Sensor(shape, take.script.seconds, random, shot.plain)
    )

    def draw(one: _Actor, capsules: Floats, picture: Floats, depth: Floats) -> None:
        draw_capsules(capsules, lens.focal, one.materials, one.cloth, light, picture, depth)

    for frame, seconds in enumerate(times):
        still, still_depth = background.copy(), np.full(shape, FAR, np.float32)
        for mover in movers:
            mover(still, seconds)
        first, middle = frame * exposures, frame * exposures + exposures // 2
        for one, trunk, arms in views:
            draw(one, trunk[middle], still, still_depth)
            if one is not actor:
                draw(one, arms[middle], still, still_depth)
        smeared = np.abs(arms[first + exposures - 1, :, :2] - arms[first, :, :2]).max() > 1.5
        drawn = range(first, first + exposures) if smeared else [middle]
        scene = np.zeros(shape, np.float32)
        for instant in drawn:
            picture, depth = still.copy(), still_depth.copy()
            draw(actor, arms[instant], picture, depth)
            cv2.scaleAdd(picture, 1 / len(drawn), scene, scene)
        if shadow is not None:
            _cast_shadow(scene, depth, shadow)
        grey = sensor.expose(scene, depth, seconds)
        grey = np.asarray(cv2.flip(grey, 1)) if take.left_handed else grey
        yield np.asarray(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)), float(seconds)


class _Actor:
    """A take, acted by someone of a random build, skin and dress."""

    def __init__(self, take: Take, instants: Seconds, random: np.random.Generator) -> None:
        poses, restless = take.script.poses(instants), random.uniform(0, 1.5)
        for name, size in _TREMOR.items():
            rates, phases = random.uniform(0.8, 5, (2, 1)), random.uniform(0, 7, (2, 1))
            poses[name] += restless * size * np.sin(rates * instants + phases).sum(axis=0)
        # The body leans away from a reaching arm.
        poses["lean"] += random.uniform(-3, 9) * (poses["out"] - poses["other_out"])
        self.trunk, self.arms = pose_figure(poses, Build.drawn(random), take.holds_something)
        self.cloth = rooms.cloth(random)
        skin, weave = random.uniform(0.2, 0.85), random.uniform(80, 300)
        shirt, trousers, thing = random.uniform(0.15, 1, 3) ** 2
        self.materials = np.empty((len(Material), 4), np.float32)
        self.materials[Material.SKIN] = skin, 0.05, 200, random.uniform(0.6, 1)
        self.materials[Material.PALM] = skin * random.uniform(1, 1.1), 0.06, 300, 0.35
        self.materials[Material.SHIRT] = shirt, random.uniform(0.2, 0.8) ** 2, weave, 0.6
        self.materials[Material.TROUSERS] = trousers, 0.15, weave, 0.8
        self.materials[Material.HAIR] = random.uniform(0.15, 0.7) ** 2, 0.3, 400, 1
        self.materials[Material.FEATURE] = skin * random.uniform(0.2, 0.7), 0, 1, 0.3
        self.materials[Material.THING] = thing, 0.3, 200, 1


def _frame(
    actor: _Actor,
    take: Take,
    instants: Seconds,
    shape: tuple[int, int],
    distance: float,
    random: np.random.Generator,
) -> Lens:
    """A camera from which every gesture can be seen, stepping back as far as that takes."""
    strokes = [
        np.flatnonzero((instants > span.start - 0.1) & (instants < span.end + 0.1))
        for span in take.spans
    ]
    while True:
        lens = Lens.drawn(shape, distance, random)
        if all(lens.shows_hand(actor.arms, stroke) for stroke in strokes):
            return lens
        distance *= 1.02


def _bystander(take: Take, instants: Seconds, lens: Lens, random: np.random.Generator) -> _Actor:
    """Someone behind the person and to one side."""
    other = habit_take(random, BYSTANDER_HABITS if take.spans else HABITS)
    actor = _Actor(other, instants, random)
    behind = random.uniform(0.8, 2.5)
    edge = (lens.distance + behind) * lens.shape[1] / lens.focal / 2
    aside = random.choice([-1, 1]) * random.uniform(0.5, 0.95) * edge
    for capsules in (actor.trunk, actor.arms):
        capsules[..., :6] += np.tile([aside, 0, -behind], 2)
    return actor


def _light(random: np.random.Generator) -> Floats:
    lamp = random.normal((0, -0.3, 0.8), (0.6, 0.4, 0.3))
    ambient = random.uniform(0.2, 0.75)
    return np.array([ambient, *((1.15 - ambient) * lamp / np.linalg.norm(lamp))], np.float32)


def _cast_shadow(scene: Floats, depth: Floats, offset: Seconds) -> None:
    """Darken the wall behind a shifted, softened copy of the figure."""
    figure = (depth < FAR).astype(np.float32)
    moved = cv2.warpAffine(figure, np.c_[np.eye(2), offset], figure.shape[::-1])
    scene *= 1 - 0.25 * cv2.blur(moved, (7, 7)) * (1 - figure)
