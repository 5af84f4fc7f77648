"""The Python names with the DataFrames and arguments that people really pass."""

import pickle

import numpy as np
import pandas as pd
import pytest

import pca_studio as ps
from tests import reference


@pytest.fixture
def states():
    return reference.data("usarrests")


@pytest.mark.parametrize(
    "index",
    [
        pd.date_range("2020", periods=50),
        pd.MultiIndex.from_product([list("abcde"), range(10)]),
        pd.Index(list("abcde") * 10),
        pd.Index(np.arange(50) / 2),
    ],
)
def test_results_line_up_with_the_frame(states, index, tmp_path):
    frame = states.set_axis(index)
    study = ps.analyze(frame)
    for result in (study.scores, study.project(frame), study.reconstruct(), ps.rank(study), ps.rotate(study).scores):
        assert result.index.equals(index)
    assert frame.assign(rank=ps.rank(study)["rank"])["rank"].tolist() == ps.rank(ps.analyze(states))["rank"].tolist()
    ps.save_report(study, tmp_path / "report.xlsx", sections=["overview", "rotation", "rows", "reconstruction"])


@pytest.mark.parametrize("unit", [1e-148, 1e-100, 1e148])
def test_extreme_units_change_nothing(states, unit):
    study, scaled = ps.analyze(states), ps.analyze(states * unit)
    np.testing.assert_allclose(scaled.scores, study.scores, atol=1e-12)
    errors = [ps.regress(each, "Murder").validation.standard_errors for each in (study, scaled)]
    np.testing.assert_allclose(errors[1] / unit**2, errors[0])


def test_an_empty_new_row_has_no_scores(states):
    new = states.iloc[:2].astype(float)
    new.iloc[0] = np.nan
    assert ps.analyze(states).project(new).isna().all(axis=1).tolist() == [True, False]


@pytest.mark.parametrize(
    ("call", "code"),
    [
        (lambda frame: ps.analyze(frame).project(frame.to_numpy()), "bad_source"),
        (lambda frame: ps.analyze(frame, transpose=True), "already_read"),
        (lambda frame: ps.analyze(frame, new_rows=frame), "bad_setting"),
        (lambda frame: ps.rank(ps.analyze(frame), lower_is_better=5), "unknown_variables"),
        (lambda frame: ps.regress(ps.analyze(frame), "Murder", folds=np.arange(50) % 3), "bad_setting"),
    ],
)
def test_a_wrong_argument_is_a_refusal_that_can_cross_processes(states, call, code):
    with pytest.raises(ps.InputError) as caught:
        call(states)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.code, str(copy)) == (code, str(caught.value))


def test_a_project_finds_its_file_from_another_folder_or_names_it(states, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    states.to_csv("states.csv")
    study = ps.analyze("states.csv")
    monkeypatch.chdir(tmp_path.parent)
    ps.save_project(study, tmp_path / "saved.pcaproj")
    (tmp_path / "states.csv").unlink()
    with pytest.raises(ps.InputError, match=r"no file named states\.csv"):
        ps.save_project(study, tmp_path / "saved.pcaproj")


def test_a_file_of_new_rows_is_read_as_the_main_file_was(states, tmp_path):
    for name, rows in (("main.csv", states), ("new.csv", states[:2])):
        (rows + 0.125).T.to_csv(tmp_path / name, sep=";", decimal=",")
    study = ps.analyze(tmp_path / "main.csv", decimal=",", transpose=True)
    np.testing.assert_allclose(study.project(tmp_path / "new.csv"), ps.analyze(states).scores[:2])
