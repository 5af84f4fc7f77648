import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pca_core import TooFewRows, fit, fit_matrix
from pca_core.adequacy import ALL_BUT_CONSTANT, DependentColumns, bartlett, dependencies, kmo
from tests import reference


def groups(x, below=0.0):
    return [(found.columns.tolist(), found.redundant.tolist()) for found in dependencies(fit(x), below)]


@pytest.mark.parametrize("case", ["usarrests", "harman"])
def test_kmo_and_bartlett_match_r(case):
    data, expected = reference.data(case).to_numpy(), reference.expected(case)
    model = fit_matrix(data, 145) if case == "harman" else fit(data)
    assert kmo(model).overall == pytest.approx(expected["kmo"]["overall"], rel=1e-8)
    reference.assert_matches(kmo(model).per_variable, expected["kmo"]["per_variable"])
    test = bartlett(model)
    assert test.chi2 == pytest.approx(expected["bartlett"]["chisq"], rel=1e-8)
    assert test.df == expected["bartlett"]["df"]
    assert test.p_value == pytest.approx(expected["bartlett"]["p_value"], rel=1e-6, abs=0)


def test_regions():
    model = fit(pd.read_csv(reference.extra("reference/regions.csv"), index_col=0).to_numpy())
    assert (round(kmo(model).overall, 4), round(bartlett(model).chi2, 2), bartlett(model).df) == (0.7591, 159.77, 36)


@pytest.mark.parametrize("method", [kmo, bartlett])
def test_a_sum_of_two_columns_is_undefined_and_the_three_are_named(method):
    x = reference.data("usarrests").to_numpy()
    with pytest.raises(DependentColumns) as refusal:
        method(fit(np.column_stack([x, x[:, 0] + x[:, 3]])))
    assert refusal.value.columns == (0, 3, 4)


@pytest.mark.parametrize("shape", [(3, 3), (5, 20)])
def test_too_few_rows_blames_the_shape(shape):
    with pytest.raises(TooFewRows):
        kmo(fit(np.random.default_rng(0).normal(size=shape)))


def test_separate_relations_are_reported_separately():
    x = np.random.default_rng(0).normal(size=(30, 6))
    table = np.column_stack([x, x[:, 0] + x[:, 1], x[:, 4], 2 * x[:, 4]])
    assert groups(table) == [([0, 1, 6], [6]), ([4, 7, 8], [7, 8])]


def test_a_small_part_of_a_total_is_named_too():
    x = np.random.default_rng(0).normal(size=(30, 4)) * [1e4, 1, 1, 1]
    assert groups(np.column_stack([x, x[:, 0] + x[:, 1]])) == [([0, 1, 4], [4])]


def test_rounded_percentages_are_all_but_dependent():
    rng = np.random.default_rng(0)
    table = np.column_stack([rng.normal(size=(40, 2)), (100 * rng.dirichlet([5, 5, 5], 40)).round(2)])
    assert groups(table) == []
    assert groups(table, ALL_BUT_CONSTANT) == [([2, 3, 4], [4])]


@given(st.integers(0, 10_000), st.integers(1, 4))
def test_leaving_out_the_redundant_columns_restores_full_rank(seed, extra):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(25, 6))
    mixes = rng.integers(-1, 2, (6, extra)) * rng.integers(0, 2, (6, extra))
    mixes[rng.integers(6)] = 1
    table = rng.permutation(np.column_stack([x, x @ mixes]), axis=1)
    redundant = [column for _, found in groups(table) for column in found]
    assert len(redundant) == extra
    assert 0 < kmo(fit(np.delete(table, redundant, axis=1))).overall < 1


def test_uncorrelated_variables_have_no_kmo():
    model = fit(np.array([[1.0, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]))
    assert np.isnan(kmo(model).overall)
    assert bartlett(model).p_value == pytest.approx(1)
