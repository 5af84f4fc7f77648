"""Simulated near-infrared spectra: 30 samples of wheat, scanned three times each."""

import numpy as np
import pandas as pd

WAVELENGTHS = np.arange(1100, 2500, 4)
SPOILED = "W12b"  # has a stray band at 1720 nm


def wheat(seed=0):
    """Protein, Moisture and the spectrum, by scan. Scatter shifts and stretches each scan."""
    rng = np.random.default_rng(seed)

    def bands(*centres, width):
        return sum(np.exp(-(((WAVELENGTHS - centre) / width) ** 2) / 2) for centre in centres)

    pure = [
        0.01 * bands(1510, 2180, width=30),
        0.015 * bands(1450, 1940, width=40),
        0.003 * bands(1200, 2100, width=50),
    ]
    contents = rng.normal([12, 13, 65], [1.5, 1, 3], (30, 3))
    measured = (contents[:, :2] + rng.normal(0, 0.1, (30, 2))).round(2).repeat(3, axis=0)
    x = (contents.repeat(3, axis=0) @ pure + WAVELENGTHS / 4000) * rng.normal(1, 0.06, (90, 1))
    x += rng.normal(0, 0.02, (90, 1)) + rng.normal(0, 3e-4, x.shape)
    scans = pd.Index([f"W{sample:02}{scan}" for sample in range(1, 31) for scan in "abc"], name="Scan")
    x[scans == SPOILED] += 0.05 * bands(1720, width=12)
    return pd.DataFrame(np.hstack([measured, x.round(5)]), scans, ["Protein", "Moisture", *map(str, WAVELENGTHS)])
