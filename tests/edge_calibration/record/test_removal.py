from edge_calibration.data.dataset import find_clips
from edge_calibration.record.removal import remove_clip

HEADER = "\ufeffOur takes\r\nPath;Label;Start;Note\r\n"
ROWS = [
    'long.mp4;push;0;"two\r\nlines"\r\n',
    "long.mp4;push;1,5;\r\n",
    "../elsewhere.mp4;pull;;\r\n",
]


def test_only_its_row_goes_and_its_file_only_if_that_is_ours_and_unused(tmp_path):
    (data := tmp_path / "data").mkdir()
    (table := data / "Clips.csv").write_bytes("".join([HEADER, *ROWS]).encode())
    (long := data / "long.mp4").touch()
    (elsewhere := tmp_path / "elsewhere.mp4").touch()
    for number, clip in enumerate(find_clips(data), 1):
        remove_clip(data, clip)
        assert table.read_bytes().decode() == "".join([HEADER, *ROWS[number:]])
        assert long.exists() == (number < 2)
    assert elsewhere.exists()


def test_clips_in_label_folders_are_removed_without_a_table(tmp_path):
    (tmp_path / "push/frames").mkdir(parents=True)
    for name in ("a.mp4", "b.mp4", "frames/1.png", "frames/2.png"):
        (tmp_path / "push" / name).touch()
    first, *others = find_clips(tmp_path)
    for clip in others:
        remove_clip(tmp_path, clip)
    assert find_clips(tmp_path) == [first]
    assert not (tmp_path / "push/frames").exists()
