import cv2
import pytest

from edge_runtime.cli import doctor
from edge_runtime.config import Config
from tests.edge_runtime.network_cameras import http_camera, paced


@pytest.mark.parametrize(
    ("height", "region", "advice"),
    [
        (1080, None, "360p"),
        (1080, (0, 0, 0.25, 0.25), "720p"),
        (1080, (0, 0, 0.1, 0.1), None),
        (480, None, None),
    ],
)
def test_it_names_the_smallest_sub_stream_that_would_do(
    monkeypatch, sample, height, region, advice
):
    monkeypatch.setattr(doctor, "WATCH_SECONDS", 0.1)
    jpeg = cv2.imencode(".jpg", cv2.resize(sample[0][0], (height * 16 // 9, height)))[1].tobytes()
    with http_camera(lambda _: (200, {}, paced([jpeg]))) as camera:
        said = doctor.Doctor(Config(source=camera.url, region=region)).source()
    assert f"sub-stream of {advice} at 15 frames" in said if advice else "sub-stream" not in said
