"""Seeded tables that look like users' own: a label, a group, and correlated measurements in differing units."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(tempfile.gettempdir()) / "pca-studio-benchmarks"


def sample(n, p, suffix="csv"):
    """The path of an n x p table, written on first use."""
    path = FOLDER / f"{n}x{p}.{suffix}"
    if not path.exists():
        random = np.random.default_rng(n + p)
        group = random.integers(3, size=n)
        factors = random.standard_normal((n, 6)) + random.standard_normal((3, 6))[group]
        values = factors @ random.standard_normal((6, p)) + random.standard_normal((n, p)) + 30
        frame = pd.DataFrame((values * 10 ** random.uniform(-1, 1, p)).round(4)).add_prefix("v")
        frame.insert(0, "Group", np.array(["north", "south", "west"])[group])
        frame.index = pd.Index([f"S{at}" for at in range(n)], name="Sample")
        FOLDER.mkdir(exist_ok=True)
        draft = path.with_stem("draft")
        frame.to_csv(draft) if suffix == "csv" else frame.to_excel(draft, engine="xlsxwriter")
        draft.replace(path)
    return path
