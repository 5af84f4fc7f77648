"""Principal component analysis of spreadsheets. See docs/python.md."""

from pca_studio.analyses.adequacy import adequacy
from pca_studio.analyses.groups import compare_groups
from pca_studio.analyses.outliers import outliers
from pca_studio.analyses.patterns import cluster
from pca_studio.analyses.ranking import rank
from pca_studio.analyses.regression import regress
from pca_studio.analyses.rotation import rotate
from pca_studio.analyses.stability import stability
from pca_studio.notices import InputError
from pca_studio.project import open_project, save_project
from pca_studio.report import save_report
from pca_studio.study import Study, analyze
from pca_studio.tables import Table, read_table

__all__ = [
    "InputError",
    "Study",
    "Table",
    "adequacy",
    "analyze",
    "cluster",
    "compare_groups",
    "open_project",
    "outliers",
    "rank",
    "read_table",
    "regress",
    "rotate",
    "save_project",
    "save_report",
    "stability",
]
