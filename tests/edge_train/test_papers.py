from dataclasses import replace

import keras
import numpy as np
import pytest

from edge_calibration.data.dataset import load_clips
from edge_calibration.data.splits import with_drawn_test
from edge_runtime import GestureError
from edge_runtime.papers import clip_inputs
from edge_runtime.papers.stacks import Stacks
from edge_runtime.settings import C3dSettings, PaperSettings
from edge_train.loop import copy_weights, fit
from edge_train.papers.ablation.costs import multiply_adds
from edge_train.papers.augmentation import random_crop, varied_crop
from edge_train.papers.plan import make_plan
from edge_train.papers.task import PaperTask, build_network
from edge_train.report.results import Result

SMALL = {"paper": {"keyframe_pixels": 16, "flow_pixels": 32}, "c3d": {"keyframe_pixels": 32}}


@pytest.fixture(scope="module")
def plan_for(dataset, tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")

    def plan(preset, unsplit=False, changes=None, **options):
        clips = [clip for clip in load_clips(dataset) if clip.path.stem != "broken"]
        clips = (
            [type(clip)(clip.path, clip.label, clip.person) for clip in clips] if unsplit else clips
        )
        return make_plan(
            clips, cache, preset=preset, changes=SMALL[preset] | (changes or {}), **options
        )

    return plan


@pytest.mark.parametrize(("by_clip", "name"), [(True, "clip"), (False, "person")])
def test_the_papers_split_is_60_20_20_and_is_named(plan_for, by_clip, name):
    plan = plan_for("paper", unsplit=True, test_share=0.2, by_clip=by_clip)
    assert [len(side) for side in (plan.train, plan.validation, plan.test)] == [18, 6, 6]
    assert plan.held_out_steps == plan.steps
    result = Result(plan, "test", plan.train, plan.test, np.zeros((6, 3)))
    assert f"(split 60/20/20 by {name})" in str(result)
    found = with_drawn_test(
        [replace(one.clip, split="") for one in plan.train + plan.validation + plan.test],
        plan.drawn_test_clips(),
    )
    assert [clip.split for clip in found] == [""] * 24 + ["test"] * 6
    assert plan_for("paper").drawn_test_clips() == ()


def test_an_epoch_is_four_forms_of_each_training_clip_and_of_no_other(plan_for):
    plan = plan_for("paper", unsplit=True, test_share=0.2, by_clip=True, as_published=True)
    assert "the published schedule: Adam at 0.001, batch 2, 18000 steps." in plan.description()
    task = PaperTask(plan)
    batches = [task.batch(step) for step in range(4 * 18 // 2)]
    seen = np.concatenate([inputs["appearance"] for inputs, _ in batches])
    assert sum(targets.sum(axis=0) for _, targets in batches).tolist() == [24, 24, 24]
    assert len({one.tobytes() for one in seen}) > 3.5 * 18
    for side, present in ((plan.train, True), (plan.validation + plan.test, False)):
        for example in side:
            assert (seen == example.inputs(plan.settings)["appearance"]).all(
                axis=(1, 2, 3)
            ).any() == present


def test_c3d_as_published_has_the_papers_schedule_and_width(plan_for):
    assert plan_for("c3d", as_published=True).settings.width == 64
    task = PaperTask(plan_for("c3d", changes={"width": 2}, as_published=True))
    assert task.plan.steps == np.ceil(101 * 24 / 16)
    rates = [task.plan.learning_rate(step) for step in (0, 2999, 3000, 6000)]
    assert rates == pytest.approx([1e-2, 1e-2, 1e-3, 1e-4])
    assert (task.training_model.optimizer.momentum, len(task.batch(0)[1])) == (0.9, 16)
    assert "--as-published" in plan_for("c3d").description()


@pytest.mark.parametrize("preset", SMALL)
def test_training_and_classify_see_the_same_inputs(plan_for, preset):
    plan = plan_for(preset)
    expected = clip_inputs(plan.test[0].clip.recording, plan.settings)
    np.testing.assert_equal(plan.test[0].inputs(plan.settings), expected)


@pytest.mark.parametrize(
    "settings", [PaperSettings(keyframe_pixels=16), C3dSettings(12, 36, width=4)], ids=SMALL
)
def test_the_training_form_computes_what_the_exported_form_does(settings):
    training_model, network = build_network(settings, 3, training=True), build_network(settings, 3)
    copy_weights(training_model, network)
    random = np.random.default_rng(0)
    batch = {name: random.normal(0, 90, (2, *one)) for name, one in settings.input_shapes.items()}
    outputs = [keras.ops.convert_to_numpy(one(batch)) for one in (training_model, network)]
    assert outputs[0].std() > 1e-3
    np.testing.assert_allclose(*outputs, atol=1e-5)


def test_plain_c3d_has_the_size_that_its_authors_give():
    network = build_network(C3dSettings(streams="colour", attention="none"), 101)
    assert network.count_params() == pytest.approx(78.4e6, rel=0.005)
    assert multiply_adds(network) == pytest.approx(38.5e9, rel=0.005)


def test_a_run_that_diverges_is_stopped(plan_for, tmp_path):
    plan = plan_for("paper", changes={"blocks": 1}, steps=2)
    wild = replace(plan.hyperparameters, learning_rate=float("nan"))
    task = PaperTask(replace(plan, hyperparameters=wild))
    with pytest.raises(GestureError, match="diverged"):
        fit(task, tmp_path / "checkpoint.npz")


@pytest.mark.parametrize("crop", [random_crop, varied_crop])
def test_a_crop_is_the_same_for_every_keyframe_and_stream(crop):
    picture = np.zeros((69, 69, 1), np.uint8)
    picture[25:45, 30:40] = 200
    stack = np.array([picture] * 3)
    stacks = Stacks({"colour": stack.repeat(3, 3), "depth": stack}, np.array([18, 18]))
    crops = [crop(stacks, 32, np.random.default_rng(seed)) for seed in range(20)]
    for one in crops:
        assert (one["colour"].shape, one["depth"].shape) == ((3, 32, 32, 3), (3, 32, 32, 1))
        assert (one["depth"] == one["depth"][0]).all()
        assert one["colour"][0, ..., 0].argmax() == one["depth"][0].argmax()
    assert len({one["depth"].tobytes() for one in crops}) > 10
