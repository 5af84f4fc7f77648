import numpy as np
import pandas as pd
import pytest

import pca_core
from tests import reference


@pytest.fixture
def x():
    return reference.data("usarrests").to_numpy(float)


def test_m_is_the_smallest_count_that_reaches_the_threshold(x):
    model = pca_core.fit(x)
    assert [model.components_for(share) for share in (0, 0.62, 0.63, 0.85, 0.96, 1)] == [1, 1, 2, 2, 4, 4]
    assert [model.components_for(share) for share in model.cumulative] == [1, 2, 3, 4]


def test_a_threshold_that_is_met_exactly_counts_as_met():
    model = pca_core.fit_matrix(np.eye(10), 50)
    assert [model.components_for(tenths / 10) for tenths in range(1, 11)] == list(range(1, 11))


def test_communalities_match_r(x):
    expected = reference.expected("usarrests")["communalities"]
    reference.assert_matches(pca_core.fit(x).communalities(expected["m"]), expected["values"])


@pytest.mark.parametrize("scaling", ["standardize", "center", "pareto"])
def test_the_reconstruction_error_is_the_discarded_variance(x, scaling):
    model = pca_core.fit(x, scaling)
    residuals = model.prepare(x) - model.prepare(model.reconstruct(model.scores(x, 2)))
    assert np.square(residuals).sum() == pytest.approx(49 * model.eigenvalues[2:].sum())


def test_loadings_are_correlations_with_the_scores(x):
    model = pca_core.fit(x)
    np.testing.assert_allclose(model.loadings(4), np.corrcoef(x.T, model.scores(x, 4).T)[:4, 4:])


def test_a_row_scores_the_same_alone(x):
    model = pca_core.fit(x)
    np.testing.assert_allclose(model.scores(x[3], 2), model.scores(x, 2)[3])
    with pytest.raises(ValueError, match="4 columns"):
        model.scores(x[:, :1], 2)


def test_callers_cannot_spoil_the_eigenvectors(x):
    with pytest.raises(ValueError, match="read-only"):
        pca_core.fit(x).vectors(2)[0] *= -1


def test_signs_break_ties_by_the_first_largest_entry():
    columns = np.array([[0.6, -0.8, -0.7, 0.1], [0.8, 0.6, 0.7 + 1e-15, -0.5], [0, 0, 0, 0.4]])
    assert pca_core.signs(columns).tolist() == [1, -1, -1, -1]


def test_the_regions_example():
    x = pd.read_csv(reference.extra("reference/regions.csv"), index_col=0).to_numpy(float)
    model = pca_core.fit(x)
    assert model.components_for(0.85) == 3
    found = [model.eigenvectors[0, 0], model.loadings(1)[0, 0], model.scores(x, 1)[0, 0]]
    assert found == pytest.approx([0.3421, 0.7386, 4.9128], abs=1e-4)
    assert pca_core.fit(x, "center").contributions[0] == pytest.approx(0.93, abs=1e-4)
