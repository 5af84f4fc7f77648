"""Make or update the project's virtual environment, `.venv`. Needs only the standard library."""

import hashlib
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def prepare(target: str) -> None:
    """Install `target`, such as "." or ".[dev]", unless it was installed from the same lists before."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("PCA Studio needs Python 3.11 or newer.")
    lists = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    stamp = FOLDER / f"installed-{hashlib.sha256(lists + f'{ROOT}{target}'.encode()).hexdigest()[:12]}"
    if not stamp.exists():
        print("Installing into .venv; this takes a minute, once.", flush=True)
        if not PYTHON.exists():
            venv.create(FOLDER, with_pip=True, symlinks=sys.platform != "win32")
        run("-m", "pip", "install", "--quiet", "--editable", target)
        stamp.touch()


def run(*arguments: str, folder: Path = ROOT) -> None:
    """Run the environment's Python, and stop if it fails."""
    try:
        code = subprocess.call([PYTHON, *arguments], cwd=folder)
    except KeyboardInterrupt:
        code = 130
    if code:
        sys.exit(code)
