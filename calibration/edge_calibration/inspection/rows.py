"""The rows that show each preset's stages, from the code that makes its real inputs."""

from collections.abc import Iterator

from edge_calibration.inspection.sheet import Row, chart, film, fitted, strip
from edge_runtime.features import extract_features
from edge_runtime.features.crop import motion_inside
from edge_runtime.features.mosaics import as_picture, draw, lay_out
from edge_runtime.papers.differences import deviations, mid_range
from edge_runtime.papers.flows import colour_wheel, optical_flow
from edge_runtime.papers.frames import greys, resized
from edge_runtime.papers.mosaics import paper_keyframes
from edge_runtime.papers.stacks import keyframes_of, read_views, stacks_of
from edge_runtime.settings import AnySettings, C3dSettings, FlowSettings, PaperSettings, Settings
from edge_runtime.settings.papers import FLOW_METHODS
from edge_runtime.sources import Recording
from edge_runtime.support.arrays import Image


def rows(recording: Recording, settings: AnySettings) -> Iterator[Row]:
    if isinstance(settings, PaperSettings):
        return _paper(recording, settings)
    if isinstance(settings, C3dSettings):
        return _c3d(recording, settings)
    return _edge(recording, settings)


def _paper(recording: Recording, settings: PaperSettings) -> Iterator[Row]:
    branches = paper_keyframes(recording, settings)
    pictures, flows = branches["appearance"], branches["motion"]
    yield "Frames, with the keyframes marked", film(pictures.pictures, pictures.chosen)
    yield "Their flows, with keyframes of their own", film(flows.pictures, flows.chosen)
    grey = greys(resized(pictures.pictures, settings.flow_pixels))
    busiest = int(deviations(grey).argmax())
    yield _flows(grey[busiest], grey[busiest + 1], settings.flow)
    for name in settings.input_shapes:
        yield f"The {name} mosaic", fitted(branches[name].mosaic(settings.keyframe_pixels))


def _edge(recording: Recording, settings: Settings) -> Iterator[Row]:
    features, seconds = extract_features(recording.frames(), settings)
    window = features.window(0, seconds)
    layout, pictures = lay_out(window, settings), features.pictures
    amounts, chosen = motion_inside(features.motion, window.rows, layout.crop), layout.keyframes[1:]
    yield "Frames in which something moved, with the keyframes marked", film(pictures, chosen)
    busiest = int(amounts.argmax())
    yield _flows(pictures[max(busiest - 1, 0)], pictures[busiest], settings.flow)
    for name, mosaic in draw(window, settings, layout).items():
        yield f"The {name} mosaic", fitted(as_picture(mosaic))


def _c3d(recording: Recording, settings: C3dSettings) -> Iterator[Row]:
    views = read_views(recording, settings)
    chosen, curve = keyframes_of(views, settings), deviations(views.hand)
    title = "Frames" if views.depth is None else "The hand, found by depth"
    yield f"{title}, with the keyframes marked", film(views.hand, chosen)
    yield "Standard deviation of the frame difference", chart(curve, chosen, mid_range(curve))
    for name, stack in stacks_of(views, settings).cropped(settings.keyframe_pixels).items():
        yield f"The {name} keyframes, cropped", strip([as_picture(one) for one in stack], 8)


def _flows(first: Image, second: Image, settings: FlowSettings) -> Row:
    flows = [optical_flow(first, second, method, settings) for method in FLOW_METHODS]
    title = f"The busiest pair of frames, and its flow: {', '.join(FLOW_METHODS)}"
    return title, strip([first, second, *map(colour_wheel, flows)])
