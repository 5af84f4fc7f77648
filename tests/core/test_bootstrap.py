import numpy as np
import pytest
from scipy import stats

import pca_core
from benchmarks.coverage import CASES, coverage
from pca_core import progress
from pca_core.bootstrap import bootstrap

pytestmark = pytest.mark.filterwarnings("error")


def table(n, p):
    rng = np.random.default_rng(0)
    return rng.normal(size=(n, 2)) * [4, 2] @ rng.normal(size=(2, p)) + rng.normal(size=(n, p)) + 3


@pytest.mark.parametrize("name", ["A small table", "The same, centred only", "Many rows, in bundles", "Wide"])
def test_intervals_hold_the_truth_about_95_times_in_100(name):
    held = coverage(next(case for case in CASES if case.name == name), tables=100, draws=100).mean(axis=1)
    assert ((held > 0.9) & (held < 0.99)).all()


@pytest.mark.parametrize("scaling", ["standardize", "center", "pareto", "none"])
@pytest.mark.parametrize("shape", [(40, 5), (15, 60)])
def test_equals_refitting_each_weighted_draw(shape, scaling):
    x, n = table(*shape), shape[0]
    weights = np.random.default_rng(1).uniform(1, 3, n)
    model = pca_core.fit(x, scaling, weights)
    fits = [
        pca_core.fit(x[rows], scaling, weights[rows]) for rows in np.random.default_rng(0).integers(n, size=(30, n))
    ]
    found, t = bootstrap(model, x, 2, weights, draws=30), stats.t.ppf(0.975, n - 1)

    roots = np.cbrt(model.eigenvalues[:2])
    reach = t * np.sqrt(np.mean([(np.cbrt(fit.eigenvalues[:2]) - roots) ** 2 for fit in fits], axis=0))
    np.testing.assert_allclose(found.eigenvalues_low, (roots - reach) ** 3)
    forth = np.arctanh if scaling == "standardize" else np.array
    drawn = forth([fit.loadings(2) * np.sign(np.sum(fit.vectors(2) * model.vectors(2), axis=0)) for fit in fits])
    reach = t * np.sqrt(np.mean((drawn - forth(model.loadings(2))) ** 2, axis=0))
    np.testing.assert_allclose(forth(found.loadings_high), forth(model.loadings(2)) + reach, rtol=1e-6)


def test_bundles_give_the_normal_theory_width_even_if_rows_are_sorted():
    x = table(20_000, 4)
    x = x[np.argsort(x[:, 0])]
    model = pca_core.fit(x, "center")
    found = bootstrap(model, x, 2)
    expected = 2 * 1.96 * model.eigenvalues[:2] * np.sqrt(2 / 20_000)
    assert found.bundled
    np.testing.assert_allclose(found.eigenvalues_high - found.eigenvalues_low, expected, rtol=0.1)


def test_tied_components_do_not_come_back():
    x = np.random.default_rng(0).normal(size=(200, 4))
    x = np.linalg.qr(x - x.mean(axis=0))[0] * [5, 2, 1.99, 1]
    recovered = bootstrap(pca_core.fit(x, "center"), x, 3).recovered
    assert recovered[0] == 1
    assert (recovered[1:] < 0.5).all()


def test_is_seeded_reports_progress_and_survives_a_rare_dummy():
    x = np.c_[table(12, 3), np.arange(12) == 0]
    model, reports = pca_core.fit(x), []
    with progress.listening(reports.append):
        found = bootstrap(model, x, 4)
    assert reports
    assert (found.loadings_low <= model.loadings(4)).all()
    assert (np.abs(found.loadings_high) <= 1).all()
    np.testing.assert_array_equal(found.loadings_low, bootstrap(model, x, 4).loadings_low)


def test_refuses_a_handful_of_rows():
    with pytest.raises(pca_core.TooFewRows):
        bootstrap(pca_core.fit(table(9, 3)), table(9, 3), 1)


@pytest.mark.parametrize("scaling", ["standardize", "center"])
@pytest.mark.parametrize("shape", [(40, 7_000), (300, 190)])
def test_single_precision_changes_no_printed_digit(shape, scaling, monkeypatch):
    x = table(*shape)
    x[1:, 0] = 0  # constant in a third of the draws
    model = pca_core.fit(x, scaling)
    single = bootstrap(model, x, 2, draws=10)
    monkeypatch.setattr("pca_core.bootstrap._SINGLE_PRECISION_FROM", np.inf)
    double = bootstrap(model, x, 2, draws=10)
    assert (single.eigenvalues_high != double.eigenvalues_high).any()
    np.testing.assert_allclose(single.eigenvalues_high, double.eigenvalues_high, rtol=1e-5)
    np.testing.assert_allclose(single.loadings_low, double.loadings_low, atol=1e-4)
