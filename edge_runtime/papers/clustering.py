"""The `paper` preset's keyframes: hierarchical clustering seeds k-means over HSV histograms."""

import cv2
import numpy as np

from edge_runtime.support.arrays import Floats, Image, Indices

_BINS_AND_LIMITS = ((12, 180), (5, 256), (5, 256))


def hsv_histogram(picture: Image) -> Floats:
    """(22,): 12 bins of hue, 5 of saturation and 5 of value, summing to 1 in all."""
    hsv = cv2.cvtColor(picture, cv2.COLOR_BGR2HSV)
    counts = [
        cv2.calcHist([hsv], [channel], None, [bins], [0, limit]).ravel()
        for channel, (bins, limit) in enumerate(_BINS_AND_LIMITS)
    ]
    return np.concatenate(counts) / np.float32(hsv.size)


def similarity(first: Floats, second: Floats) -> Floats:
    """(A, B): the intersection of each pair of histograms, from 0 to 1 (equation 12)."""
    return np.stack([np.minimum(one, second).sum(axis=1) for one in first])


def clustered_keyframes(pictures: Image, count: int, seeded: bool = True) -> Indices:
    """The picture nearest to the centre of each of `count` clusters, in time order.

    Unless it is `seeded` by hierarchical clustering, k-means starts from pictures drawn by chance.
    """
    histograms = np.stack([hsv_histogram(picture) for picture in pictures])
    clusters = _k_means(histograms, (_agglomerate if seeded else _scatter)(histograms, count))
    chosen = []
    for cluster in np.unique(clusters):
        members = np.flatnonzero(clusters == cluster)
        centre = histograms[members].mean(axis=0, keepdims=True)
        chosen.append(members[similarity(histograms[members], centre).argmax()])
    return np.sort(chosen)


def _agglomerate(histograms: Floats, count: int) -> Indices:
    """Each histogram's cluster, after merging those with the most similar centres to `count`."""
    clusters, centres = np.arange(len(histograms)), histograms.copy()
    alike = similarity(centres, centres)
    np.fill_diagonal(alike, -1)
    for _ in range(len(histograms) - count):
        kept, merged = np.unravel_index(alike.argmax(), alike.shape)
        clusters[clusters == merged] = kept
        centres[kept] = histograms[clusters == kept].mean(axis=0)
        alike[merged, :] = alike[:, merged] = -1
        others = np.flatnonzero(alike[kept] >= 0)
        alike[kept, others] = alike[others, kept] = similarity(centres[[kept]], centres[others])[0]
    return np.unique(clusters, return_inverse=True)[1]


def _scatter(histograms: Floats, count: int) -> Indices:
    starts = np.random.default_rng(0).choice(len(histograms), count, replace=False)
    clusters = similarity(histograms, histograms[starts]).argmax(axis=1)
    clusters[starts] = np.arange(count)
    return np.asarray(clusters)


def _k_means(histograms: Floats, clusters: Indices) -> Indices:
    """Refine `clusters` until they settle, or until a step would empty one."""
    count = clusters.max() + 1
    for _ in range(100):
        centres = np.stack([histograms[clusters == k].mean(axis=0) for k in range(count)])
        nearest = similarity(histograms, centres).argmax(axis=1)
        if np.array_equal(nearest, clusters) or len(np.unique(nearest)) < count:
            break
        clusters = nearest
    return clusters
