"""A chemist calibrates near-infrared spectra, finds a spoiled one, and predicts new samples."""

from tests import reference
from tests.wheat import SPOILED, wheat


def test_octane_is_calibrated_and_new_spectra_are_predicted(dashboard, tmp_path):
    spectra, expected = reference.data("gasoline"), reference.expected("gasoline")["pcr"]
    spectra[:50].to_csv(tmp_path / "calibration.csv", index=False)
    shuffled = spectra[50:].drop(columns="octane").sample(frac=1, axis=1, random_state=0)
    shuffled.to_csv(tmp_path / "new.csv", index=False)

    dashboard.upload(tmp_path / "calibration.csv").assert_accessible().go("regression").assert_accessible()
    dashboard.page.click("[data-setting=target] button")
    dashboard.page.get_by_role("option", name="octane").click()
    dashboard.settle().choose("scaling", "Centre only")
    assert "With 4 components, octane is predicted with a typical error of 0.252" in dashboard.text()

    dashboard.fill("regression_components", 5).attach("new_rows", tmp_path / "new.csv").assert_accessible()
    predicted = dashboard.text("[data-table=regression_new]")
    assert all(f"{value:.3f}" in predicted for value in expected["test_predictions"].values())
    assert "10 rows are unlike" in dashboard.text("[data-code=outside_calibration]")

    # The new spectra have no octane, so they can be placed only if choosing it took it out of the PCA.
    dashboard.go("supplementary").assert_accessible()
    assert "10 supplementary rows, 1 supplementary variable" in dashboard.text()


def test_replicates_stay_together_and_a_spoiled_scan_is_left_out(dashboard, tmp_path):
    wheat().to_csv(tmp_path / "wheat.csv")
    dashboard.upload(tmp_path / "wheat.csv").go("regression").click("Predict Protein")
    dashboard.choose("transform", "SNV, for spectra").choose("scaling", "Centre only")
    assert "same Protein are left out together" in dashboard.text("[data-code=replicates_together]")

    dashboard.go("outliers").assert_accessible()
    assert SPOILED in dashboard.text("[data-code=own_component]")
    dashboard.click("Keep 4 components")
    assert f"Row {SPOILED} clearly stands out" in dashboard.text()
    peak = "plot._fullData.map(trace => trace.x[trace.y.indexOf(Math.max(...trace.y))])[0]"
    assert dashboard.plot("outlier_parts", peak) == 1720
    dashboard.click(f"Leave out row {SPOILED} and refit").go("regression")
    assert "89 rows × 350 variables" in dashboard.text()
    assert SPOILED not in dashboard.text("[data-table=regression_fitted]")
