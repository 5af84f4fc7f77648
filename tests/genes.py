"""Simulated gene tables with known effects."""

import numpy as np
import pandas as pd

SAMPLES = [f"S{number:02d}" for number in range(1, 25)]
TREATED, BATCH = np.arange(24) % 2 == 1, np.repeat([1, 2, 3], 8)


def counts(genes=2000):
    """Genes x samples: a tenth never expressed, depths up to sevenfold apart, a treatment and a batch effect."""
    rng = np.random.default_rng(1)
    treatment = (rng.random((genes, 1)) < 0.05) * rng.normal(0, 1.5, (genes, 1)) * TREATED
    batch = (rng.random((genes, 1)) < 0.3) * rng.normal(0, 0.8, (genes, 3))[:, BATCH - 1]
    means = 2 ** (rng.normal(5, 3, (genes, 1)) + treatment + batch) * (rng.random((genes, 1)) > 0.1)
    values = rng.poisson(means * rng.uniform(0.4, 3, 24) * rng.gamma(20, 1 / 20, means.shape))
    return pd.DataFrame(values, pd.Index([f"ENSG{number:011d}" for number in range(genes)], name="gene_id"), SAMPLES)


def sample_sheet():
    """Shuffled, without S07, and with an S99 that was never sequenced."""
    sheet = pd.DataFrame({"treatment": np.where(TREATED, "drug", "control"), "batch": BATCH}, SAMPLES)
    return sheet.rename({"S07": "S99"}).rename_axis("sample").sample(frac=1, random_state=1)


def time_course(genes=600):
    """Log expression at eight times, and which of five shapes each gene follows, whatever its level."""
    rng, time = np.random.default_rng(2), np.arange(8)
    peaks = np.exp(-((time - np.array([[2], [5], [3.5]])) ** 2) / 2)
    shapes, shape = np.array([time / 7, -time / 7, peaks[0], peaks[1], -peaks[2]]), rng.integers(5, size=genes)
    values = rng.normal(8, 2, (genes, 1)) + shapes[shape] * rng.uniform(2, 4, (genes, 1))
    values += rng.normal(0, 0.2, values.shape)
    names = pd.Index([f"Gene{number}" for number in range(genes)], name="gene")
    return pd.DataFrame(values.round(3), names, [f"{hours}h" for hours in (0, 1, 2, 4, 8, 12, 24, 48)]), shape
