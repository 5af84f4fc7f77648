"""Rows for the data grid."""

from dash import Dash

from pca_studio.workspace import Workspace


def register(app: Dash, workspace: Workspace) -> None:
    pass
