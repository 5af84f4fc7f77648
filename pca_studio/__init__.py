"""Principal component analysis of spreadsheets. See docs/python.md."""

from pca_studio.notices import InputError
from pca_studio.study import Study, analyze
from pca_studio.tables import Table, read_table

__all__ = ["InputError", "Study", "Table", "analyze", "read_table"]
