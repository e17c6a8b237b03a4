import logging
import os
import resource
import time
from types import SimpleNamespace

import pytest

from edge_runtime.outputs.saver import Saver
from edge_runtime.support.errors import GestureError
from tests.helpers import SAMPLE, moving_square, refused


def save(folder, most_bytes=1e9, events=1, live=False):
    """Save some waves, and return the clips that are new."""
    before = set(folder.glob("wave/*"))
    saver = Saver(folder, most_bytes, 1.0, live)
    saver.expect([SimpleNamespace(gesture="wave", time=0.5)] * events)
    for frame, seconds in moving_square(16):
        saver.push(frame, seconds)
    saver.close()
    return sorted(set(folder.glob("wave/*")) - before)


def test_the_cap_deletes_the_oldest_and_says_so_though_the_clock_went_back(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    first, second = save(tmp_path, events=2)
    unnumbered = first.with_name("event-20990101-000000-abcd.wave.mp4")
    unnumbered.write_bytes(first.read_bytes())
    for days, clip in enumerate((second, first, unnumbered), 1):
        os.utime(clip, (time.time() + 86_400 * days,) * 2)
    (third,) = save(tmp_path, 2.5 * first.stat().st_size)
    assert sorted(tmp_path.glob("wave/*")) == [second, third]
    assert f"Deleted {first}" in caplog.text


def test_a_recording_waits_for_the_disk_and_loses_no_event(tmp_path):
    assert len(save(tmp_path, events=12)) == 12


def test_clips_and_their_folders_are_their_owners_alone(tmp_path):
    (clip,) = save(tmp_path / "seen")
    modes = [path.stat().st_mode & 0o777 for path in (clip, *clip.parents[:2])]
    assert modes == [0o600, 0o700, 0o700]


def test_a_failed_write_is_logged_live_and_raised_for_a_recording(tmp_path, caplog):
    (tmp_path / "wave").touch()
    save(tmp_path, live=True)
    assert "Did not save an event" in caplog.text
    with pytest.raises(GestureError, match="Not every event was saved"):
        save(tmp_path)


def test_run_on_a_recording_fails_when_the_disk_is_full(tmp_path):
    message = refused(
        *("run", "--source", SAMPLE, "--save-events", tmp_path),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)),
    )
    assert "disk" in message
    assert list(tmp_path.glob("*/*")) == []
