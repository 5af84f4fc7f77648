"""Uploaded files on disk, by ids that cannot be guessed, and the cache of what is computed from them."""

import re
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from pca_studio.cache import Cache
from pca_studio.locale import Message
from pca_studio.notices import InputError
from pca_studio.recipe import Recipe
from pca_studio.source import Source
from pca_studio.study import Study


class Workspace:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder = folder
        self.cache = Cache()

    def add(self, stream: IO[bytes]) -> str:
        file_id = secrets.token_hex(16)
        with (self.folder / file_id).open("wb") as file:
            shutil.copyfileobj(stream, file, 1 << 20)
        return file_id

    def path(self, file_id: str) -> Path:
        if not re.fullmatch("[0-9a-f]{32}", str(file_id)) or not (self.folder / file_id).exists():
            raise InputError("expired", Message("This analysis has expired or was deleted. Open the file again."))
        return self.folder / file_id

    def delete(self, file_id: str) -> None:
        path = self.path(file_id)
        self.cache.forget(str(path))
        path.unlink()

    def study(self, state: Mapping[str, Any]) -> Study:
        """The Study that a browser's state describes: {"file": id, "name": ..., "recipe": {...}}."""
        source = Source(self.path(state["file"]), state.get("name", ""), self.path, self.cache)
        return Study(source, Recipe(state.get("recipe")))
