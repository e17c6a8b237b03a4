"""A take to timed frames: a person, a room, a light and a camera, all drawn by chance."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from edge_runtime.support.arrays import Doubles, Floats, TimedFrames
from edge_train.synthetic.motions.distractors import BYSTANDER_DISTRACTORS, DISTRACTORS
from edge_train.synthetic.scene import rooms
from edge_train.synthetic.scene.actor import Actor
from edge_train.synthetic.scene.figure import (
    HAND_METRES,
    HEAD,
    HEAD_METRES,
    NOSE_METRES,
    hand_joints,
)
from edge_train.synthetic.scene.lens import PALM, Lens, usual_distance
from edge_train.synthetic.scene.raster import FAR, draw_capsules
from edge_train.synthetic.scene.sensor import DepthSensor, Sensor
from edge_train.synthetic.takes import Take, distractor_take

EXPOSURES = 3
"""Instants drawn within one frame, for motion blur."""


@dataclass(frozen=True)
class Shot:
    """What may be fixed about a film. The rest is left to chance."""

    height: int = 144
    fps: float | None = None
    distance: float | None = None
    plain: bool = False
    """As in a studio: head on, well lit, before a bare wall, with nothing else moving."""


class Landmarks(NamedTuple):
    """Where the person is in a frame, as shares of its width and height."""

    head_x: float
    head_y: float
    head_size: float
    """As a share of the height, and 0 if the head is not drawn."""
    facing: float
    """The cosine of the head's turn away from the camera."""
    hand_x: float
    hand_y: float
    joints: Floats
    """(2, JOINTS, 3): each hand's, in heights of the picture from its top left corner. The third
    is the distance from the camera, on the same scale."""
    hand_sizes: Floats
    """(2,): the length of each open hand, in heights of the picture."""

    def mirrored(self, aspect: float) -> "Landmarks":
        joints = (self.joints * (-1, 1, 1) + (aspect, 0, 0)).astype(np.float32)
        return self._replace(head_x=1 - self.head_x, hand_x=1 - self.hand_x, joints=joints)


def film(
    take: Take, shot: Shot, random: np.random.Generator, landmarks: list[Landmarks] | None = None
) -> TimedFrames:
    """Each frame's truth is added to `landmarks`, if that is given."""
    aspect = 4 / 3 if shot.plain or random.random() < 0.7 else 16 / 9
    shape = shot.height, 2 * round(shot.height * aspect / 2)
    if take.close_up and random.random() < 0.4:
        shape = shape[1], shape[0]
    times = _frame_times(take.script.seconds, shot.fps, random)
    depth_only = not shot.plain and take.farthest > 3 and random.random() < 0.1
    distance = shot.distance or (
        random.uniform(2, 3.4)
        if depth_only
        else usual_distance(take.farthest, bool(take.spans), random)
    )
    shutter = 0 if depth_only or shot.plain else random.choice([0.004, 0.015, 0.033, 0.06])
    exposures = EXPOSURES if shutter > 0.01 else 1
    instants = (times[:, None] + shutter * np.linspace(-0.4, 0.4, exposures)).ravel()

    actor = Actor(take, instants, random, shot.plain)
    lens = Lens.drawn(shape, distance, random, shot.plain)
    if take.close_up:
        palms = actor.arms[:, PALM, 3:6]
        lens = lens.aimed_at(palms[palms[:, 1] >= np.median(palms[:, 1])], random)
        if random.random() < 0.75:
            actor.trunk = actor.trunk[:, :0]
    # A hand may sweep out of the picture.
    share = 0.75 if shot.plain else random.choice([0.5, 0.75])
    while not all(lens.shows_hand(actor.arms, instants, one, share) for one in take.in_view):
        again = Lens.drawn(shape, 1.02 * lens.distance, random, shot.plain)
        lens = lens.further() if take.close_up else again
    stage = _Stage(actor, lens, random)
    if not shot.plain:
        stage.furnish(take, instants, alone=depth_only)
    sensor = (
        DepthSensor(lens.distance, random)
        if depth_only
        else Sensor(shape, take.script.seconds, random, shot.plain)
    )
    truths = stage.landmarks(slice(exposures // 2, None, exposures))
    for frame, (seconds, truth) in enumerate(zip(times, truths, strict=True)):
        scene, depth = stage.draw(range(frame * exposures, (frame + 1) * exposures), seconds)
        if landmarks is not None:
            landmarks.append(truth.mirrored(shape[1] / shape[0]) if take.left_handed else truth)
        grey = sensor.expose(scene, depth, seconds)
        grey = np.asarray(cv2.flip(grey, 1)) if take.left_handed else grey
        yield np.asarray(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)), float(seconds)


def _frame_times(seconds: float, fps: float | None, random: np.random.Generator) -> Doubles:
    """A camera at 20 or 25 frames a second is analysed at 15, and so in uneven steps."""
    rate = fps or random.choice([10, 12, 15, 15, 15, 20, 25])
    numbers = np.arange(0, seconds * rate, 1 if fps else max(rate / 15, 1))
    return np.asarray(np.ceil(numbers - 1e-6) / rate)


class _Stage:
    """The person before a bare wall, and whatever `furnish` adds."""

    def __init__(self, actor: Actor, lens: Lens, random: np.random.Generator) -> None:
        self._actor, self._lens, self._random = actor, lens, random
        self._trunk, self._arms = lens.project(actor.trunk), lens.project(actor.arms)
        self._wall = np.full(lens.shape, 0.42, np.float32)
        self._light = np.array([0.5, -0.2, -0.25, 0.55], np.float32)
        self._movers: list[rooms.Mover] = []
        self._bystanders: list[tuple[Actor, Floats]] = []
        self._shadow: Doubles | None = None

    def furnish(self, take: Take, instants: Doubles, alone: bool) -> None:
        random, shape = self._random, self._lens.shape
        if not (alone or take.close_up) and random.random() < 0.14:
            other = _bystander(take, instants, self._lens, random)
            self._bystanders = [(other, self._lens.project(np.hstack([other.trunk, other.arms])))]
        self._wall, self._light = rooms.room(shape, random), _light(random)
        # A screen can outshine a gesture, and the gesture's label would then be on the screen.
        busy = 0.5 if take.motionless else 0.02 if take.spans else 0.08
        makers = rooms.television, rooms.fan, rooms.clock
        self._movers = [make(shape, random) for make in makers if random.random() < busy]
        self._shadow = random.normal(0, 0.08 * shape[0], 2) if random.random() < 0.25 else None

    def draw(self, instants: range, seconds: float) -> tuple[Floats, Floats]:
        """One frame's light and depth. Only the arms move fast enough to blur."""
        still, still_depth = self._wall.copy(), np.full(self._lens.shape, FAR, np.float32)
        for mover in self._movers:
            mover(still, seconds)
        middle = instants[len(instants) // 2]
        for actor, capsules in (*self._bystanders, (self._actor, self._trunk)):
            self._paint(actor, capsules[middle], still, still_depth)
        smear = np.abs(self._arms[instants[-1], :, :2] - self._arms[instants[0], :, :2]).max()
        drawn, scene = instants if smear > 1.5 else [middle], np.zeros_like(still)
        for instant in drawn:
            picture, depth = still.copy(), still_depth.copy()
            self._paint(self._actor, self._arms[instant], picture, depth)
            cv2.scaleAdd(picture, 1 / len(drawn), scene, scene)
        if self._shadow is not None:
            _cast_shadow(scene, depth, self._shadow)
        return scene, depth

    def landmarks(self, instants: slice) -> list[Landmarks]:
        (height, width), trunk = self._lens.shape, self._trunk[instants]
        joints, focal = hand_joints(self._arms[instants]), self._lens.focal
        hand, heads = joints[:, 0, 0, :2] / (width, height), np.zeros((len(trunk), 4))
        if trunk.shape[1]:
            x, y, away = (trunk[:, HEAD, :3] + trunk[:, HEAD, 3:6]).T / 2
            size = HEAD_METRES * focal / np.maximum(away, 0.1) / height
            facing = (away - trunk[:, HEAD + 1, 5]) / NOSE_METRES
            heads = np.column_stack([x / width, y / height, size, facing])
        per_metre = focal / np.maximum(joints[:, :, 0, 2], 0.05)
        joints[..., 2] *= per_metre[..., None]
        columns = *heads.T, *hand.T, joints / height, HAND_METRES * per_metre / height
        return [Landmarks(*one) for one in zip(*columns, strict=True)]

    def _paint(self, actor: Actor, capsules: Floats, picture: Floats, depth: Floats) -> None:
        looks = actor.materials, actor.cloth, self._light
        draw_capsules(capsules, self._lens.focal, *looks, picture, depth)


def _bystander(take: Take, instants: Doubles, lens: Lens, random: np.random.Generator) -> Actor:
    """Someone behind the person and to one side."""
    other = distractor_take(random, BYSTANDER_DISTRACTORS if take.spans else DISTRACTORS)
    actor = Actor(other, instants, random)
    behind = random.uniform(0.6 if take.spans else 0.1, 2.5)
    edge = (lens.distance + behind) * lens.shape[1] / lens.focal / 2
    aside = random.choice([-1, 1]) * random.uniform(0.5, 0.95) * edge
    for capsules in (actor.trunk, actor.arms):
        capsules[..., :6] += np.tile([aside, 0, -behind], 2)
    return actor


def _light(random: np.random.Generator) -> Floats:
    lamp = random.normal((0, -0.3, 0.8), (0.6, 0.4, 0.3))
    ambient = random.uniform(0.2, 0.75)
    return np.array([ambient, *((1.15 - ambient) * lamp / np.linalg.norm(lamp))], np.float32)


def _cast_shadow(scene: Floats, depth: Floats, offset: Doubles) -> None:
    """Darken the wall behind a shifted, softened copy of the figure."""
    figure = (depth < FAR).astype(np.float32)
    moved = cv2.warpAffine(figure, np.c_[np.eye(2), offset], figure.shape[::-1])
    scene *= 1 - 0.25 * cv2.blur(moved, (7, 7)) * (1 - figure)
