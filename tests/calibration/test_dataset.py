import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibration.dataset import Clip, Span, load_clips
from calibration.splits import audience, hold_out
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
        (CLEAN.replace("1.5", "1,5"), "line 2: more cells"),
        (CLEAN.replace("test", "dev"), "line 3: split"),
        (CLEAN + "b.mp4,none,bo,train,", "line 4: .*another label or split"),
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
