"""Routes that give tables and reports out."""

import io

from flask import Flask, Response, abort, request, send_file

from pca_studio.blocks import Tabular
from pca_studio.exports.delimited import to_csv
from pca_studio.jobs import Jobs
from pca_studio.locale import Translator
from pca_studio.sections import section_named
from pca_studio.workspace import Workspace


def register(server: Flask, workspace: Workspace, jobs: Jobs) -> None:
    @server.post("/tables/<key>")
    def table(key: str) -> Response:
        state = request.get_json()
        blocks = section_named(state["section"]).blocks(workspace.study(state), Translator(state["language"]))
        found = next((block for block in blocks if isinstance(block, Tabular) and block.key == key), None) or abort(404)
        return send_file(io.BytesIO(to_csv(found)), "text/csv", as_attachment=True, download_name=f"{found.title}.csv")
