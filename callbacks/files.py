"""Routes that take files in. Uploads stream to disk: Dash's own component would hold them in the page."""

from typing import Any

from flask import Flask, abort, request

from pca_studio.examples import EXAMPLES, example_path
from pca_studio.exports.markup import notice_html
from pca_studio.jobs import Jobs
from pca_studio.locale import Translator
from pca_studio.notices import InputError
from pca_studio.workspace import Workspace

Reply = dict[str, Any]


def register(server: Flask, workspace: Workspace, jobs: Jobs) -> None:
    def translator() -> Translator:
        return Translator(request.headers.get("X-Language", "en"))

    @server.errorhandler(InputError)
    def refuse(error: InputError) -> tuple[Reply, int]:
        return {"refusal": notice_html(error.notice, translator())}, 422

    @server.put("/files")
    def upload() -> Reply:
        return {"file": workspace.add(request.stream)}

    @server.post("/examples/<key>")
    def example(key: str) -> Reply:
        if key not in EXAMPLES:
            abort(404)
        with example_path(key).open("rb") as file:
            return {"file": workspace.add(file), "name": example_path(key).name, "recipe": EXAMPLES[key].recipe}

    @server.post("/open")
    def open_file() -> Reply:
        """Try a file before the page turns to it, so that a bad one leaves the previous analysis in place."""
        state = request.get_json()
        opened = {"file": state["file"], "name": state["name"]}
        try:
            with jobs.running(state["tab"]):
                workspace.study(state).fit  # noqa: B018
        except InputError as error:
            if error.code != "needs_n":
                if not error.notice.fixes and error.code != "expired":
                    workspace.delete(state["file"])
                return {"refusal": notice_html(error.notice, translator(), opened)}
        return opened | {"recipe": state.get("recipe", {})}

    @server.get("/jobs/<tab>")
    def progress(tab: str) -> Reply:
        return {"done": jobs.progress(tab)}

    @server.delete("/jobs/<tab>")
    def cancel(tab: str) -> Reply:
        jobs.cancel(tab)
        return {}
