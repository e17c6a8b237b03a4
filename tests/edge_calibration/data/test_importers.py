import csv
import shutil

import cv2
import numpy as np
import pytest

from edge_calibration.data.dataset import load_clips
from edge_calibration.data.importers import egogesture
from edge_calibration.data.importers.egogesture_classes import CLASSES, STATIC
from edge_runtime.sources import read_recording
from tests.helpers import cli, ok, refused, shared

NAMES = ["cambridge", "northwestern", "egogesture", "jester", "isogd"]


def picture(number):
    """A frame whose brightness tells its number."""
    return np.full((32, 48, 3), 10 * number, np.uint8)


def numbers(frames):
    return [round(frame.mean() / 10) for frame, _ in frames]


def frames(folder, name="{:05}.jpg", first=1, count=4):
    folder.mkdir(parents=True)
    for number in range(first, first + count):
        cv2.imwrite(str(folder / name.format(number)), picture(number))


def video(path, count=4, fps=30):
    path.parent.mkdir(parents=True, exist_ok=True)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, (48, 32))
    for number in range(1, count + 1):
        writer.write(picture(number))
    writer.release()


def text(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode())


def rows(table):
    return list(csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines()))


def imported(name, folder, *options):
    """The clips, the summary and the warnings."""
    done = cli("import", name, folder, *options)
    assert done.returncode == 0, done.stderr
    (summary,) = done.stdout.splitlines()
    return load_clips(folder), summary, done.stderr


def test_a_whole_cambridge_set_imports_without_a_warning(tmp_path):
    for light, number, take in np.ndindex(5, 9, 20):
        frames(tmp_path / f"Set{light + 1}/{number:04}/{take:04}", "frame-{:04}.jpg", 0, 1)
    text(tmp_path / "Set1/0000/Thumbs.db", "")
    text(tmp_path / "__MACOSX/Set1/0000/0000/._frame-0000.jpg", "")
    clips, summary, warnings = imported("cambridge", tmp_path)
    assert (summary, warnings) == (f"Wrote {tmp_path / 'clips.csv'}: 900 clips, 9 labels.", "")
    assert rows(tmp_path / "clips.csv")[20] == {"path": "Set1/0001/0000", "label": "flat_rightward"}
    assert (clips[-1].label, numbers(clips[-1].frames())) == ("v_shape_contract", [0])


def test_the_cambridge_copy_by_class_counts_from_one(tmp_path):
    frames(tmp_path / "Cambridge_Hand_Gesture/1/Set1_1_0000")
    frames(tmp_path / "Cambridge_Hand_Gesture/9/Set5_9_0019")
    clips, _, warnings = imported("cambridge", tmp_path)
    assert [clip.label for clip in clips] == ["flat_leftward", "v_shape_contract"]
    assert "2 of 900 clips, 2 of 9 classes" in warnings


@pytest.mark.parametrize(
    ("second", "cause"),
    [("Set1/0009/0000", "not named like"), ("copy/1/Set1_1_0000", "it repeats")],
)
def test_cambridge_refuses_a_tenth_class_and_a_second_copy(tmp_path, second, cause):
    frames(tmp_path / "Set1/0000/0000")
    frames(tmp_path / second)
    assert cause in refused("import", "cambridge", tmp_path)
    assert not (tmp_path / "clips.csv").exists()


def test_northwestern_names_give_the_class_and_the_person(tmp_path):
    video(tmp_path / "01/01_Fist_01.avi")
    video(tmp_path / "10/10_SideIndex_15.avi")
    clips, summary, warnings = imported("northwestern", tmp_path)
    assert [(clip.label, clip.person) for clip in clips] == [
        ("move_right", "person01"),
        ("cross", "person15"),
    ]
    assert list(rows(tmp_path / "clips.csv")[0]) == ["path", "label", "person"]
    assert numbers(clips[0].frames()) == [1, 2, 3, 4]
    assert "2 people" in summary
    assert "2 of 1050 clips" in warnings


@pytest.mark.parametrize("name", ["01_Fist_16", "01_Palm_01", "02_Fist_01", "take"])
def test_northwestern_refuses_other_names(tmp_path, name):
    video(tmp_path / f"01/{name}.avi")
    assert "01/01_Fist_01.avi" in refused("import", "northwestern", tmp_path)


def session(folder, subject, lines, fps=None):
    """Twenty frames in colour and depth: videos if they have a rate, or else folders."""
    text(folder / f"labels-final-revised1/subject{subject:02}/Scene2/Group3.csv", lines)
    for name in ("Color/rgb3", "Depth/depth3"):
        if fps:
            video(folder / f"videos/Subject{subject:02}/Scene2/{name}.avi", 20, fps)
        else:
            frames(folder / f"images/Subject{subject:02}/Scene2/{name}", "{:06}.jpg", count=20)


@pytest.mark.parametrize("fps", [None, 30, 24])
def test_egogesture_clips_hold_their_first_and_last_frames(tmp_path, fps):
    session(tmp_path, 3, "1,1,5\r\n83,9,14\r\n", fps)
    clips, _, _ = imported("egogesture", tmp_path)
    assert [clip.label for clip in clips] == ["scroll_hand_towards_right", "move_fingers_forward"]
    for clip, expected in zip(clips, ([1, 2, 3, 4, 5], [9, 10, 11, 12, 13, 14]), strict=True):
        assert clip.depth.stem == "depth3"
        assert numbers(clip.frames()) == expected
        assert numbers(read_recording(clip.depth, clip.start, clip.end, clip.fps)) == expected


def test_egogesture_splits_by_subject_and_leaves_static_classes_out(tmp_path):
    for subject in (1, 2, 3):
        session(tmp_path, subject, "39,2,8\n21,10,15\n40,,\n,,\n")
    session(tmp_path, 3, "39,2,8\n21,10,15\n", fps=30)
    text(tmp_path / "labels-final-revised1/Subject04/Scene1/group1.csv", "39,2,8\n")
    clips, summary, warnings = imported("egogesture", tmp_path)
    assert [(clip.label, clip.person, clip.split) for clip in clips] == [
        ("wave_hand", "subject01", "val"),
        ("wave_hand", "subject02", "test"),
        ("wave_hand", "subject03", "train"),
    ]
    assert clips[2].path.is_dir()
    assert "3 left out for their class" in summary
    for words in ("Skipped 40,,", "1 listed clips are missing", "2 of 14416 train clips"):
        assert words in warnings
    ok("import", "egogesture", tmp_path, "--all-classes", "--out", tmp_path / "all.csv")
    assert {clip.label for clip in load_clips(tmp_path / "all.csv")} == {"wave_hand", "static_fist"}


def test_egogesture_has_fifty_dynamic_classes_and_a_three_one_one_split():
    assert (len(set(CLASSES.values())), len(set(CLASSES) - STATIC)) == (83, 50)
    assert len(egogesture.VAL_SUBJECTS) == len(egogesture.TEST_SUBJECTS) == 10
    assert not egogesture.VAL_SUBJECTS & egogesture.TEST_SUBJECTS


@pytest.mark.parametrize(
    ("lines", "cause"), [("84,1,9", "no class 84"), ("1,1,5\nwave,0.1,0.5", "line 2")]
)
def test_egogesture_refuses_other_labels(tmp_path, lines, cause):
    session(tmp_path, 3, lines)
    assert cause in refused("import", "egogesture", tmp_path)


def test_egogesture_refuses_depth_that_cannot_share_the_times(tmp_path):
    session(tmp_path, 3, "1,1,5", fps=30)
    depth = tmp_path / "videos/Subject03/Scene2/Depth/depth3.avi"
    video(depth, 20, fps=15)
    assert "15 fps" in refused("import", "egogesture", tmp_path)
    depth.write_bytes(b"")
    assert "damaged" in refused("import", "egogesture", tmp_path)


def jester(folder, prefix):
    for number in range(1, 6):
        frames(folder / f"20bn-jester-v1/{number}")
    text(folder / f"{prefix}train.csv", "3;Swiping Left\n1;No gesture\n2;Doing other things\n")
    text(folder / f"{prefix}validation.csv", "4;Swiping Left\n")
    text(folder / f"{prefix}test.csv", "5\n")


def test_jester_idle_classes_are_none_and_unlabelled_clips_are_left_out(tmp_path):
    jester(tmp_path, "jester-v1-")
    clips, summary, _ = imported("jester", tmp_path)
    assert [(clip.path.name, clip.label, clip.split) for clip in clips] == [
        ("3", "swiping_left", "train"),
        ("1", "none", "train"),
        ("2", "none", "train"),
        ("4", "swiping_left", "val"),
    ]
    assert [seconds for _, seconds in clips[0].frames()] == [n / 12 for n in range(4)]
    assert summary.endswith("4 clips, 2 labels, 3 train, 1 val, 1 left out for lack of a label.")


def test_jester_with_its_test_answers_and_all_its_classes(tmp_path):
    jester(tmp_path, "labels/")
    text(tmp_path / "labels/test-answers.csv", "5;Thumb Up\n")
    shutil.rmtree(tmp_path / "20bn-jester-v1/3")
    clips, _, warnings = imported("jester", tmp_path, "--all-classes")
    assert [(clip.label, clip.split) for clip in clips] == [
        ("no_gesture", "train"),
        ("doing_other_things", "train"),
        ("swiping_left", "val"),
        ("thumb_up", "test"),
    ]
    assert f"missing, such as {tmp_path / '20bn-jester-v1/3'}" in warnings


def test_jester_refuses_a_rewritten_list(tmp_path):
    frames(tmp_path / "Train/1")
    text(tmp_path / "Train.csv", "video_id,label,frames\n1,Thumb Up,37\n")
    assert "Train.csv: line 1" in refused("import", "jester", tmp_path)


def test_isogd_joins_its_phases_with_the_later_labels(tmp_path):
    for phase, split, label in ((1, "train", " 26"), (1, "valid", ""), (2, "test", "")):
        folder = tmp_path / f"IsoGD_phase_{phase}/IsoGD_phase_{phase}"
        pair = [f"{split}/001/{kind}_00001.avi" for kind in "MK"]
        for name in pair:
            video(folder / name)
        text(folder / f"{split}_list.txt", " ".join(pair) + label)
    text(tmp_path / "IsoGD_labels/valid.txt", "valid/001/M_00001.avi valid/001/K_00001.avi 249\n")
    clips, summary, _ = imported("isogd", tmp_path)
    assert {(clip.label, clip.split) for clip in clips} == {("26", "train"), ("249", "val")}
    assert all(clip.depth == clip.path.with_name("K_00001.avi") for clip in clips)
    assert "1 left out for lack of a label" in summary
    text(tmp_path / "IsoGD_labels/train.txt", "train/001/M_00001.avi train/001/K_00001.avi 25\n")
    assert "label 26 here and 25" in refused("import", "isogd", tmp_path, "--out", tmp_path / "b")


def test_real_isogd_pairs(tmp_path):
    ok("import", "isogd", shared("rgbd/isogd"), "--out", tmp_path / "clips.csv")
    clips = load_clips(tmp_path)
    assert (len(clips), clips[0].label, clips[0].split) == (30, "26", "train")
    for clip in clips:
        assert clip.depth.name == clip.path.name.replace("M_", "K_")
    for clip in clips[:3]:
        assert [at for _, at in clip.frames()] == [at for _, at in read_recording(clip.depth)]


def test_paths_lead_from_the_table_even_through_a_link(tmp_path):
    frames(tmp_path / "data/Set1/0000/0000")
    (tmp_path / "deep/tables").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "deep/tables")
    ok("import", "cambridge", "data", "--out", "link/clips.csv", cwd=tmp_path)
    assert rows(tmp_path / "link/clips.csv")[0]["path"] == "../../data/Set1/0000/0000"
    assert numbers(load_clips(tmp_path / "link")[0].frames()) == [1, 2, 3, 4]


def test_an_existing_table_is_kept(tmp_path):
    frames(tmp_path / "Set1/0000/0000")
    text(tmp_path / "clips.csv", "mine")
    assert "exists already" in refused("import", "cambridge", tmp_path)
    assert (tmp_path / "clips.csv").read_text() == "mine"


@pytest.mark.parametrize("name", NAMES)
def test_another_layout_is_refused_with_the_expected_one(tmp_path, name):
    video(tmp_path / "wave/take.avi")
    assert "Give the folder that holds" in refused("import", name, tmp_path)


def test_an_archive_is_not_a_folder(tmp_path):
    text(tmp_path / "jester.zip", "")
    assert "Unpack" in refused("import", "jester", tmp_path / "jester.zip")
