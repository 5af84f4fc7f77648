import numpy as np
import pandas as pd
import pytest

import pca_core
from pca_core.fragility import close_runs, reliances, row_shares
from tests import reference


def reliances_of(x, m):
    return reliances(row_shares(pca_core.fit(x).scores(x, m)))


def test_shares_match_factominer():
    x = reference.data("decathlon").iloc[:38, :10].to_numpy()
    expected = reference.expected("decathlon")["rows"]["contrib"]
    reference.assert_matches(100 * row_shares(pca_core.fit(x).scores(x, 10)), expected)


def test_the_third_component_of_the_regions_rests_on_row_3():
    (found,) = reliances_of(pd.read_csv(reference.extra("reference/regions.csv"), index_col=0).to_numpy(), 3)
    assert (found.component, found.rows, round(found.share, 3)) == (2, (2,), 0.657)


@pytest.mark.parametrize("rows", [(7,), (7, 20)])
@pytest.mark.parametrize("n", [30, 5000])
def test_planted_rows_are_found(n, rows):
    x = np.random.default_rng(0).normal(size=(n, 6))
    x[rows, :] += 2 * np.sqrt(n)
    (found,) = reliances_of(x, 1)
    assert set(found.rows) == set(rows)


@pytest.mark.parametrize("n", [3, 4, 6, 10, 20, 100])
def test_ordinary_rows_are_seldom_blamed(n):
    tables = np.random.default_rng(0).normal(size=(300, n, 4))
    assert np.mean([bool(reliances_of(x, 1)) for x in tables]) < 0.1


def test_close_components_form_runs_that_reach_the_first_one_dropped():
    eigenvalues = np.array([9, 4, 3.9, 3.8, 1, 0.98, 0.97])
    assert close_runs(eigenvalues, 200, 5) == [range(1, 4), range(4, 6)]
    assert close_runs(eigenvalues, 200, 1) == []
    assert close_runs(eigenvalues, 10**7, 7) == []
    assert close_runs(np.ones(2), 10**7, 2) == [range(2)]


@pytest.mark.parametrize(("variances", "low", "high"), [([4, 4, 1], 0.9, 1), ([8, 4, 1], 0, 0.03)])
def test_true_ties_are_caught_and_clear_gaps_pass(variances, low, high):
    tables = np.random.default_rng(0).normal(size=(300, 200, 3)) * np.sqrt(variances)
    assert low <= np.mean([bool(close_runs(pca_core.fit(x, "center").eigenvalues, 200, 1)) for x in tables]) <= high
