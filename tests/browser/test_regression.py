from tests import reference


def test_octane_is_calibrated_and_new_spectra_are_predicted(dashboard, tmp_path):
    spectra = reference.data("gasoline")
    spectra[:50].to_csv(tmp_path / "calibration.csv", index=False)
    spectra[50:].drop(columns="octane").to_csv(tmp_path / "new.csv", index=False)
    dashboard.upload(tmp_path / "calibration.csv").go("regression")
    dashboard.page.click("[data-setting=target] button")
    dashboard.page.get_by_role("option", name="octane").click()
    dashboard.settle().choose("scaling", "Centre only")
    assert "With 4 components, octane is predicted with a typical error of 0.252" in dashboard.text()
    dashboard.fill("regression_components", 5).attach("new_rows", tmp_path / "new.csv")
    assert "88.050" in dashboard.text("[data-table=regression_new]")
    assert "10 rows are unlike" in dashboard.text("[data-code=outside_calibration]")
