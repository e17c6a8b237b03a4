import json
from dataclasses import replace

import numpy as np
import pytest

from edge_runtime.features import extract_features
from edge_runtime.model.card import ModelCard
from edge_runtime.settings import C3dSettings, FlowSettings, Settings
from edge_runtime.support.errors import GestureError
from tests.helpers import moving_square


def features_of(frames, **changes):
    return extract_features(frames, Settings(**changes))[0]


@pytest.mark.parametrize(("steady_rate", "rows"), [(True, 30), (False, 20)])
def test_a_steady_rate_takes_15_frames_a_second_from_20(steady_rate, rows):
    frames = moving_square(40, step=(0, 2), fps=20)
    assert len(features_of(frames, steady_rate=steady_rate).times) == pytest.approx(rows, abs=1)


@pytest.mark.parametrize("removes_bands", [True, False])
def test_rolling_bands_pass_the_gate_only_if_they_are_not_removed(removes_bands):
    room, rows = 2.0 * moving_square(step=(0, 0))[0][0].clip(0, 90), np.linspace(0, 1, 120)
    gains = [1 + 0.1 * np.sin(2 * np.pi * (2 * rows - n / 5)) for n in range(10)]
    frames = [((room * g[:, None, None]).astype(np.uint8), n / 15) for n, g in enumerate(gains)]
    assert (len(features_of(frames, removes_bands=removes_bands).times) == 1) == removes_bands


@pytest.mark.parametrize(("share", "fine"), [(0.25, True), (0.05, False)])
def test_only_a_small_mover_has_fine_flow_and_it_keeps_its_speed(share, fine):
    frames = moving_square(6, shape=(288, 384), step=(0, 4), start=(120, 150))
    flows = features_of(frames, fine_flow_share=share).flows
    assert np.array_equal(flows, features_of(frames, fine_flow_share=0).flows) != fine
    assert np.median(flows[..., 0][flows[..., 0] > 128]) == pytest.approx(256, rel=0.2)


def test_a_card_of_format_1_has_the_newer_settings_off():
    card = ModelCard(("none", "wave"), Settings(), {"wave": 0.5})
    stored = json.loads(card.to_json())
    assert ModelCard.from_fields(stored) == card
    off = {"steady_rate": False, "removes_bands": False, "fine_flow_share": 0, "recency": 0}
    off["hand_tiles"] = False
    stored["settings"] = {name: one for name, one in stored["settings"].items() if name not in off}
    assert ModelCard.from_fields(stored | {"format": 1}).settings == Settings(**off)


@pytest.mark.parametrize(
    ("settings", "changes", "message"),
    [
        (Settings(), {"keyframes": 2.5}, "keyframes must be a whole number from 2 to 12, not 2.5"),
        (Settings(), {"flow_pixels": 70}, "must be a multiple of 4 from 32 to 480, not 70"),
        (Settings(), {"recency": np.nan}, "recency must be a number from 0.0 to 5.0"),
        (Settings(), {"steady_rate": "no"}, "steady_rate must be true or false"),
        (C3dSettings(), {"fusion": "sum"}, "fusion must be one of .*series.*, not 'sum'"),
    ],
)
def test_a_wrong_value_is_refused_however_it_is_set(settings, changes, message):
    with pytest.raises(GestureError, match=message):
        settings.changed(changes)
    with pytest.raises(GestureError, match=message):
        replace(settings, **changes)


def test_numpys_floats_are_numbers():
    assert FlowSettings(order=np.float64(1)) == FlowSettings(order=1)
