import re
import resource

import pytest

from edge_calibration.data.dataset import load_clips
from edge_calibration.record.dataset_writer import DatasetWriter
from edge_calibration.record.recorder import Recorder
from edge_calibration.record.take_finder import next_take
from tests.helpers import SAMPLE, moving_square, ok, refused

STROKE = [frame for frame, _ in moving_square(10)]
FOREVER = float("inf")


def timed(frames, fps=12):
    return iter([(frame, number / fps) for number, frame in enumerate(frames)])


def with_rests(stroke, before=24, after=24):
    return [stroke[0]] * before + stroke + [stroke[-1]] * after


def test_a_take_is_trimmed_to_its_motion_and_plays_at_true_speed(tmp_path):
    take = next_take(timed(with_rests(STROKE)), FOREVER)
    assert take.warnings == []
    DatasetWriter(tmp_path, "ann").add("push", take.frames)
    (clip,) = load_clips(tmp_path)
    assert (clip.label, clip.person) == ("push", "ann")
    assert list(clip.frames())[-1][1] == pytest.approx(8 / 12 + 0.6, abs=0.15)


@pytest.mark.parametrize(
    ("frames", "warning"),
    [
        ([frame // 6 for frame in with_rests(STROKE)], "too dark"),
        (STROKE[:1] * 99, "Nothing moved"),
        (with_rests(STROKE, before=0), "start may be cut off"),
        (with_rests(STROKE, after=0), "end is cut off"),
        ([frame[62:] for frame in with_rests(STROKE)], "picture's edge"),
    ],
)
def test_a_poor_take_is_warned_of(frames, warning):
    assert warning in next_take(timed(frames), 5).warnings[0]


def test_the_last_take_can_be_redone_and_an_interruption_keeps_the_rest(tmp_path):
    def camera():
        for number, length in enumerate((10, 10, 6)):
            yield from with_rests(STROKE[:length], before=50, after=14)
            if number == 1:
                recorder._typed.put("r")
                yield from STROKE[-1:] * 40
        yield from STROKE[5:6] * 50
        raise KeyboardInterrupt

    frames = ((frame, number / 12) for number, frame in enumerate(camera()))
    recorder = Recorder(frames, True, DatasetWriter(tmp_path, "ann"))
    with pytest.raises(KeyboardInterrupt):
        recorder.record_gesture("push", 10)
    first, second = (list(clip.frames())[-1][1] for clip in load_clips(tmp_path))
    assert second == pytest.approx(first - 4 / 12, abs=0.1)
    assert len(list(tmp_path.glob("push/*"))) == 2


def test_clips_that_lay_in_folders_stay_in_the_data_set(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/1.mp4").touch()
    DatasetWriter(tmp_path, "ann").add("new", moving_square())
    assert [clip.label for clip in load_clips(tmp_path)] == ["old", "new"]


def test_a_spreadsheets_table_keeps_its_form_and_gets_no_formula(tmp_path):
    (tmp_path / "Clips.csv").write_bytes(b"My clips\r\nLabel;Path;Note\r\nold;1.mp4;keep")
    DatasetWriter(tmp_path, "@ann").add("=1+1/2", moving_square())
    text = (tmp_path / "Clips.csv").read_bytes()
    assert text.startswith(b"My clips\r\nLabel;Path;Note;person\r\nold;1.mp4;keep\r\n'=1+1/2;'=")
    new = load_clips(tmp_path)[1]
    assert (new.label, new.person, new.path.exists()) == ("=1+1/2", "@ann", True)


def test_record_takes_ordinary_activity_in_pieces(tmp_path):
    ok("record", tmp_path, "--gesture", "None", "--source", SAMPLE, "--none-seconds", 16, input="")
    assert [clip.label for clip in load_clips(tmp_path)] == ["none", "none"]
    assert "no /dev/video987" in refused(
        "record", tmp_path, "--gesture", "x", "--camera", 987, input=""
    )


def test_a_new_table_keeps_what_the_folders_said_of_their_clips(tmp_path):
    for name in ("test/old/1.mp4", "ann/2.h264"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    (tmp_path / "ann/clips.csv").write_text("path,label,start,end,fps\n2.h264,old,1,2.5,15\n")
    before = load_clips(tmp_path)
    DatasetWriter(tmp_path, "ann").add("new", moving_square())
    assert load_clips(tmp_path)[:-1] == before


def test_takes_and_their_folders_are_their_owners_alone(tmp_path):
    take = DatasetWriter(tmp_path / "data", "ann").add("push", moving_square())
    modes = [path.stat().st_mode & 0o777 for path in (take, take.parent, tmp_path / "data")]
    assert modes == [0o600, 0o700, 0o700]


def test_a_full_disk_is_an_error_and_lists_no_take(tmp_path):
    message = refused(
        *("record", tmp_path, "--gesture", "none", "--source", SAMPLE, "--none-seconds", 3),
        input="",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert "disk" in message
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize("returns", [["2", "4"], []])
def test_a_hand_that_returns_between_takes_is_pointed_out(tmp_path, caplog, returns):
    back = with_rests(STROKE[::-1], 8, 8) if returns else []
    frames = timed((with_rests(STROKE, 14, 14) + back) * 2)
    Recorder(frames, False, DatasetWriter(tmp_path, "ann")).record_gesture("push", 10)
    unlike = r"take (\d) is unlike take 1. It moves to the picture's left, and that one .* right"
    assert re.findall(unlike, caplog.text) == returns


@pytest.mark.parametrize("patience", [5, FOREVER])
def test_motion_past_the_limit_is_refused(patience):
    frames = timed(with_rests((STROKE + STROKE[::-1]) * 6) + with_rests(STROKE))
    refusal, take = next_take(frames, patience), next_take(frames, patience)
    assert refusal.frames == []
    assert "more than 8 s" in refusal.warnings[0]
    assert take.frames[-1][1] < 2


@pytest.mark.parametrize("stall_at", [20, 30, 36])
def test_a_stall_does_not_stretch_a_take(stall_at):
    frames = [
        (frame, number / 12 + 100 * (number >= stall_at))
        for number, frame in enumerate(with_rests(STROKE))
    ]
    assert next_take(iter(frames), FOREVER).frames[-1][1] < 1.5
