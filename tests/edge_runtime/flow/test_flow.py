import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, sparse, special
from scipy.sparse.linalg import spsolve

from benchmarks.flow_pairs import middlebury
from edge_runtime.flow import ACCURATE_FLOW, FlowSettings, fractional_flow
from edge_runtime.flow.stencil import fractional_taps
from tests.helpers import shared

ONE_LINEARISATION = {"levels": 1, "warps": 1, "median_reach": 0, "iterations": 4000}


def texture(shape, seed=0):
    noise = np.random.default_rng(seed).normal(size=shape)
    field = ndimage.gaussian_filter(noise, 1.5) + 3 * ndimage.gaussian_filter(noise, 5)
    return (128 + 40 * field / field.std()).clip(0, 255).astype(np.uint8)


def moved(picture, matrix):
    return cv2.warpAffine(picture, np.float32(matrix), picture.shape[::-1], borderMode=2)


def derivatives(first, second):
    mean, taps = (first / 2 + second / 2), np.array([1, -8, 0, 8, -1]) / 12
    ix, iy = (ndimage.correlate1d(mean, taps, axis, mode="reflect") for axis in (1, 0))
    return ix, iy, second - first.astype(float)


def sparse_solution(first, second, settings):
    """Equation 11 as one linear system."""
    taps = fractional_taps(settings.order, settings.radius)
    stencil = np.r_[taps[:0:-1], taps]
    down, across = (ndimage.correlate1d(np.eye(n), stencil, 0, mode="reflect") for n in first.shape)
    smooth = settings.smoothness * sparse.kronsum(across, down)
    ix, iy, it = (one.ravel() for one in derivatives(first, second))
    mixed = sparse.diags(ix * iy)
    system = sparse.bmat(
        [[sparse.diags(ix**2) + smooth, mixed], [mixed, sparse.diags(iy**2) + smooth]]
    )
    return (
        spsolve(system.tocsc(), -np.r_[ix * it, iy * it])
        .reshape(2, *first.shape)
        .transpose(1, 2, 0)
    )


@pytest.mark.parametrize("order", [0.5, 0.75, 1.0, 1.5, 2.0])
def test_it_converges_to_a_sparse_solve_of_equation_11(order):
    first = texture((20, 26))
    second = moved(first, [[1.02, 0, 0.2], [0, 1, -0.3]])
    settings = FlowSettings(order=order, radius=3, **ONE_LINEARISATION)
    expected = sparse_solution(first, second, settings)
    assert np.abs(expected).mean() > 0.2
    np.testing.assert_allclose(fractional_flow(first, second, settings), expected, atol=2e-3)


@pytest.mark.parametrize("order", [0.5, 0.8, 1.4])
def test_the_taps_are_the_grunwald_letnikov_difference_times_its_transpose(order):
    k = np.arange(100_000)
    weights = (-1.0) ** k * special.binom(order, k)
    expected = [weights[:-lag] @ weights[lag:] for lag in range(1, 5)]
    np.testing.assert_allclose(fractional_taps(order, 4)[1:], expected, atol=1e-7)


def test_order_1_is_horn_schunck():
    first = texture((20, 26))
    second = moved(first, [[1, 0, 0.4], [0.01, 1, 0.1]])
    ix, iy, it = derivatives(first, second)
    neighbours, u, v = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]]) / 4, 0 * it, 0 * it
    for _ in range(2000):
        u, v = (ndimage.correlate(one, neighbours, mode="reflect") for one in (u, v))
        error = (ix * u + iy * v + it) / (4 * 30 + ix**2 + iy**2)
        u, v = u - ix * error, v - iy * error
    flow = fractional_flow(first, second, FlowSettings(1.0, 30.0, radius=3, **ONE_LINEARISATION))
    np.testing.assert_allclose(flow, np.dstack([u, v]), atol=2e-3)


@given(st.floats(0.5, 2), st.sampled_from([1, 4, 30, 500]), st.floats(5, 500))
def test_it_is_stable_at_every_order_with_flat_regions(order, iterations, smoothness):
    first = np.full((40, 48), 90, np.uint8)
    first[12:28, 14:34] = texture((16, 20))
    settings = FlowSettings(order, smoothness, radius=3, iterations=iterations)
    assert np.abs(fractional_flow(first, np.roll(first, 1, 1), settings)).max() < 8


@given(st.floats(-6, 6), st.floats(-6, 6))
def test_it_recovers_a_shift(right, down):
    first = texture((72, 96))
    flow = fractional_flow(first, moved(first, [[1, 0, right], [0, 1, down]]))
    assert np.linalg.norm(flow[14:-14, 14:-14] - (right, down), axis=2).mean() < 0.25


def test_it_recovers_a_turn_and_a_zoom():
    first, matrix = texture((73, 95)), cv2.getRotationMatrix2D((48, 36), 3, 1.04)
    grid = np.dstack([*np.meshgrid(np.arange(95), np.arange(73)), np.ones((73, 95))])
    error = fractional_flow(first, moved(first, matrix)) - (grid @ matrix.T - grid[..., :2])
    assert np.linalg.norm(error[8:-8, 8:-8], axis=2).mean() < 0.25


@given(st.integers(3, 40), st.integers(3, 40))
def test_nothing_moves_between_equal_pictures_of_any_size(height, width):
    picture = texture((height, width))
    fractional_flow(picture, picture[::-1])
    assert np.abs(fractional_flow(picture, picture)).max() < 1e-3


def test_colour_pictures_are_refused():
    with pytest.raises(ValueError, match="grey uint8"):
        fractional_flow(*np.zeros((2, 8, 8, 3), np.uint8))


def test_it_is_as_accurate_on_middlebury_as_opencv():
    pairs = middlebury(shared("middlebury"))

    def error(solve):
        return np.mean([pair.error(solve(*pair[:2])) for pair in pairs])

    farneback = error(
        lambda a, b: cv2.calcOpticalFlowFarneback(a, b, None, 0.5, 3, 9, 3, 5, 1.2, 0)
    )
    medium = error(lambda a, b: cv2.DISOpticalFlow.create(2).calc(a, b, None))
    assert error(fractional_flow) <= farneback
    assert error(lambda a, b: fractional_flow(a, b, ACCURATE_FLOW)) <= medium
