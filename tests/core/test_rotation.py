import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ortho_group

from pca_core import fit, fit_matrix
from pca_core.rotation import promax, varimax
from tests import reference


def criterion(loadings):
    return (loadings**2 / (loadings**2).sum(axis=1, keepdims=True)).var(axis=0).sum()


def gradient_varimax(loadings):
    """The usual algorithm, as in R."""
    unit = loadings / np.linalg.norm(loadings, axis=1, keepdims=True)
    turned = unit
    for _ in range(300):
        u, _, vt = np.linalg.svd(unit.T @ (turned**3 - turned * (turned**2).mean(axis=0)))
        turned = unit @ u @ vt
    return turned


def test_usarrests_matches_r():
    x, expected = reference.data("usarrests").to_numpy(), reference.expected("usarrests")
    model = fit(x)
    square, oblique = varimax(model.loadings(2)), promax(model.loadings(2))
    for actual, block in [
        (square.loadings, expected["varimax"]["loadings"]),
        (square.variances, expected["varimax"]["ss_loadings"]),
        (square.coefficients, expected["varimax"]["score_weights"]),
        (model.prepare(x) @ square.coefficients, expected["varimax"]["scores"]),
        (oblique.loadings, expected["promax"]["pattern"]),
        (oblique.structure, expected["promax"]["structure"]),
        (oblique.correlations, expected["promax"]["component_correlation"]),
    ]:
        reference.assert_matches(actual, block, rtol=0, atol=1e-8)


def test_harman_matches_r():
    rotated = varimax(fit_matrix(reference.data("harman").to_numpy(), 145).loadings(4))
    reference.assert_matches(rotated.loadings, reference.expected("harman")["varimax"]["loadings"], rtol=0, atol=1e-8)


def test_a_symmetric_start_does_not_stall():
    blocks = np.kron(np.array([[0.8, 0.3], [0.3, 0.8]]), np.ones((2, 2))) + 0.2 * np.eye(4)
    loadings = fit_matrix(blocks, 100).loadings(2)
    assert criterion(loadings) == pytest.approx(0, abs=1e-12)
    assert (np.abs(varimax(loadings).loadings).max(axis=1) > 0.9).all()


@pytest.mark.parametrize("seed", [25, 56, 72])
def test_the_best_of_several_maxima_is_found(seed):
    loadings = fit(np.random.default_rng(seed).normal(size=(40, 16))).loadings(4)
    others = [criterion(gradient_varimax(loadings @ turn)) for turn in ortho_group.rvs(4, 10, random_state=0)]
    assert min(others) < max(others) - 1e-4
    assert criterion(varimax(loadings).loadings) == pytest.approx(max(others))


@pytest.mark.parametrize("method", [varimax, promax])
@given(seed=st.integers(0, 10_000), m=st.integers(1, 5), scaling=st.sampled_from(["standardize", "center"]))
def test_rotation_keeps_the_fit_and_ignores_order_and_signs(method, seed, m, scaling):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(30, 8)) @ rng.normal(size=(8, 8))
    model = fit(x, scaling)
    rotated = method(model.loadings(m))
    scores = model.prepare(x) @ rotated.coefficients
    np.testing.assert_allclose(scores @ rotated.loadings.T, model.scores(x, m) @ model.vectors(m).T, atol=1e-8)
    np.testing.assert_allclose(np.cov(scores.T), rotated.correlations, atol=1e-8)
    np.testing.assert_allclose(rotated.correlations.diagonal(), 1)
    assert rotated.variances.sum() == pytest.approx(model.eigenvalues[:m].sum())
    assert (np.diff(rotated.variances) <= 0).all() and (rotated.loadings.sum(axis=0) > 0).all()

    order = rng.permutation(8)
    shuffled = method(model.loadings(m)[order] * rng.choice([-1, 1], m))
    np.testing.assert_allclose(shuffled.loadings, rotated.loadings[order], atol=1e-7)


def test_a_variable_that_the_components_miss_changes_nothing():
    loadings = fit(reference.data("usarrests").to_numpy()).loadings(2)
    padded = varimax(np.vstack([loadings, [1e-17, -2e-17], [0, 0]]))
    np.testing.assert_allclose(padded.loadings[:4], varimax(loadings).loadings, atol=1e-12)


def test_a_flat_criterion_converges():
    angles = np.arange(8) * np.pi / 8
    loadings = np.column_stack([np.cos(angles), np.sin(angles)])
    assert criterion(varimax(loadings).loadings) == pytest.approx(criterion(loadings))
