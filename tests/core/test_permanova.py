import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from pca_core.permanova import NoReplicates, permanova


def andersons_f(points, codes):
    """The definition, from pairwise distances."""
    n, groups = len(points), np.unique(codes)
    total = pdist(points, "sqeuclidean").sum() / n
    within = sum(pdist(points[codes == g], "sqeuclidean").sum() / np.sum(codes == g) for g in groups)
    return (total - within) / (len(groups) - 1) / (within / (n - len(groups)))


@pytest.mark.parametrize(("n", "p", "k"), [(30, 4, 3), (12, 200, 2), (120, 3, 40)])
def test_f_matches_the_definition_and_names_do_not_matter(n, p, k):
    rng = np.random.default_rng(0)
    points, codes = rng.normal(size=(n, p)) + 1000, rng.integers(-1, k, size=n)
    before = points.copy()
    found, renamed = permanova(points, codes), permanova(points, np.where(codes < 0, -1, k - codes))
    assert found.f == pytest.approx(andersons_f(points[codes >= 0], codes[codes >= 0]))
    assert found.f == pytest.approx(found.r2 / (1 - found.r2) * found.df_within / found.df_between)
    assert renamed.p_value == found.p_value
    np.testing.assert_array_equal(points, before)


def test_p_value_matches_all_permutations_counted():
    points, codes = np.random.default_rng(1).normal(size=(9, 3)), np.repeat([0, 1], [4, 5])
    every = [andersons_f(points, np.isin(np.arange(9), chosen)) for chosen in combinations(range(9), 4)]
    exact = np.mean(np.array(every) >= andersons_f(points, codes) - 1e-12)
    assert permanova(points, codes, 20_000).p_value == pytest.approx(exact, abs=0.01)


def test_three_against_three_cannot_beat_one_in_ten():
    codes = np.repeat([0, 1], 3)
    found = permanova(np.random.default_rng(0).normal(size=(6, 2)) + 100 * codes[:, None], codes)
    assert found.smallest_p == pytest.approx(0.1)
    assert found.p_value == pytest.approx(0.1, abs=0.03)


def test_unequal_spread_is_noticed():
    points, codes = np.random.default_rng(0).normal(size=(60, 4)), np.arange(60) % 2
    assert permanova(points, codes).spread_p_value > 0.05
    assert permanova(points * (1 + 2 * codes[:, None]), codes).spread_p_value < 1e-6


def test_many_rows_need_no_distance_matrix():
    points, codes = np.random.default_rng(0).normal(size=(100_000, 2)), np.arange(100_000) % 3
    tracemalloc.start()
    found = permanova(points + codes[:, None], codes, 19)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.p_value == 0.05
    assert peak < 100e6


@pytest.mark.parametrize("codes", [[0, 0, 0], [0, 1, 2], [-1, -1, -1]])
def test_refuses_without_groups_to_compare(codes):
    with pytest.raises(NoReplicates):
        permanova(np.eye(3), np.array(codes))
