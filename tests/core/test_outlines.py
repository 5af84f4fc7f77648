import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

import pca_core
from pca_core.outlines import FlatGroup, ellipse, hull
from tests import reference


@pytest.mark.parametrize(("covers", "key"), [("points", "data_f"), ("mean", "mean_hotelling")])
@pytest.mark.parametrize("species", ["setosa", "versicolor", "virginica"])
def test_ellipses_match_r(species, covers, key):
    iris, expected = reference.data("iris"), reference.expected("iris")["ellipses"]["groups"][species]
    x = iris.drop(columns="Species").to_numpy()
    found = ellipse(pca_core.fit(x).scores(x, 2)[iris["Species"] == species], covers)
    reference.assert_matches(found.center, expected["center"])
    reference.assert_matches([found.major, found.minor], expected[key]["semi_axes"])
    assert np.degrees(found.angle) == pytest.approx(expected["major_axis_degrees"])

    offsets = found.outline() - found.center
    covariance = reference.array(expected["covariance" if covers == "points" else "covariance_of_mean"])
    radii = np.sqrt(np.sum(offsets @ np.linalg.inv(covariance) * offsets, axis=1))
    np.testing.assert_allclose(radii, expected[key]["radius"])


def test_three_points_get_an_ellipse_and_fewer_or_flat_ones_a_reason():
    triangle = np.array([[0.0, 0], [1, 0], [0, 1]])
    assert 0 < ellipse(triangle).minor < ellipse(triangle, "mean").minor < np.inf
    with pytest.raises(pca_core.TooFewRows):
        ellipse(triangle[:2])
    for flat in ([[0, 0], [1, 2], [3, 6]], [[0.1, 0.1]] * 3, [[0.1, 1], [0.1, 2], [0.1, 4]]):
        with pytest.raises(FlatGroup):
            ellipse(np.array(flat, dtype=float))


@given(st.integers(10, 400), st.integers(0, 999), st.booleans())
def test_hull_matches_scipy(n, seed, on_grid):
    points = np.random.default_rng(seed).normal(size=(n, 2)) * 3
    points = points.round() if on_grid else points
    path, expected = hull(points), ConvexHull(points)
    assert (path[0] == path[-1]).all()
    assert sorted(map(tuple, path[1:])) == sorted(map(tuple, points[expected.vertices]))
    assert np.sum(path[:-1, 0] * path[1:, 1] - path[1:, 0] * path[:-1, 1]) / 2 == pytest.approx(expected.volume)


def test_hull_of_a_line_is_its_ends():
    assert hull(np.array([[1.0, 1], [0, 0], [2, 2]])).tolist() == [[0, 0], [2, 2], [0, 0]]
    assert np.unique(hull(np.array([[1.0, 2]])), axis=0).tolist() == [[1, 2]]
