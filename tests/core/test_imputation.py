import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pca_core import Steps, fit_pipeline
from pca_core.imputation import mean_filler, pca_filler
from tests import reference

pytestmark = pytest.mark.filterwarnings("error")


def factors(n, p, rank, noise):
    random = np.random.default_rng(0)
    return random.normal(size=(n, rank)) @ random.normal(size=(rank, p)) + noise * random.normal(size=(n, p))


def masked(x, share, seed=1):
    return np.where(np.random.default_rng(seed).random(x.shape) < share, np.nan, x)


def error_against_means(truth, x):
    errors = [np.linalg.norm((filler(x).fill(x) - truth) / truth.std(axis=0)) for filler in (pca_filler, mean_filler)]
    return errors[0] / errors[1]


@pytest.mark.parametrize("case", ["usarrests", "iris", "longley", "gasoline"])
def test_beats_means_on_real_data(case):
    truth = reference.data(case).select_dtypes("number").to_numpy(float)
    assert np.mean([error_against_means(truth, masked(truth, 0.15, seed)) for seed in range(3)]) < 0.85


@pytest.mark.parametrize("shape", [(300, 20), (40, 600), (30_000, 20)])
def test_finds_the_rank_and_nears_the_noise(shape):
    truth = factors(*shape, rank=3, noise=0.3)
    x = masked(truth, 0.2)
    filler = pca_filler(x)
    assert filler.rank in (3, 4)
    assert np.sqrt(np.mean((filler.fill(x) - truth)[np.isnan(x)] ** 2)) < 0.3 * 1.25


def test_invents_no_structure_in_noise():
    truth = np.random.default_rng(0).normal(size=(100, 10))
    assert error_against_means(truth, masked(truth, 0.2)) < 1.02


def test_recovers_an_exact_low_rank_table_that_has_no_complete_row():
    truth = factors(60, 10, rank=2, noise=0)
    x = truth.copy()
    x[np.arange(60), np.arange(60) % 10] = np.nan
    np.testing.assert_allclose(pca_filler(x).fill(x), truth, atol=0.01)


@pytest.mark.parametrize("share", [0.05, 0.5])
def test_the_fill_is_a_fixed_point_of_refilling(share):
    x = masked(factors(80, 12, rank=3, noise=0.5), share)
    filler = pca_filler(x)
    standard = (filler.fill(x) - filler.center) / filler.scale
    gaps = np.isnan(x)
    np.testing.assert_allclose((standard @ filler.factors @ filler.factors.T)[gaps], standard[gaps], atol=1e-10)


def test_order_and_units_do_not_matter():
    x = masked(factors(50, 7, rank=2, noise=1), 0.15)
    units = np.geomspace(1e-4, 1e8, 7)
    other = (x * units - 1e3 * units)[::-1, ::-1]
    restored = pca_filler(other).fill(other)[::-1, ::-1] / units + 1e3
    np.testing.assert_allclose(restored, pca_filler(x).fill(x), atol=1e-7)


def test_amounts_are_not_filled_with_negative_values():
    x = reference.data("airquality").to_numpy(float)
    assert pca_filler(x).fill(x).min() >= 0


def test_new_rows_are_filled_when_training_rows_were_complete():
    truth = factors(120, 8, rank=2, noise=0.05)
    pipeline, _ = fit_pipeline(truth[:100], Steps())
    np.testing.assert_allclose(pipeline.ready(masked(truth[100:], 0.1)), truth[100:], atol=0.3)


@settings(max_examples=120, deadline=None, derandomize=True)
@given(st.integers(2, 12), st.integers(1, 12), st.floats(0, 0.9), st.integers(0, 99), st.booleans())
def test_any_pattern_is_filled_and_known_cells_are_kept(n, p, share, seed, coarse):
    x = masked(factors(n, p, rank=2, noise=0.1).round(0 if coarse else 9), share, seed)
    filled = pca_filler(x).fill(x)
    assert np.abs(filled).max() < 50
    np.testing.assert_array_equal(filled[~np.isnan(x)], x[~np.isnan(x)])
