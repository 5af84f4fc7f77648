import numpy as np
import pytest

import pca_studio as ps
from pca_studio.analyses.reconstruction import reconstruction_errors
from pca_studio.sections import reconstruction
from tests import reference
from tests.sections.answers import Answer


@pytest.mark.parametrize(("scaling", "block"), [("standardize", "scaled"), ("center", "unscaled")])
def test_measured_errors_and_discarded_eigenvalues_both_match_r(scaling, block):
    errors = reconstruction_errors(ps.analyze(reference.path("usarrests"), scaling=scaling))
    for column in ("sse", "measured"):
        reference.assert_matches(errors[column], reference.expected("usarrests")["residual_ss"][block])


def test_the_regions_example():
    answer = Answer(reconstruction, ps.analyze(reference.extra("reference/regions.csv")))
    assert "13.40%" in answer.text
    assert answer.formulas[-1].terms[-1] == "24.1279"


@pytest.mark.parametrize("scaling", ["standardize", "center", "pareto", "none"])
@pytest.mark.parametrize(
    ("case", "chosen"),
    [("usarrests", {}), ("weighted", {"weight": "Population"}), ("airquality", {"transform": "log"})],
)
def test_rows_variables_and_eigenvalues_give_one_total(case, chosen, scaling):
    tables = Answer(reconstruction, ps.analyze(reference.path(case), scaling=scaling, components=2, **chosen)).tables
    totals = [tables["row_errors"]["SSE"].sum(), tables["variable_errors"]["SSE"].sum()]
    np.testing.assert_allclose(
        [*totals, tables["error_table"]["SSE, cell by cell"][2]], tables["error_table"].iat[2, 1], 1e-6
    )


@pytest.mark.parametrize(("case", "transform"), [("usarrests", "none"), ("usarrests", "snv"), ("airquality", "log")])
def test_typical_errors_are_in_original_units_and_skip_gaps(case, transform):
    study = ps.analyze(reference.path(case), components=2, transform=transform)
    residuals = study.table.values.iloc[study.fit.rows.positions].to_numpy() - study.reconstruct().to_numpy()
    found = Answer(reconstruction, study).tables["variable_errors"]["Typical error"][study.fit.variables]
    np.testing.assert_allclose(found, np.sqrt(np.nanmean(residuals**2, axis=0)))


def test_the_heat_map_holds_the_residuals_in_standard_deviations():
    states = reference.data("usarrests")
    study = ps.analyze(states)
    answer = Answer(reconstruction, study)
    np.testing.assert_allclose(
        answer.tables["original_data"] - answer.tables["rebuilt_data"], answer.tables["residual_data"]
    )
    np.testing.assert_allclose(
        answer.figures["residual_map"].traces[0]["z"].T, (states - study.reconstruct()) / states.std()
    )


def test_all_components_leave_no_rounding_noise_to_look_at():
    answer = Answer(reconstruction, ps.analyze(reference.path("usarrests"), threshold=1))
    assert "exactly" in answer.text
    assert "residual_map" not in answer.figures
    assert not answer.tables["row_errors"]["SSE"].any()


def test_a_matrix_has_errors_but_no_rows():
    study = ps.analyze(reference.path("harman"), n=145, components=4)
    answer = Answer(reconstruction, study)
    assert answer.tables["error_table"].iat[4, 1] == pytest.approx(144 * study.eigenvalues.iloc[4:].sum())
    assert list(answer.notices) == ["needs_rows"]


@pytest.mark.parametrize("scaling", ["standardize", "center", "pareto", "none"])
@pytest.mark.parametrize("convention", ["r", "spss", "factominer", "textbook"])
def test_the_worked_value_can_be_followed_with_a_pencil(convention, scaling):
    study = ps.analyze(
        reference.path("usarrests"), None, scaling, components=2, convention=convention, flips={"1": True}
    )
    _, working, result = "".join(map(str, ["x", *Answer(reconstruction, study).formulas[0].terms[1:]])).split("=")
    by_pencil = eval(working.replace("×", "*").replace("−", "-"))
    assert f"{by_pencil:.4f}" == result.replace("−", "-") == f"{study.reconstruct().iat[0, 0]:.4f}"
