"""Wiring only: browser events to the Recipe, and the Recipe to the page."""

from dash import Dash

from callbacks import downloads, figures, files, grid, page
from pca_studio.jobs import Jobs
from pca_studio.workspace import Workspace


def register(app: Dash, workspace: Workspace) -> None:
    jobs = Jobs()
    page.register(app, workspace, jobs)
    grid.register(app, workspace)
    files.register(app.server, workspace, jobs)
    downloads.register(app.server, workspace, jobs)
    figures.register(app.server, workspace, jobs)
