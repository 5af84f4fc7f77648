"""A biologist's job: from raw counts to a batch effect, a figure for the paper and groups of genes."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

from tests import genes


def test_from_raw_counts_to_a_batch_effect_and_a_single_column_pdf(dashboard, tmp_path):
    counts, page = genes.counts(), dashboard.page
    with pd.ExcelWriter(tmp_path / "experiment.xlsx") as book:
        counts.to_excel(book, sheet_name="counts")
        genes.sample_sheet().to_excel(book, sheet_name="samples")
    dashboard.upload(tmp_path / "experiment.xlsx").assert_accessible()
    expect(page.locator("[data-code=raw_counts]")).to_contain_text("PC1 follows each sample’s total")
    dashboard.click("Use log counts per million, centred")
    expect(page.locator("[data-code=raw_counts]")).to_have_count(0)

    dashboard.go("data").choose("annotations.sheet", "samples").assert_accessible()
    dashboard.go("groups").assert_accessible()
    shares = PCA().fit(np.log2(counts / counts.sum() * 1e6 + 1).T).explained_variance_ratio_
    assert f"separate by batch along PC1, PC2 ({shares[:2].sum():.0%} of all variation)" in dashboard.text(".finding")
    assert "S07" in dashboard.text("[data-code=ids_without_annotations]")
    assert "S99" in dashboard.text("[data-code=unused_annotations]")

    dashboard.choose("group_by", "treatment").choose("group_shape", "batch").choose("row_labels", "None")
    dashboard.click("Show PC3, where the groups of treatment differ most")
    assert dashboard.plot("group_plot", "plot.data.filter(trace => trace.fill).length") == 2
    page.click("[data-command=styleFigure][data-argument=group_plot]")
    page.locator("#figure-dialog").get_by_label("Figure size").select_option('"single"')
    dashboard.settle()
    sheet = PdfReader(dashboard.download("[data-save=pdf]").path()).pages[0]
    assert float(sheet.mediabox.width) * 25.4 / 72 == pytest.approx(87, abs=3)
    assert all(words in sheet.extract_text() for words in (f"PC3 ({shares[2]:.1%})", "drug", "batch: 3"))


def test_six_hundred_genes_fall_into_their_five_patterns(dashboard, tmp_path):
    course, shape = genes.time_course()
    course.to_csv(tmp_path / "course.csv")
    dashboard.upload(tmp_path / "course.csv").go("patterns").choose("pattern_of", "The 600 variables")
    assert "split into 5 groups" in dashboard.assert_accessible().text(".finding")
    groups = pd.read_csv(dashboard.download("[data-argument*=pattern_groups]:text('CSV')").path(), index_col=0)
    assert adjusted_rand_score(shape, groups.loc[course.index, "Group"]) == 1
