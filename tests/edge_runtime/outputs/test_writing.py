import resource
from contextlib import contextmanager

import pytest

from edge_runtime.outputs.clip_writer import write_clip
from edge_runtime.sources import read_recording
from edge_runtime.support.errors import GestureError
from edge_runtime.support.files import atomic_path, write_whole
from tests.helpers import moving_square


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def mode(path):
    return path.stat().st_mode & 0o777


def test_a_slow_camera_is_written_at_true_speed(tmp_path):
    write_clip(tmp_path / "slow.mp4", moving_square(13, fps=12), 30)
    assert list(read_recording(tmp_path / "slow.mp4"))[-1][1] == pytest.approx(1.0)


def test_a_change_of_size_loses_no_frame(tmp_path):
    frames = moving_square(4) + moving_square(8, shape=(240, 320))[4:]
    write_clip(tmp_path / "clip.mp4", frames, 15)
    assert len(list(read_recording(tmp_path / "clip.mp4"))) == 8


def test_a_clip_that_does_not_fit_names_the_disk_and_keeps_the_old_one(tmp_path):
    path = tmp_path / "take.mp4"
    write_clip(path, moving_square(), 15)
    good = path.read_bytes()
    for room in (0, 20, len(good) // 2, len(good) - 400, len(good) - 1):
        with pytest.raises(GestureError, match=r"take\.mp4: .*disk"), files_limited_to(room):
            write_clip(path, moving_square(), 15)
        assert [file.read_bytes() for file in tmp_path.iterdir()] == [good]


def test_any_file_that_does_not_fit_names_the_disk(tmp_path):
    with pytest.raises(GestureError, match="the disk is full"), files_limited_to(2):
        write_whole(tmp_path / "file", b"too long")


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def interrupted():
        with atomic_path(tmp_path / "file") as draft:
            draft.write_text("half")
            raise KeyboardInterrupt

    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_private_file_and_its_new_folders_are_so_from_the_start(tmp_path):
    tmp_path.chmod(0o755)
    path = tmp_path / "a/b/file"
    with atomic_path(path, private=True) as draft:
        assert mode(draft) == 0o600
    assert [mode(one) for one in (path, *path.parents[:3])] == [0o600, 0o700, 0o700, 0o755]


@pytest.mark.parametrize("old", [0o600, 0o664, 0o444])
def test_a_replaced_file_keeps_its_mode(tmp_path, old):
    (tmp_path / "file").touch()
    (tmp_path / "file").chmod(old)
    write_whole(tmp_path / "file", b"new")
    assert mode(tmp_path / "file") == old
