"""The dashboard: `pca-studio`, or `python app.py`."""

import argparse
from pathlib import Path

import platformdirs
import waitress
from dash import Dash

import callbacks
import pca_studio
from layouts.page import shell
from pca_studio.workspace import Workspace


def create_app(folder: Path | None = None) -> Dash:
    """Uploads are kept in `folder`, by default in the user's cache."""
    installed = Path(pca_studio.__file__).parent / "assets"
    app = Dash(
        __name__,
        assets_folder=str(installed if installed.is_dir() else Path(__file__).parent / "assets"),
        title="PCA Studio",
        update_title=None,
        suppress_callback_exceptions=True,
    )
    app.layout = shell()
    callbacks.register(app, Workspace(folder or platformdirs.user_cache_path("pca-studio")))
    return app


def main() -> None:
    parser = argparse.ArgumentParser(prog="pca-studio")
    parser.add_argument("--port", type=int, default=8050)
    parser.add_argument("--no-browser", action="store_true")
    waitress.serve(create_app().server, host="127.0.0.1", port=parser.parse_args().port, threads=8)


if __name__ == "__main__":
    main()
