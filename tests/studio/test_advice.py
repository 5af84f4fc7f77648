import numpy as np
import pandas as pd
import pytest

import pca_studio as ps
from tests import genes, reference


def advice(study):
    return [notice for notice in study.notices if notice.code == "raw_counts"]


@pytest.mark.parametrize("transform", ["none", "log1p"])
def test_raw_counts_are_one_click_from_a_picture_without_sequencing_depth(transform):
    counts = genes.counts().T
    study = ps.analyze(counts, transform=transform)
    (notice,) = advice(study)
    assert f"r = {abs(np.corrcoef(counts.sum(axis=1), study.scores['PC1'])[0, 1]):.2f}" in str(notice)
    fixed = study.changed(**notice.fixes[0].patch)
    assert not advice(fixed)
    assert abs(np.corrcoef(counts.sum(axis=1), fixed.scores["PC1"])[0, 1]) < 0.4


def test_intensities_with_gaps_and_equal_totals_are_advised_without_blaming_the_totals():
    counts = genes.counts(400).T
    shares = counts.div(counts.sum(axis=1), axis=0)
    (notice,) = advice(ps.analyze(shares.mask(counts < 3)))
    assert "PC1" not in str(notice)


def test_logarithms_spectra_and_indicators_are_left_alone():
    counts = genes.counts(400).T
    peaks = counts.set_axis([f"{400 + step} nm" for step in range(400)], axis=1)
    tables = [np.log2(counts + 1), np.log2(counts + 0.1), peaks, counts.iloc[:, :60], reference.data("gasoline")]
    assert not any(advice(ps.analyze(pd.DataFrame(table))) for table in tables)
