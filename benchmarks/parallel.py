"""Parallel analysis against drawing and decomposing full random tables: python -m benchmarks.parallel"""

from functools import partial
from timeit import repeat

import numpy as np

from pca_core.arrays import Floats
from pca_core.retention import DRAWS, PERCENTILE, parallel_analysis

SHAPES = [(2_000, 30), (20_000, 30), (200_000, 30), (100, 20_000)]


def full_tables(n: int, p: int) -> Floats:
    """The usual method, done well: the eigenvalues come from the smaller of the two product matrices."""
    rng = np.random.default_rng(1)
    spectra = []
    for _ in range(DRAWS):
        z = rng.standard_normal((n, p))
        if n > p:
            products = np.corrcoef(z, rowvar=False)
        else:
            z -= z.mean(axis=0)
            z /= np.linalg.norm(z, axis=0)
            products = z @ z.T
        spectra.append(np.linalg.eigvalsh(products)[::-1][: n - 1])
    return np.percentile(spectra, PERCENTILE, axis=0)


def main() -> None:
    print(f"| Table, {DRAWS} draws | PCA Studio | Full random tables | Ratio | Largest difference in the limits |")
    print("|---|---:|---:|---:|---:|")
    for n, p in SHAPES:
        fast = partial(parallel_analysis, n, np.ones(p), DRAWS)
        limits: list[Floats] = []
        ours = min(repeat(fast, number=1, repeat=5))
        runs = 5 if n * p < 1e6 else 1
        usual = min(repeat(lambda: limits.append(full_tables(n, p)), number=1, repeat=runs))  # noqa: B023
        gap = np.abs(fast().limit / limits[0] - 1).max()
        print(f"| {n:,} x {p:,} | {ours * 1000:,.1f} ms | {usual * 1000:,.0f} ms | {usual / ours:,.0f}x | {gap:.2%} |")


if __name__ == "__main__":
    main()
