import random
import re

import cv2
import numpy as np
import pytest

from edge_runtime.outputs.clip_writer import write_clip
from edge_runtime.sources import Recording, Source, read_recording
from edge_runtime.sources.files.recordings import frame_files
from edge_runtime.support.errors import GestureError
from tests.helpers import SAMPLE, ffmpeg, moving_square, save_folder


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "square.mp4"
    write_clip(path, moving_square(16), 15)
    return path


def difference(first, second):
    return np.abs(first.astype(int) - second).mean()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("hevc.MOV", "-c:v libx265 -x265-params log-level=none -tag:v hvc1"),
        ("手: 1.mkv", "-c:v libx264"),
        ("old.AVI", "-c:v mjpeg -q:v 2"),
        ("web.webm", "-c:v libvpx -b:v 2M"),
    ],
)
def test_codecs_and_names(video, tmp_path, name, options):
    ffmpeg("-i", video, *options.split(), tmp_path / name)
    frames = list(read_recording(tmp_path / name))
    np.testing.assert_allclose([at for _, at in frames], np.arange(16) / 15, atol=0.002)
    assert difference(frames[8][0], moving_square(16)[8][0]) < 5


@pytest.mark.parametrize("stored", ["160:120", "160:240", "320:120"])
def test_rotation_and_the_pixels_aspect_are_applied(video, tmp_path, stored):
    ffmpeg("-i", video, "-vf", f"scale={stored},setdar=4/3", tmp_path / "upright.mp4")
    frame, _ = next(read_recording(tmp_path / "upright.mp4"))
    assert difference(frame, moving_square()[0][0]) < 5
    data = (tmp_path / "upright.mp4").read_bytes()
    upright = np.array([1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30], ">i4").tobytes()
    turned = np.array([0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30], ">i4").tobytes()
    track = data.index(b"tkhd")
    (tmp_path / "portrait.mp4").write_bytes(data[:track] + data[track:].replace(upright, turned, 1))
    frame, _ = next(read_recording(tmp_path / "portrait.mp4"))
    assert difference(frame, np.rot90(moving_square()[0][0], -1)) < 5


def test_a_variable_rate_keeps_its_times(video, tmp_path):
    ffmpeg(
        "-i",
        video,
        "-vf",
        r"select=lt(n\,4)+not(mod(n\,3))",
        "-fps_mode",
        "vfr",
        tmp_path / "v.mp4",
    )
    times = [at for _, at in read_recording(tmp_path / "v.mp4")]
    np.testing.assert_allclose(times, np.array([0, 1, 2, 3, 6, 9, 12, 15]) / 15, atol=0.002)


def test_a_stretch_from_the_middle(sample):
    frames = list(read_recording(SAMPLE, 8, 9))
    assert len(frames) == 16
    assert np.array_equal(frames[0][0], sample[120][0])


def test_frames_are_counted_as_people_count_and_strays_are_ignored(tmp_path):
    for number, suffix in ((5, "jpg"), (10, "JPG"), (100, "png")):
        cv2.imwrite(str(tmp_path / f"{number}.{suffix}"), np.full((20, 20, 3), number, np.uint8))
    for stray in (".DS_Store", "._5.jpg", "Thumbs.db"):
        (tmp_path / stray).write_bytes(b"junk")
    frames = [(frame.mean(), at) for frame, at in read_recording(tmp_path, fps=10)]
    assert frames == [(5, 0), (10, 0.1), (100, 0.2)]


def test_millimetres_become_five_a_level_about_the_median_and_holes_stay_zero(tmp_path):
    frames = np.uint16([[[0, 1900, 2000, 2000, 2000, 2050]], [[0, 0, 2000, 2000, 1950, 9000]]])
    depth = Recording(save_folder(tmp_path / "depth", frames))
    assert depth.is_depth()
    assert [frame[0].T.tolist() for frame, _ in depth.frames()] == [
        [[0, 148, 128, 128, 128, 118]] * 3,
        [[0, 0, 128, 128, 138, 24]] * 3,
    ]


@pytest.mark.parametrize(
    "picture",
    [
        np.full((4, 4), 100, np.uint8),
        np.full((4, 4, 4), (100, 100, 100, 255), np.uint8),
        np.full((4, 4, 3), 100 * 256, np.uint16),
    ],
    ids=["grey", "with alpha", "16-bit colour"],
)
def test_other_pictures_are_colour_and_do_not_mix_with_depth(tmp_path, picture):
    colour = Recording(save_folder(tmp_path / "colour", [picture]))
    assert not colour.is_depth()
    assert next(colour.frames())[0].tolist() == [[[100] * 3] * 4] * 4
    mixed = [picture, np.full((4, 4), 2000, np.uint16)]
    for name, frames in (("after", mixed), ("before", mixed[::-1])):
        with pytest.raises(GestureError, match="only some of its frames are 16-bit"):
            list(read_recording(save_folder(tmp_path / name, frames)))


def test_a_stretch_of_a_folder_has_both_its_ends(tmp_path):
    folder = save_folder(tmp_path / "clip", [np.full((4, 4, 3), k, np.uint8) for k in range(40)])
    for first in range(30):
        frames = read_recording(folder, first / 30, (first + 7) / 30)
        assert [frame.max() for frame, _ in frames] == list(range(first, first + 8))


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"notes\n" * 999, "not a video"), (bytes(5000), "not a video")],
)
@pytest.mark.parametrize("name", ["x.mp4", "x.txt"])
def test_what_is_no_video_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(GestureError, match=f"{name}: .*{cause}"):
        list(Source(str(tmp_path / name)).frames())


@pytest.mark.parametrize("name", ["cut.mp4", "cut.avi", "cut.mkv"])
def test_a_cut_off_video_does_not_pass_for_whole(video, tmp_path, name):
    path = tmp_path / name
    ffmpeg("-i", video, "-c", "copy", *["-movflags", "faststart"] * name.endswith("4"), path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 4 // 5])
    with pytest.raises(GestureError, match="cut off"):
        list(read_recording(path))


def test_corrections_turn_then_mirror_then_mask_then_crop(video):
    plain, _ = next(Source(str(video)).frames())
    source = Source(str(video), True, 90, (0, 0, 0.5, 0.25), ((0, 0, 0.25, 0.125),))
    expected = np.rot90(plain, -1)[:40, ::-1][:, :60].copy()
    expected[:20, :30] = 0
    assert np.array_equal(next(source.frames())[0], expected)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("pi.h264", "-c:v libx264"),
        ("misnamed.mp4", "-c:v libx264 -f h264"),
        ("x.hevc", "-c:v libx265 -x265-params log-level=none"),
        ("x.mjpeg", "-q:v 2"),
        ("saved from http.mjpg", "-q:v 2 -f mpjpeg"),
    ],
)
def test_a_raw_stream_plays_at_the_given_rate_or_says_which(video, tmp_path, caplog, name, options):
    ffmpeg("-i", video, *options.split(), tmp_path / name)
    frames = list(read_recording(tmp_path / name, start=4, fps=2))
    assert [at for _, at in frames] == [number / 2 for number in range(8)]
    assert difference(frames[0][0], moving_square(16)[8][0]) < 5
    assert caplog.text == ""
    assert list(read_recording(tmp_path / name))[-1][1] == 15 / 30
    assert f"{name} has no times, so 30 frames a second are assumed" in caplog.text


def test_a_files_own_times_outrank_the_given_rate(video):
    assert list(read_recording(video, fps=5))[-1][1] == pytest.approx(1.0)


@pytest.fixture(scope="module")
def containers(tmp_path_factory):
    """Six seconds in which every frame takes about as many bytes, in each container."""
    folder, noise = tmp_path_factory.mktemp("containers"), np.random.default_rng(0)
    frames = [(noise.integers(0, 255, (48, 64, 3), np.uint8), k / 15) for k in range(90)]
    write_clip(folder / "noise.mp4", frames, 15)
    h264 = "-c:v", "libx264", "-g", 10, "-bf", 0
    outputs = [
        word for kind in ("mp4", "mkv", "ts", "flv") for word in (*h264, folder / f"x.{kind}")
    ]
    ffmpeg("-i", folder / "noise.mp4", *outputs, "-c:v", "mjpeg", folder / "x.avi")
    return folder


def damaged(path, folder, *stretches):
    data = bytearray(path.read_bytes())
    for start, end in ((int(a * len(data)), int(b * len(data))) for a, b in stretches):
        data[start:end] = bytes(end - start)
    (folder / path.name).write_bytes(data)
    return folder / path.name


@pytest.mark.parametrize("kind", ["mp4", "mkv", "ts", "flv"])
@pytest.mark.parametrize(
    "stretches",
    [[(0.01, 0.08)], [(0.4, 0.45)], [(0.9, 0.98)], [(0.2, 0.25), (0.6, 0.65)]],
    ids=["start", "middle", "end", "twice"],
)
def test_damage_is_passed_over_in_true_time_and_said(containers, tmp_path, caplog, kind, stretches):
    whole = [frame for frame, _ in read_recording(containers / f"x.{kind}")]
    assert caplog.text == ""
    frames = list(read_recording(damaged(containers / f"x.{kind}", tmp_path, *stretches)))
    found = {round(15 * at): frame for frame, at in frames}
    assert sum(np.array_equal(frame, whole[number]) for number, frame in found.items()) >= 50
    said = re.findall(r"([\d.]+) (?:to|s of) ([\d.]+) s", caplog.text)
    lost = set(range(90)) - set(found)
    assert lost
    assert all(any(float(a) - 0.01 < k / 15 < float(b) for a, b in said) for k in lost)


def test_a_damaged_avi_says_how_much_it_lacks(containers, tmp_path, caplog):
    assert len(list(read_recording(damaged(containers / "x.avi", tmp_path, (0.4, 0.5))))) > 75
    assert re.search(r"end at 5\.\d+ s of 6.00 s", caplog.text)


def test_damage_outside_the_wanted_part_is_not_said(containers, tmp_path, caplog):
    path = damaged(containers / "x.mp4", tmp_path, (0.4, 0.45))
    assert [len(list(read_recording(path, *part))) for part in ((0, 1), (4, 5))] == [16, 16]
    assert caplog.text == ""


@pytest.mark.parametrize(
    "options",
    [
        "-ss 1.3 -i {} -c copy trimmed.mp4",
        "-i {} -c copy -movflags frag_keyframe+empty_moov fragments.mp4",
        "-i {} -c copy -live 1 streamed.mkv",
        "-i {} -vf select=lt(mod(n\\,9)\\,3) -fps_mode vfr variable.mkv",
    ],
)
def test_a_whole_video_is_not_called_damaged(containers, tmp_path, caplog, options):
    *words, name = (word.format(containers / "x.mp4") for word in options.split())
    ffmpeg(*words, tmp_path / name)
    assert list(read_recording(tmp_path / name, fps=1))[-1][1] < 6
    assert caplog.text == ""


def clock(fps, seed):
    jitter = random.Random(seed)
    return [1_700_000_000 + number / fps + jitter.uniform(0, 0.004) for number in range(40)]


@pytest.mark.parametrize(
    "names",
    [
        *([str(at) for at in clock(fps, seed)] for fps in (5, 15) for seed in range(3)),
        [str(at).replace(".", "_") for at in clock(15, 0)],
        [f"{int(at)}.{int(at % 1 * 1e6)}" for at in clock(15, 0)],
        [f"cam2_{round(number / 15, 3):g}s" for number in range(200)],
        ["frame_1", "frame_1.25", "frame_1.5", "frame_1.75", "frame_2"],
        ["1.2", "1.10"],
        [f"{take}.{number}" for take in (1, 2) for number in range(1, 13)],
        ["1.3", "1.6", "1.9", "1.12"],
        ["2024-1-9 23.59.59.95", "2024-1-10 0.0.0.05", "2024-1-10 0.0.0.1", "2024-1-10 0.0.0.15"],
        ["2024.1.9", "2024.1.10", "2024.2.1"],
        ["shot", "shot (2)", "shot (10)"],
    ],
    ids=lambda names: names[1],
)
def test_frames_are_in_the_order_that_their_names_mean(tmp_path, names):
    for name in names:
        (tmp_path / f"{name}.jpg").touch()
    assert [path.stem for path in frame_files(tmp_path)] == names


def test_names_with_two_readings_are_refused(tmp_path):
    for name in ("1.2", "1.15", "1.7"):
        (tmp_path / f"{name}.jpg").touch()
    with pytest.raises(GestureError, match=r"whether 1\.2\.jpg or 1\.15\.jpg comes first"):
        frame_files(tmp_path)


def test_a_trim_past_the_end_is_named():
    with pytest.raises(GestureError, match="from 1200 s on"):
        list(read_recording(SAMPLE, 1200, 2800))
