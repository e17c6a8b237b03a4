from contextlib import ExitStack

import cv2
import pytest

from edge_calibration.studio.service import StudioService
from edge_runtime.cli.service import Service
from edge_runtime.config import Config
from edge_runtime.sources.jpeg_camera import JpegCamera


@pytest.mark.parametrize("kind", [Service, StudioService])
def test_a_still_room_is_decoded_a_few_times_a_second_and_never_in_colour(
    kind, sample, monkeypatch, tmp_path
):
    def decode(*arguments):
        decoded.append(picture := imdecode(*arguments))
        return picture

    still = cv2.imencode(".jpg", cv2.resize(sample[0][0], (1280, 720)))[1].tobytes()
    camera, decoded, imdecode = JpegCamera(), [], cv2.imdecode
    config = Config(mirror=True, masks=((0, 0, 0.1, 0.1),), states=True, save_events=tmp_path)
    with ExitStack() as cleanup:
        service = kind(config, cleanup)
        for number in range(180):
            if number == 90:
                monkeypatch.setattr(cv2, "imdecode", decode)
            service.take(camera.frame(still), number / 30)
    assert 6 <= len(decoded) <= 18
    assert all(picture.ndim == 2 and len(picture) < 720 for picture in decoded)
