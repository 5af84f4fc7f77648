import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

from pca_core import fit, kmeans, ward
from pca_core.clustering import TooManyGroups, group_rows, silhouette
from tests import reference

IRIS = reference.expected("iris")
METHODS = ["kmeans", "ward"]


def iris_scores(m):
    x = reference.data("iris").iloc[:, :4].to_numpy()
    return fit(x).scores(x, m)


def blobs(sizes, m=4, spread=12):
    rng = np.random.default_rng(1)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    return rng.normal(0, spread, (len(sizes), m))[truth] + rng.normal(size=(len(truth), m)), truth


@pytest.mark.parametrize(
    ("method", "m", "block"), [("kmeans", 2, "kmeans"), ("kmeans", 4, "kmeans_all_components"), ("ward", 2, "ward")]
)
def test_iris_matches_r(method, m, block):
    grouping = group_rows(iris_scores(m), method, 3)
    assert (grouping.labels + 1).tolist() == list(IRIS[block]["cluster"].values())
    assert grouping.within_ss == pytest.approx(IRIS[block]["within_ss"], rel=1e-10)
    assert grouping.total_ss == pytest.approx(IRIS["kmeans"]["total_ss"] if m == 2 else 596)


def test_iris_heights_match_r():
    np.testing.assert_allclose(group_rows(iris_scores(2), "ward").tree.heights[-10:], IRIS["ward"]["last_10_heights"])


@pytest.mark.parametrize("seed", range(10))
def test_the_iris_optimum_owes_nothing_to_the_seed_or_the_row_order(seed, monkeypatch):
    monkeypatch.setattr(kmeans, "SEED", seed)
    points, weights = np.random.default_rng(seed).permutation(iris_scores(2)), np.ones(150)
    found = kmeans.within_ss(points, kmeans.kmeans(points, 3, weights), weights)
    assert found == pytest.approx(IRIS["kmeans"]["within_ss"])


@pytest.mark.parametrize("k", [4, 7])
def test_kmeans_is_no_worse_than_many_starts_of_scikit_learn(k):
    points = iris_scores(4)
    assert group_rows(points, "kmeans", k).within_ss <= KMeans(k, n_init=50, random_state=0).fit(points).inertia_ + 1e-9


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(2, 60), st.integers(1, 5))
def test_ward_builds_scipys_tree(n, m):
    points = np.random.default_rng([n, m]).normal(size=(n, m))
    tree, linkage = ward.ward(points, np.ones(n)), hierarchy.ward(points)
    np.testing.assert_array_equal(tree.merges, linkage[:, :2])
    np.testing.assert_allclose(tree.heights, linkage[:, 2])
    assert ward.dendrogram(tree, n).tip_rows.tolist() == hierarchy.leaves_list(linkage).tolist()


def test_the_top_of_a_dendrogram_is_drawn_as_scipy_draws_it():
    points = iris_scores(2)
    drawn = ward.dendrogram(ward.ward(points, np.ones(150)), 12)
    expected = hierarchy.dendrogram(hierarchy.ward(points), 12, "lastp", no_plot=True)
    order = np.argsort(np.array(expected["dcoord"])[:, 1])
    np.testing.assert_allclose(drawn.y, np.array(expected["dcoord"])[order])
    np.testing.assert_allclose(drawn.x * 10 + 5, np.array(expected["icoord"])[order])
    assert drawn.tip_sizes.sum() == 150


@pytest.mark.parametrize("method", METHODS)
def test_seven_patterns_are_suggested_and_found(method):
    points, truth = blobs([90, 70, 60, 50, 40, 30, 20])
    grouping = group_rows(points, method)
    assert grouping.suggested == 7
    np.testing.assert_array_equal(grouping.labels, truth)
    assert grouping.silhouette == pytest.approx(silhouette_score(points, truth))
    assert grouping.clear


@pytest.mark.parametrize("m", [1, 2, 6])
def test_slices_of_one_cloud_are_not_called_clear(m):
    assert not group_rows(np.random.default_rng(m).normal(size=(200, m)), "kmeans").clear


@pytest.mark.parametrize("method", METHODS)
def test_a_long_table_keeps_its_rare_distant_group(method):
    points, truth = blobs([30_000, 20_000, 10_000, 8])
    points[truth == 3] += 300
    grouping = group_rows(points, method, 4)
    np.testing.assert_array_equal(grouping.labels, truth)
    assert grouping.sampled
    assert method == "kmeans" or grouping.tree.summarised


def test_a_long_table_of_overlapping_groups_is_refined_on_every_row():
    points, _ = blobs([10_000] * 4, spread=1.5)
    points, weights = points - points.mean(axis=0), np.ones(40_000)
    labels = kmeans.kmeans(points, 4, weights)
    assert kmeans.within_ss(points, labels, weights) < KMeans(4, n_init=3, random_state=0).fit(points).inertia_ * 1.0001
    np.testing.assert_array_equal(labels, kmeans.kmeans(points, 4, weights))


@pytest.mark.parametrize("method", METHODS)
def test_a_whole_number_weight_acts_as_that_many_copies(method):
    points = np.random.default_rng(0).normal(size=(30, 2))
    copies = np.arange(30) % 3 * 4 + 1
    rows = np.repeat(np.arange(30), copies)
    weighted = group_rows(points, method, 4, copies.astype(float))
    assert adjusted_rand_score(weighted.labels[rows], group_rows(points[rows], method, 4).labels) == 1


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_units_do_not_matter(method, unit):
    assert (group_rows(iris_scores(2) * unit, method, 3).labels + 1).tolist() == list(IRIS[method]["cluster"].values())


@pytest.mark.parametrize("method", METHODS)
def test_identical_rows_are_never_split(method):
    truth = np.arange(60) % 3
    points = np.array([[0.1, 0.7], [1.3, 0.2], [0.4, 2.9]])[truth]
    np.testing.assert_array_equal(group_rows(points, method).labels, truth)
    with pytest.raises(TooManyGroups) as refusal:
        group_rows(points, method, 4)
    assert refusal.value.most == 3


@pytest.mark.parametrize("method", METHODS)
def test_three_rows(method):
    points = np.array([[0.0], [1], [9]])
    assert group_rows(points, method).labels.tolist() == [0, 0, 1]
    assert group_rows(points, method, 3).labels.tolist() == [0, 1, 2]


def test_a_row_alone_in_its_group_has_a_silhouette_of_zero():
    points, labels = np.array([[0.0], [1], [3], [9]]), np.array([0, 0, 0, 5])
    assert silhouette(cdist(points, points), labels, np.ones(4)) == pytest.approx(silhouette_score(points, labels))
