"""Routes that give figures out."""

from flask import Flask

from pca_studio.jobs import Jobs
from pca_studio.workspace import Workspace


def register(server: Flask, workspace: Workspace, jobs: Jobs) -> None:
    pass
