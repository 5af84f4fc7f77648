import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import pca_core
from pca_core import associations
from tests import reference

pytestmark = pytest.mark.filterwarnings("error")
DECATHLON, EXPECTED = reference.data("decathlon").iloc[:38], reference.expected("decathlon")
X = DECATHLON.iloc[:, :10].to_numpy()
SCORES = pca_core.fit(X).scores(X, 10)


def test_a_category_matches_factominer():
    codes, expected = pd.factorize(DECATHLON["Competition"], sort=True)[0], EXPECTED["supplementary_category"]
    found, centres = associations.with_category(SCORES, codes), associations.centres(SCORES, codes)
    reference.assert_matches([found.strength], expected["eta2"])
    assert found.p_values[:3] == pytest.approx([EXPECTED["dimdesc"][f"PC{k}"]["quali"]["values"][0][1] for k in "123"])
    reference.assert_matches(centres.v_tests, expected["v.test"])
    reference.assert_matches(centres.means * np.sqrt(38 / 37), expected["coord"])
    np.testing.assert_allclose(centres.p_values, 2 * stats.norm.sf(np.abs(centres.v_tests)))


def test_a_number_matches_factominer():
    found, quanti = associations.with_number(SCORES, DECATHLON["Points"].to_numpy(float)), EXPECTED["dimdesc"]["PC1"]
    expected = quanti["quanti"]["values"][quanti["quanti"]["rows"].index("Points")]
    assert [found.strength[0], found.p_values[0]] == pytest.approx(expected, rel=1e-6, abs=0)


@given(st.integers(0, 999))
def test_rows_without_a_value_are_left_out_and_codes_are_only_names(seed):
    rng = np.random.default_rng(seed)
    codes = rng.choice([-1, 0, 3, 7], size=38)
    found = associations.with_category(SCORES, codes)
    np.testing.assert_allclose(found.p_values, stats.f_oneway(*(SCORES[codes == c] for c in (0, 3, 7))).pvalue)
    renamed = associations.with_category(SCORES, np.where(codes < 0, -1, 9 - codes))
    np.testing.assert_allclose(renamed.strength, found.strength)
    values = np.where(codes < 0, np.nan, rng.normal(size=38))
    expected = stats.pearsonr(SCORES[codes >= 0, 0], values[codes >= 0])
    assert associations.with_number(SCORES, values).p_values[0] == pytest.approx(expected.pvalue)


@pytest.mark.parametrize("codes", [np.zeros(38, int), np.arange(38), np.full(38, -1)])
def test_one_group_or_no_replicates_is_undefined(codes):
    assert np.isnan(associations.with_category(SCORES, codes).p_values).all()


def test_a_constant_number_is_undefined_and_a_perfect_split_is_certain():
    assert np.isnan(associations.with_number(SCORES, np.full(38, 0.1)).strength).all()
    found = associations.with_category(np.array([[1.0], [1], [2], [2]]), np.array([0, 0, 1, 1]))
    assert (found.strength[0], found.p_values[0]) == (1, 0)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_adjustment_matches_scipy_and_skips_what_was_not_tested(p):
    found = associations.adjusted(np.array([p, [np.nan] * len(p)]))
    np.testing.assert_allclose(found[0], stats.false_discovery_control(p), atol=1e-300)
    assert np.isnan(found[1]).all()


def test_overlap_is_cramers_v():
    a, b = np.random.default_rng(0).integers([[3], [5]], size=(2, 60))
    assert associations.overlap(a, b) == pytest.approx(stats.contingency.association(pd.crosstab(a, b).to_numpy()))
    assert associations.overlap(b, b // 2) == pytest.approx(1)
