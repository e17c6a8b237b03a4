import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_calibration.data.dataset import Clip, Span, load_clips, load_dataset
from edge_calibration.data.names import name_key, spellings
from edge_calibration.data.splits import audience, hold_out
from edge_runtime import GestureError

CLEAN = "path,label,person,split,start\na/1.mp4,Café,ann,train,1.5\nb.mp4,none,bo,test,\n"


def loaded(folder, text):
    (folder / "clips.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_clips(folder)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("1.5", "1,5"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "My clips,,,,\n\n" + CLEAN.replace("\nb", "\n,,,,\n\nb"),
        CLEAN.replace("path,label", "Path,LABEL").replace("none", "None").replace("test", "Test"),
        CLEAN.replace("a/1", "a\\1").replace("\n", ",note\n"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN + CLEAN,
        CLEAN.replace("start", "Start (s)"),
        CLEAN.replace("start", "start_time").replace("1.5", "\uff11.\uff15"),
        CLEAN.replace("start", "start,start_frame,state,kind"),
        CLEAN.replace("start", "start,notes").replace("1.5", '1.5,"fast,\nand, I think, 5"" wide"'),
        CLEAN + "Total,,,,1.5\n",
        CLEAN + "Total,2\n",
    ],
)
def test_a_table_as_people_save_it(tmp_path, text):
    assert loaded(tmp_path, text) == [
        Clip(tmp_path / "a/1.mp4", "Café", "ann", "train", 1.5),
        Clip(tmp_path / "b.mp4", "none", "bo", "test"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.replace("label", "class"), "no line names the columns"),
        (CLEAN.replace("person", "label"), "two columns are named label"),
        (CLEAN.replace("Café", ""), "line 2: label is blank"),
        (CLEAN.replace("1.5", '"1,500"'), "line 2: .*ambiguous"),
        (CLEAN.replace("1.5", "1,5"), "line 2: it has more cells"),
        (CLEAN.replace("test", "dev"), "line 3: split"),
        (CLEAN + "b.mp4,none,bo,train,", "line 4: .*another label or split"),
        (CLEAN.replace("start", "Start (ms)"), r"'Start \(ms\)' looks like start.*seconds"),
        (CLEAN.replace("start", "strat"), "'strat' looks like start"),
        (CLEAN.replace("start", "stop"), "'stop' looks like end"),
        (CLEAN.replace("person", "person_id"), "'person_id' looks like person"),
        (CLEAN.replace("split", "splt"), "'splt' looks like split"),
        (CLEAN.replace("label", "lable"), "'lable' looks like label"),
        (CLEAN.replace("start", "start,notes").replace("1.5", '1.5,"fast'), "line 2: a quote"),
        ('path,label,notes\na,b,"fast\nc,d,\ne,f,slow"\n', "line 2: a quote"),
        (CLEAN.replace("b.mp4", "b\0.mp4"), "(line 3: path holds a control|NUL)"),
    ],
)
def test_an_ambiguous_table_names_its_cause(tmp_path, text, message):
    with pytest.raises(GestureError, match=f"clips.csv: .*{message}"):
        loaded(tmp_path, text)


def test_folders_and_labelled_streams(tmp_path):
    for name in (
        "手/10.MP4",
        "手/5.mov",
        "手/._5.mov",
        "手/notes.txt",
        "b/take/1.jpg",
        ".DS_Store",
        "s.mp4",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "s.csv").write_text("label,start,end\nB,1,2\n")
    clips = load_clips(tmp_path)
    assert [(clip.path.name, clip.label) for clip in clips] == [
        ("take", "b"), ("5.mov", "手"), ("10.MP4", "手"), ("s.mp4", "none")
    ]  # fmt: skip
    assert clips[-1].spans == (Span("b", 1, 2),)


SPANS = "label,start,end\nwave,1,2\nwave,4,6\n"


def laid_out(folder, *names):
    """Each clip as "path label split", and the messages, for a folder of these files."""
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(SPANS)
    clips, skipped = load_dataset(folder)
    rows = [f"{one.path.relative_to(folder)} {one.labels()[-1]} {one.split}" for one in clips]
    return [row.strip() for row in rows], [one.removeprefix(f"{folder}/") for one in skipped]


def test_folders_named_for_splits_are_splits(tmp_path):
    names = "Test/a/1.mp4", "b/val/2.mp4", "train/a/take/1.jpg", "train/a/cover.jpg", "train/3.mp4"
    clips, (skipped,) = laid_out(tmp_path, *names)
    assert clips == ["b/val/2.mp4 b val", "Test/a/1.mp4 a test", "train/a/take a train"]
    assert skipped.startswith("train/3.mp4: it has no label, since train names a split.")


def test_split_folders_without_labels_are_refused(tmp_path):
    with pytest.raises(GestureError, match=r"a_1\.mp4: it has no label, since test names a split"):
        laid_out(tmp_path, "test/a_1.mp4", "train/a_2.mp4")


def test_streams_sit_in_any_subfolder_and_a_video_without_a_label_is_named(tmp_path):
    streams = [
        f"{name}.{end}" for name in ("monday/a", "test/b/c", "wave/d") for end in ("mp4", "csv")
    ]
    others = "monday/idle.mp4", "wave/e.mp4", "ann/wave/f.mp4", "g.mp4"
    clips, skipped = laid_out(tmp_path, *streams, *others)
    assert clips == [
        "monday/a.mp4 wave",
        "test/b/c.mp4 wave test",
        "wave/d.mp4 wave",
        "wave/e.mp4 wave",
    ]
    assert [one.split(":")[0] for one in skipped] == ["ann/wave/f.mp4", "monday/idle.mp4", "g.mp4"]


def test_videos_that_a_table_does_not_list_are_named(tmp_path):
    (tmp_path / "clips.csv").write_text("path,label,depth\na/1.mp4,a,a/1-depth.mp4\n")
    (tmp_path / "loop").symlink_to(tmp_path)
    clips, skipped = laid_out(tmp_path, "a/1.mp4", "a/1-depth.mp4", "a/2.mp4", "b/take/1.png")
    assert clips == ["a/1.mp4 a"]
    assert [one.split(": it is not in ")[0] for one in skipped] == ["a/2.mp4", "b/take"]
    assert load_dataset(tmp_path / "clips.csv").skipped == []


@pytest.mark.parametrize(
    ("row", "last"),
    [
        ("Total,5,8", "wave"),
        ("Average,2.5,4", "wave"),
        ("Total,,3", "wave"),
        ("total,7,9", "total"),
    ],
)
def test_a_row_of_totals_is_no_gesture_but_a_gesture_may_be_named_total(tmp_path, row, last):
    (tmp_path / "s.mp4").touch()
    (tmp_path / "s.csv").write_text(SPANS + row)
    assert load_clips(tmp_path)[0].spans[-1].label == last
    assert len(load_clips(tmp_path)[0].spans) == 2 + (last == "total")


def test_a_rate_is_passed_on_only_where_a_table_gives_it(tmp_path):
    (tmp_path / "a.csv").write_text("label,start,end,fps\nwave,1,2,15\nwave,4,6,\n")
    laid_out(tmp_path, "a.h264", "b.h264", "b.csv")
    assert [clip.recording.fps for clip in load_clips(tmp_path)] == [15, None]


def test_spellings_of_one_name_are_joined_and_different_names_are_not():
    written = ["Swipe left", "swipe-left", "swipeLeft", "SWIPE_LEFT"]
    assert set(spellings(written, ["swipe_left"]).values()) == {"swipe_left"}
    assert spellings(["wave", "Wave"], ["Wave", "wave"]) == {"wave": "wave", "Wave": "Wave"}
    different = "1_12", "11_2", "-1", "1", "+1"
    assert len(set(map(name_key, different))) == len(different)


@given(st.integers(1, 9), st.integers(2, 5), st.integers(0, 99))
def test_a_split_keeps_people_apart_when_there_are_three(people, takes, seed):
    clips = [
        Clip(Path(f"{label}{person}-{take}"), label, f"p{person}")
        for label in "ab"
        for person in range(people)
        for take in range(takes)
    ]
    split = hold_out(clips, "val", 0.2, seed)
    kept, held = ([clip for clip in split if clip.split == name] for name in ("", "val"))
    assert {clip.label for clip in kept} == {clip.label for clip in held} == {"a", "b"}
    assert people < 3 or audience(kept, held) == "new people"
    assert people > 1 or audience(kept, held) == "known people"
