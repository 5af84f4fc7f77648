import numpy as np
import pandas as pd
import pytest

import pca_studio as ps
from pca_studio.sections import adequacy, retention
from tests import reference
from tests.sections.answers import Answer


def noise(n, p):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(n, p))).add_prefix("v")


def fixed(study, notice):
    return study.changed(**notice.fixes[0].patch)


@pytest.mark.parametrize("scaling", ["standardize", "center", "pareto", "none"])
def test_values_match_r_whatever_the_scaling(scaling):
    found = ps.adequacy(ps.analyze(reference.path("usarrests"), scaling=scaling))
    expected = reference.expected("usarrests")
    assert (found.kmo, found.chi2) == pytest.approx((expected["kmo"]["overall"], expected["bartlett"]["chisq"]), 1e-8)
    assert (found.df, found.notices) == (6, ())
    assert found.kmo_per_variable.to_dict() == pytest.approx(expected["kmo"]["per_variable"], 1e-8)


@pytest.mark.parametrize("scaling", ["standardize", "center"])
def test_a_correlation_matrix_is_assessed(scaling):
    study = ps.analyze(reference.path("harman"), n=145, scaling=scaling)
    assert Answer(adequacy, study).text.startswith("These data suit PCA. KMO is 0.881, which is good.")
    assert "χ² = 1,545.86, df = 276, p < 0.001" in Answer(adequacy, study).text


def test_a_total_column_is_named_with_its_parts_and_the_fix_works():
    study = ps.analyze(reference.data("usarrests").assign(Both=lambda data: data.Murder + data.Rape))
    found = ps.adequacy(study)
    assert (found.kmo, found.chi2, found.df, found.p_value) == (None, None, None, None)
    (notice,) = found.notices
    assert "undefined" in str(notice) and str(notice).endswith("Murder, Rape, Both.")
    assert ps.adequacy(fixed(study, notice)).kmo == pytest.approx(0.653815)


@pytest.mark.parametrize(
    ("frame", "settings", "code"),
    [
        (noise(12, 40), {}, "kmo_too_few_rows"),
        (noise(3, 3), {}, "kmo_too_few_rows"),
        (noise(30, 5).abs(), {"transform": "row_total"}, "kmo_dependent"),
        (
            noise(30, 5).assign(again=lambda data: data.v1 * 2, total=lambda data: data.v2 + data.v3),
            {},
            "kmo_dependent",
        ),
    ],
)
def test_each_cause_has_a_fix_that_works(frame, settings, code):
    study = ps.analyze(frame, **settings)
    answer = Answer(adequacy, study)
    assert "cannot be computed" in answer.text and not answer.tables
    assert ps.adequacy(fixed(study, answer.notices[code])).kmo is not None


def test_rounded_shares_and_filled_cells_bring_a_caution():
    shares = pd.DataFrame(100 * np.random.default_rng(0).dirichlet([5, 5, 5], 40), columns=list("abc")).round(2)
    assert "a, b, c" in str(Answer(adequacy, ps.analyze(shares.join(noise(40, 2)))).notices["kmo_nearly_dependent"])
    assert "kmo_filled" in Answer(adequacy, ps.analyze(reference.path("airquality"))).notices


def test_noise_is_not_called_suitable():
    study = ps.analyze(noise(100, 6))
    assert Answer(adequacy, study).text.startswith("These data are not shown to suit PCA.")
    answer = Answer(retention, study)
    assert "finds none that is stronger than chance" in answer.text
    assert not any(button.label.startswith("Parallel") for button in answer.controls)


def test_changing_a_result_does_not_change_the_next():
    study = ps.analyze(reference.path("usarrests"))
    each = ps.adequacy(study).kmo_per_variable
    each.iloc[0] = 0
    assert ps.adequacy(study).kmo_per_variable.iloc[0] > 0.6


def test_each_rule_is_drawn_and_adopted():
    study = ps.analyze(reference.path("harman"), n=145, components=7)
    answer = Answer(retention, study)
    counts = answer.tables["retention_rules"]["m"].tolist()
    assert counts == [14, 5, 1, 3]
    assert [study.changed(**button.patch).m for button in answer.controls] == counts
    assert [trace["x"][0] for trace in answer.figures["retention"].traces if trace["mode"] == "markers"] == counts


def test_unstandardised_eigenvalues_are_compared_in_their_own_units():
    rules = Answer(retention, ps.analyze(noise(100, 6) * 1000, scaling="center")).tables["retention_rules"]["m"]
    assert rules["Parallel analysis"] == 0 and 0 < rules["Eigenvalue > mean"] < 6


def test_uncentred_data_get_no_parallel_analysis():
    answer = Answer(retention, ps.analyze(reference.path("usarrests"), scaling="none"))
    assert "parallel_uncentred" in answer.notices and len(answer.tables["retention_rules"]) == 3


def test_a_few_heavy_rows_do_not_pass_for_structure():
    weights, tables = np.where(np.arange(200) < 6, 1000.0, 1.0), noise(200 * 10, 8)
    studies = [ps.analyze(tables.iloc[k::10].assign(w=weights), weight="w") for k in range(10)]
    found = [Answer(retention, study).tables["retention_rules"]["m"]["Parallel analysis"] for study in studies]
    assert np.count_nonzero(found) <= 2
