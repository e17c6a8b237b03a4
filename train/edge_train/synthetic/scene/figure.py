"""A person as about sixty tapered capsules, posed at many instants at once.

Points are (T, 3) in metres: right in the picture, up from shoulder height, toward the camera.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from edge_runtime.support.arrays import Doubles, Floats
from edge_train.synthetic.motions.script import ARM, FINGERS

Points = Doubles
Poses = Mapping[str, Doubles]

HEAD = 5
"""The head's capsule among the trunk's. The nose's is the next."""
HEAD_METRES, NOSE_METRES = 0.21, 0.075
"""The head's height, and how far the nose's tip is in front of its middle."""
HAND_METRES, HAND_CAPSULES = 0.18, 20
JOINTS = {
    "palm": 19, "first_knuckle": 0, "last_knuckle": 12, "ball_of_thumb": 16,
    "thumb": 18, "index": 3, "middle": 7, "ring": 11, "little": 15,
}  # fmt: skip
"""The capsule of a hand that ends at each joint or fingertip."""
UPPER_ARM, FOREARM, THIGH, SHIN, SPINE = 0.3, 0.27, 0.44, 0.44, 0.5

# For each finger: its knuckle across and along the palm, its length, and its fan at full spread.
_FINGER_BONES = ((-0.029, 0.088, 0.085, -14), (-0.009, 0.092, 0.093, 3), (0.011, 0.087, 0.087, 13),
                 (0.029, 0.078, 0.069, 28))  # fmt: skip
_PHALANGES = ((0.46, 85), (0.3, 185), (0.24, 240))
"""Each one's share of the finger, and how far it has turned in a fist."""
_THUMB_JOINTS = (
    ((-0.042, 0.048, 0.008), (-0.008, 0, 0), (0.01, 0, 0.016)),
    ((-0.054, 0.078, 0.012), (-0.024, -0.008, 0), (0.03, 0, 0.032)),
    ((-0.06, 0.104, 0.014), (-0.042, -0.02, 0), (0.062, -0.02, 0.036)),
)
"""Each one's place on the hand, how it moves at full spread, and how it moves in a fist."""


class Material(IntEnum):
    SKIN = 0
    PALM = 1
    SHIRT = 2
    TROUSERS = 3
    HAIR = 4
    FEATURE = 5
    THING = 6


@dataclass(frozen=True)
class Build:
    girth: float
    hand: float
    finger: float
    sleeve: float
    """How far the sleeve reaches: 1 is the elbow and 2 the wrist."""
    hair: float
    covered: Material | None
    """What hides the mouth: a beard or a mask."""
    glasses: bool

    @classmethod
    def drawn(cls, random: np.random.Generator) -> "Build":
        sleeve = random.choice([0.1, 0.55, 1.3, 1.95, 1.95])
        hair = random.choice([0.0, 0.02, 0.06, 0.25])
        girth, hand, finger = random.uniform((0.8, 0.85, 0.85), (1.3, 1.15, 1.25))
        covered = (*[None] * 6, Material.HAIR, Material.THING)[random.integers(8)]
        return cls(girth, hand, finger, sleeve, hair, covered, random.random() < 0.2)


class _Capsules:
    def __init__(self) -> None:
        self.ends: list[tuple[Points, Points]] = []
        self.kinds: list[tuple[float, float, int]] = []

    def add(self, a: Points, b: Points, radii: tuple[float, float], material: Material) -> None:
        self.ends.append((a, b))
        self.kinds.append((*radii, material))

    def array(self) -> Floats:
        ends = np.array(self.ends).transpose(2, 0, 1, 3).reshape(-1, len(self.ends), 6)
        kinds = np.broadcast_to(self.kinds, (len(ends), len(self.kinds), 3))
        return np.concatenate([ends, kinds], axis=2, dtype=np.float32)


def pose_figure(poses: Poses, build: Build, holding: bool) -> tuple[Floats, Floats]:
    """The trunk's capsules and the arms': (T, N, 9) of two ends, two radii and a material.

    The figure is right-handed. The last capsule of the arms lies in the right palm.
    """
    facing = _turn(1, poses["turn"])
    upper = facing @ _turn(2, -poses["lean"]) @ _turn(0, poses["bend"])
    hips = np.stack([poses["x"], poses["y"] - SPINE, poses["z"]], axis=1)
    neck = hips + upper @ (0, SPINE, 0)
    trunk = _Capsules()
    _add_torso(trunk, neck, upper, build)
    _add_head(trunk, neck, upper @ _turn(1, poses["glance"]) @ _turn(0, poses["nod"]), poses, build)
    _add_legs(trunk, hips, facing, poses, build)
    arms = []
    for prefix, side in (("other_", 1), ("", -1)):
        arm = _arm({name: poses[prefix + name] for name in ARM}, build, holding and side < 0)
        frame = (upper * (side, 1, 1)).transpose(0, 2, 1)
        for end in (slice(0, 3), slice(3, 6)):
            arm[..., end] = neck[:, None] + arm[..., end] @ frame
        arms.append(arm)
    return trunk.array(), np.concatenate(arms, axis=1)


def hand_joints(arms: Floats) -> Floats:
    """(T, 2, JOINTS, 3) from the arms' capsules: the right hand, and then the left."""
    count, joints = arms.shape[1], np.array(list(JOINTS.values())) - HAND_CAPSULES
    return arms[:, np.array([count + joints, count // 2 + joints]), 3:6]


def _add_torso(out: _Capsules, neck: Points, upper: Doubles, build: Build) -> None:
    def at(x: float, y: float) -> Points:
        return np.asarray(neck + upper @ (x, y, 0))

    for side in (-1, 1):
        radii = 0.1 * build.girth**0.5, 0.1 * build.girth
        out.add(at(side * 0.075, -0.08), at(side * 0.06, -SPINE), radii, Material.SHIRT)
        out.add(at(side * 0.03, 0.01), at(side * 0.17, -0.02), (0.06, 0.055), Material.SHIRT)
    out.add(at(0, 0.03), at(0, 0.14), (0.052, 0.05), Material.SKIN)


def _add_head(out: _Capsules, neck: Points, head: Doubles, poses: Poses, build: Build) -> None:
    def at(x: float, y: float, z: float) -> Points:
        return np.asarray(neck + head @ (x, y, z))

    jaw = 0.014 * np.abs(poses["mouth"][:, None]) * (0, 1, 0)
    out.add(at(0, 0.215, 0.02), at(0, 0.14, 0.04) - jaw, (0.076, 0.056), Material.SKIN)
    out.add(at(0, 0.2, 0.09), at(0, 0.17, 0.105), (0.007, 0.014), Material.SKIN)
    if build.hair:
        out.add(at(0, 0.24, 0), at(0, 0.24 - build.hair, -0.035), (0.084, 0.088), Material.HAIR)
    if build.covered:
        out.add(at(0, 0.152, 0.058), at(0, 0.132, 0.05) - jaw, (0.056, 0.054), build.covered)
    for side in (-1, 1):
        if build.glasses:
            rim = at(side * 0.005, 0.22, 0.104), at(side * 0.066, 0.22, 0.085)
            out.add(*rim, (0.005, 0.005), Material.HAIR)
        eye = at(side * 0.02, 0.205, 0.094), at(side * 0.043, 0.205, 0.085)
        out.add(*eye, (0.007, 0.006), Material.FEATURE)
    for drop in (0, jaw):
        lips = at(-0.02, 0.135, 0.094) - drop, at(0.02, 0.135, 0.094) - drop
        out.add(*lips, (0.005, 0.005), Material.FEATURE)


def _add_legs(out: _Capsules, hips: Points, facing: Doubles, poses: Poses, build: Build) -> None:
    for side in (-1, 1):
        hip = hips + facing @ (side * 0.08, -0.05, 0)
        foot = hip + facing[:, :, 2] * side * poses["stride"][:, None]
        foot[:, 1] = -SPINE - THIGH - SHIN - 0.04 + np.maximum(side * poses["knee"], 0)
        foot += facing[:, :, 0] * max(side, 0) * poses["splay"][:, None]
        knee, foot = _bend_limb(hip, foot, THIGH, SHIN, facing @ (0.2 * side, 0, 1))
        out.add(hip, knee, (0.085 * build.girth, 0.06), Material.TROUSERS)
        out.add(knee, foot, (0.06, 0.045), Material.TROUSERS)


def _arm(pose: Poses, build: Build, holding: bool) -> Floats:
    """One arm, with x running outward from the neck."""
    wrist = np.stack([pose["out"], pose["up"], pose["forward"]], axis=1)
    shoulder = np.tile((0.18, -0.02, 0), (len(wrist), 1))
    shoulder[:, 1] += 0.08 * np.maximum(pose["up"], 0)
    lift = pose["elbow"][:, None]
    toward = (1 - lift) * (0.25, -1, -0.35) + lift * (1, -0.25, 0.1)
    elbow, wrist = _bend_limb(shoulder, wrist, UPPER_ARM, FOREARM, toward)
    out, thick = _Capsules(), build.girth**0.7
    bones = (shoulder, elbow, 0.046, 0.038), (elbow, wrist, 0.038, 0.025)
    for number, (a, b, wide, narrow) in enumerate(bones):
        covered = min(build.sleeve - number, 1)
        if covered < 1:
            out.add(a, b, (thick * wide, thick * narrow), Material.SKIN)
        if covered > 0:
            radii = thick * wide + 0.007, thick * (wide + covered * (narrow - wide)) + 0.007
            out.add(a, a + covered * (b - a) * (1 - 0.08 * number), radii, Material.SHIRT)
    _add_hand(out, wrist, build.hand * _hand_axes(pose, _unit(wrist - elbow)), pose, build, holding)
    return out.array()


def _hand_axes(pose: Poses, forearm: Points) -> Doubles:
    """(T, 3, 3): columns across the palm, along the fingers, and out of the palm."""
    axes = _turn(1, pose["yaw"]) @ _turn(2, -pose["tilt"]) @ _turn(0, pose["pitch"])
    axes = axes @ _turn(1, -pose["roll"])
    posed = axes[:, :, 1]
    along = _unit(posed + pose["follow"][:, None] * (forearm - posed))
    # The shortest turn from one direction to the other.
    halfway = _unit(posed + along)
    across = axes[:, :, 0] - 2 * halfway * (axes[:, :, 0] * halfway).sum(axis=1, keepdims=True)
    return np.stack([across, along, np.cross(across, along)], axis=2)


def _add_hand(
    out: _Capsules, wrist: Points, axes: Doubles, pose: Poses, build: Build, holding: bool
) -> None:
    def at(*point: float | Doubles) -> Points:
        x, y, z = (np.reshape(one, (-1, 1)) for one in point)
        return np.asarray(wrist + axes[:, :, 0] * x + axes[:, :, 1] * y + axes[:, :, 2] * z)

    if holding:
        out.add(at(-0.07, 0.08, 0.04), at(0.03, 0.08, 0.04), (0.036, 0.032), Material.THING)
    radius = 0.0092 * build.hand * build.finger
    for name, (x, y, length, fan) in zip(FINGERS[1:], _FINGER_BONES, strict=True):
        joint, curl = at(x, y, 0), pose[name]
        out.add(at(0.45 * x, 0.018, 0), joint, (0.018 * build.hand, 1.35 * radius), Material.PALM)
        aside = np.radians(fan * pose["spread"] * (1 - curl))
        for number, (share, degrees) in enumerate(_PHALANGES):
            bent, size = np.radians(degrees * curl), share * length
            flat = size * np.cos(bent)
            tip = at(flat * np.sin(aside), flat * np.cos(aside), size * np.sin(bent))
            radii = radius * (1.1 - 0.1 * number), radius * (1 - 0.1 * number)
            out.add(joint, joint + tip - wrist, radii, Material.SKIN)
            joint = joint + tip - wrist
    curl = pose["thumb"][:, None]
    base, middle, tip = (
        at(*(np.array(straight) + pose["spread"][:, None] * (1 - curl) * fanned + curl * bent).T)
        for straight, fanned, bent in _THUMB_JOINTS
    )
    out.add(at(-0.016, 0.018, 0.004), base, (0.019 * build.hand, 1.5 * radius), Material.PALM)
    out.add(base, middle, (1.35 * radius, 1.15 * radius), Material.SKIN)
    out.add(middle, tip, (1.15 * radius, radius), Material.SKIN)
    out.add(at(0, 0.05, 0), at(0, 0.08, 0), (radius, radius), Material.PALM)


def _bend_limb(
    root: Points, end: Points, first: float, second: float, toward: Points
) -> tuple[Points, Points]:
    """The middle joint of a two-bone limb, bent `toward` a side, and its end, within reach."""
    along = _unit(end - root)
    reach = np.clip(
        np.linalg.norm(end - root, axis=1, keepdims=True), 0.08, 0.995 * (first + second)
    )
    near = (reach**2 + first**2 - second**2) / (2 * reach)
    aside = _unit(toward - along * (toward * along).sum(axis=1, keepdims=True))
    return root + near * along + np.sqrt(first**2 - near**2) * aside, root + reach * along


def _turn(axis: int, degrees: Doubles) -> Doubles:
    """(T, 3, 3): right-handed rotations about x, y or z."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    a, b = (axis + 1) % 3, (axis + 2) % 3
    turn = np.zeros((len(degrees), 3, 3))
    turn[:, axis, axis], turn[:, a, a], turn[:, b, b] = 1, cos, cos
    turn[:, a, b], turn[:, b, a] = -sin, sin
    return turn


def _unit(vectors: Points) -> Points:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9))
