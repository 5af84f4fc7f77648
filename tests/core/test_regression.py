from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

from pca_core import fit
from pca_core.collinearity import (
    SINGULAR,
    component_conditioning,
    raw_conditioning,
    standardized_conditioning,
    variance_inflation,
)
from pca_core.regression import fit_regression
from tests import reference

LONGLEY = reference.expected("longley")


def split(case, target):
    data = reference.data(case)
    return data.drop(columns=target).to_numpy(float), data[target].to_numpy(float)


def test_longley_matches_pls_for_every_m():
    x, y = split("longley", "TOTEMP")
    regression = fit_regression(fit(x), x, y)
    coefficients = np.column_stack([regression.intercepts, regression.slopes])
    reference.assert_matches(coefficients, LONGLEY["pcr"]["coefficients"])
    reference.assert_matches(regression.r2, LONGLEY["pcr"]["r2"])
    reference.assert_matches(regression.condition_numbers, LONGLEY["condition_number"]["values"])


@pytest.mark.parametrize("scaling", ["standardize", "center", "pareto", "none"])
def test_all_components_give_nists_certified_coefficients_to_ten_digits(scaling):
    x, y = split("longley", "TOTEMP")
    regression = fit_regression(fit(x, scaling), x, y)
    coefficients = [regression.intercepts[5], *regression.slopes[5]]
    reference.assert_matches(coefficients, LONGLEY["nist_certified"]["coefficients"], rtol=1e-11, atol=0)


def test_gasoline_predicts_new_rows_as_pls_does_and_so_does_its_equation():
    x, y = split("gasoline", "octane")
    expected = reference.expected("gasoline")["pcr"]
    regression = fit_regression(fit(x[:50], "center"), x[:50], y[:50], most=10)
    reference.assert_matches(regression.r2, expected["r2"])
    reference.assert_matches(regression.predict(x[50:], 5), expected["test_predictions"])
    reference.assert_matches(regression.intercepts[4] + x[50:] @ regression.slopes[4], expected["test_predictions"])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(3, 30), st.integers(1, 12), st.sampled_from(["standardize", "center", "pareto", "none"]))
def test_each_m_is_weighted_least_squares_on_that_many_scores(n, p, scaling):
    rng = np.random.default_rng([n, p])
    x, y, weights = rng.normal(3, 1, (n, p)), rng.normal(size=n), rng.uniform(0.2, 5, n)
    model = fit(x, scaling, weights)
    regression = fit_regression(model, x, y, weights)
    assert regression.components == min(n - 1, p)
    for m in {1, regression.components}:
        scores = model.scores(x, m)
        oracle = LinearRegression().fit(scores, y, weights)
        np.testing.assert_allclose(regression.predict(x, m), oracle.predict(scores), atol=1e-8)
        assert regression.r2[m - 1] == pytest.approx(oracle.score(scores, y, weights))


def test_a_table_longer_than_one_block():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(9_000, 3)), rng.normal(size=9_000)
    np.testing.assert_allclose(fit_regression(fit(x), x, y).slopes[-1], LinearRegression().fit(x, y).coef_)


def test_an_uncentred_component_that_repeats_the_intercept_is_left_out():
    rng = np.random.default_rng(0)
    shares, y = rng.dirichlet([1, 2, 3], 20), rng.normal(size=20)
    regression = fit_regression(fit(shares, "none"), shares, y)
    assert regression.components == 2
    np.testing.assert_allclose(
        regression.predict(shares, 2), LinearRegression().fit(shares[:, :2], y).predict(shares[:, :2])
    )


def test_noise_gain_is_what_noisy_responses_do_to_the_slopes():
    x, y = split("longley", "TOTEMP")
    model = fit(x)
    clean = fit_regression(model, x, y)
    noises = np.random.default_rng(0).standard_normal((600, len(y)))
    changes = np.array([(fit_regression(model, x, y + noise).slopes - clean.slopes) * model.scale for noise in noises])
    np.testing.assert_allclose(np.sqrt(np.square(changes).sum(axis=2).mean(axis=0)), clean.noise_gains, rtol=0.1)
    np.testing.assert_allclose(clean.noise_gains, np.sqrt(np.cumsum(1 / model.eigenvalues) / 15))


def test_vif_matches_car():
    reference.assert_matches(variance_inflation(fit(split("longley", "TOTEMP")[0])), LONGLEY["vif"]["values"])


def test_only_the_variables_in_an_exact_relation_have_an_infinite_vif():
    x = np.random.default_rng(0).normal(size=(30, 3))
    model = fit(np.column_stack([x, x[:, 0] + x[:, 1]]))
    vif = variance_inflation(model)
    assert np.isinf(vif).tolist() == [True, True, False, True]
    assert vif[2] == pytest.approx(np.linalg.inv(np.corrcoef(x.T))[2, 2])
    assert raw_conditioning(model) == standardized_conditioning(model) == SINGULAR


def exact_inverse(matrix):
    size = len(matrix)
    work = np.hstack([matrix, np.eye(size, dtype=int).astype(object)])
    for pivot in range(size):
        work[pivot] /= work[pivot, pivot]
        for row in set(range(size)) - {pivot}:
            work[row] -= work[row, pivot] * work[pivot]
    return work[:, size:]


def test_raw_normal_equations_agree_with_exact_arithmetic_beyond_what_floats_can_invert():
    x, _ = split("longley", "TOTEMP")
    design = np.array([[Fraction(value) for value in (1, *row)] for row in x])
    matrix = design.T @ design
    pair = matrix.astype(float), exact_inverse(matrix).astype(float)
    found = raw_conditioning(fit(x))
    expected = [np.prod([np.linalg.norm(each, norm) for each in pair]) for norm in (1, 2, np.inf)]
    np.testing.assert_allclose([found.one, found.two, found.infinity], expected, rtol=1e-8)
    assert found.two > 1e19


def test_standardised_and_component_normal_equations():
    x, _ = split("longley", "TOTEMP")
    model = fit(x)
    scores = model.scores(x, 3)
    for found, matrix in (
        (standardized_conditioning(model), np.corrcoef(x.T)),
        (component_conditioning(model, 3), scores.T @ scores),
    ):
        expected = [np.linalg.cond(matrix, norm) for norm in (1, 2, np.inf)]
        np.testing.assert_allclose([found.one, found.two, found.infinity], expected, rtol=1e-8)
