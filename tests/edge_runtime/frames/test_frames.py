"""Whatever form a frame comes in, it shows the picture that decoding it whole would."""

import av
import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_runtime import GestureError
from edge_runtime.frames import as_frame, in_colour
from edge_runtime.frames.corrections import Corrections
from edge_runtime.frames.video import LiveVideoFrame
from edge_runtime.frames.yuv import YuyvFrame
from edge_runtime.sources import read_recording
from edge_runtime.sources.jpeg_camera import JpegCamera
from tests.helpers import ffmpeg

SMALL = 144, 256
COLOURS = np.random.default_rng(0).integers(0, 256, (9, 16, 3), np.uint8)
PICTURE = cv2.resize(COLOURS, (1280, 720))


def jpeg_of(picture):
    return cv2.imencode(".jpg", picture)[1].tobytes()


def difference(first, second):
    return np.abs(first.astype(int) - second).mean()


def assert_shows_the_picture(frame, grey_tolerance=1.5):
    small = cv2.resize(PICTURE, SMALL[::-1])
    grey = cv2.resize(frame.reduced(SMALL), SMALL[::-1])
    assert difference(grey, cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)) < grey_tolerance
    assert difference(frame.colour(SMALL), small) < 2.5
    assert difference(frame.colour(), PICTURE) < 2.5


@pytest.mark.parametrize(
    ("options", "grey_tolerance"),
    [
        ("-pix_fmt yuv420p", 1.5),
        ("-pix_fmt yuvj420p", 1.5),
        ("-pix_fmt yuv444p", 1.5),
        ("-pix_fmt yuv420p -vf scale=out_color_matrix=bt709 -colorspace bt709", 10),
    ],
)
def test_a_streams_planes_have_the_true_levels_and_colours(tmp_path, options, grey_tolerance):
    cv2.imwrite(str(tmp_path / "in.png"), PICTURE)
    ffmpeg("-i", tmp_path / "in.png", "-crf", 5, *options.split(), tmp_path / "out.mp4")
    with av.open(str(tmp_path / "out.mp4")) as video:
        frame = LiveVideoFrame(next(video.decode(video=0)), PICTURE.shape[:2])
    assert_shows_the_picture(frame, grey_tolerance)


def test_a_stream_without_planes_of_bytes_is_converted():
    deep = av.VideoFrame.from_ndarray(PICTURE, "bgr24").reformat(format="yuv420p10le")
    assert difference(LiveVideoFrame(deep, PICTURE.shape[:2]).reduced(SMALL), PICTURE) < 2.5


def test_a_webcams_yuyv_and_a_jpeg_have_them_too():
    assert_shows_the_picture(YuyvFrame(cv2.cvtColor(PICTURE, cv2.COLOR_BGR2YUV_YUYV)))
    assert_shows_the_picture(JpegCamera().frame(jpeg_of(PICTURE)))


@pytest.mark.parametrize(
    ("height", "region", "decoded"),
    [(1152, None, 144), (1080, None, 270), (720, None, 180), (720, (0, 0, 0.5, 0.25), 180)],
)
def test_a_jpeg_is_reduced_as_far_as_leaves_every_pixel_that_is_analysed(height, region, decoded):
    jpeg = JpegCamera().frame(jpeg_of(cv2.resize(PICTURE, (height * 16 // 9, height))))
    assert len(Corrections(region=region).of(jpeg).reduced(SMALL)) == decoded


def test_a_folder_of_jpegs_shows_a_model_what_their_camera_would(tmp_path):
    (tmp_path / "1.jpg").write_bytes(jpeg_of(PICTURE))
    ((stored, _),) = read_recording(tmp_path).lazy
    assert np.array_equal(
        stored.reduced(SMALL), JpegCamera().frame(jpeg_of(PICTURE)).reduced(SMALL)
    )


def undecodable(jpeg):
    """Its headers can be found, but it claims 9 bits a sample."""
    at = jpeg.index(b"\xff\xc0") + 4
    return jpeg[:at] + b"\x09" + jpeg[at + 1 :]


def test_a_damaged_jpeg_repeats_the_last_picture_and_lasting_damage_gives_no_frames():
    camera, sound, damaged = JpegCamera(), jpeg_of(PICTURE), undecodable(jpeg_of(255 - PICTURE))
    assert camera.frame(damaged) is None
    assert np.array_equal(camera.frame(sound).colour(), camera.frame(damaged).colour())
    assert camera.frame(damaged) is None
    assert camera.frame(sound)


def test_a_camera_that_changes_its_size_or_quality_is_followed():
    camera = JpegCamera()
    for width, quality in (1280, 95), (1280, 95), (640, 95), (640, 50), (1280, 95):
        picture = cv2.resize(PICTURE, (width, 720))
        jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
        assert difference(camera.frame(jpeg).colour(), picture) < 4


def test_a_damaged_jpeg_in_a_folder_is_named(tmp_path):
    (tmp_path / "1.jpg").write_bytes(undecodable(jpeg_of(PICTURE)))
    with pytest.raises(GestureError, match=r"1\.jpg is not a readable picture"):
        list(read_recording(tmp_path))


spans = st.lists(st.integers(0, 8), min_size=2, max_size=2, unique=True).map(sorted)
areas = st.builds(lambda x, y: np.divide([x[0], y[0], x[1] - x[0], y[1] - y[0]], 8), spans, spans)
corrections = st.builds(
    Corrections,
    st.sampled_from([0, 90, 180, 270]),
    st.booleans(),
    st.lists(areas.map(tuple), max_size=2).map(tuple),
    st.none() | areas.map(tuple),
)


def corrected_whole(picture, wanted):
    def part(left, top, wide, tall):
        height, width = picture.shape[:2]
        rows = slice(round(top * height), round((top + tall) * height))
        return picture[rows, round(left * width) : round((left + wide) * width)]

    picture = np.rot90(picture, -wanted.rotate // 90)[:, :: -1 if wanted.mirror else 1].copy()
    for mask in wanted.masks:
        part(*mask)[:] = 0
    return part(*wanted.region) if wanted.region else picture


@settings(deadline=None, derandomize=True)
@given(corrections, corrections)
def test_corrections_are_as_if_made_in_order_on_the_whole_picture(first, second):
    picture = PICTURE[:128, :192].copy()
    frame = second.of(first.of(picture))
    expected = corrected_whole(corrected_whole(picture, first), second)
    assert frame.shape[:2] == expected.shape[:2]
    assert np.array_equal(in_colour(frame), expected)
    assert np.array_equal(picture, PICTURE[:128, :192])


@settings(deadline=None, derandomize=True, max_examples=30)
@given(corrections)
def test_corrections_after_shrinking_give_the_same_small_picture(wanted):
    whole = cv2.cvtColor(corrected_whole(PICTURE, wanted), cv2.COLOR_BGR2GRAY)
    shape = whole.shape[0] // 2, whole.shape[1] // 2
    frame = wanted.of(YuyvFrame(cv2.cvtColor(PICTURE, cv2.COLOR_BGR2YUV_YUYV)))
    assert difference(frame.reduced(shape), cv2.resize(whole, shape[::-1])) < 1.5


def test_nothing_behind_a_mask_shows_in_a_reduced_picture():
    lit = np.zeros_like(PICTURE)
    lit[103:301, 207:502] = 255
    masked = Corrections(masks=((207 / 1280, 103 / 720, 295 / 1280, 198 / 720),))
    assert as_frame(masked.of(JpegCamera().frame(jpeg_of(lit)))).reduced(SMALL).max() < 8
