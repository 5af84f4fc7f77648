"""Hide cells of complete tables and compare the default fill with column means: python -m benchmarks.imputation."""

import time

import numpy as np

from pca_core.imputation import mean_filler, pca_filler
from tests import reference

SHARES = (0.1, 0.3)


def factors(n, p, rank):
    random = np.random.default_rng(0)
    return random.normal(size=(n, rank)) @ random.normal(size=(rank, p)) + random.normal(size=(n, p))


def tables():
    for case in ("usarrests", "iris", "airquality", "longley", "decathlon", "weighted", "gasoline"):
        yield case, reference.data(case).select_dtypes("number").dropna().to_numpy(float), 20
    yield "noise alone", factors(100, 10, 0), 20
    yield "5 factors and noise", factors(200_000, 50, 5), 1
    yield "5 factors and noise", factors(100, 20_000, 5), 1


def trial(truth, share, seed):
    """The errors of both fills in standard deviations, the chosen rank and the seconds taken."""
    hidden = np.random.default_rng(seed + 1).random(truth.shape) < share
    x = np.where(hidden, np.nan, truth)
    start = time.perf_counter()
    filler = pca_filler(x)
    filled = filler.fill(x)
    seconds = time.perf_counter() - start
    errors = [((fill - truth) / truth.std(axis=0))[hidden] for fill in (filled, mean_filler(x).fill(x))]
    return *(np.sqrt(np.mean(error**2)) for error in errors), filler.rank, seconds


def main():
    print("| Table | Hidden | Error of PCA | Error of means | PCA wins | Median rank | Time |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, truth, repeats in tables():
        for share in SHARES:
            pca, means, ranks, seconds = np.array([trial(truth, share, seed) for seed in range(repeats)]).T
            print(
                f"| {name}, {len(truth):,} x {truth.shape[1]:,} | {share:.0%} | {pca.mean():.2f} | {means.mean():.2f} "
                f"| {np.sum(pca < means - 1e-9)} of {repeats} | {np.median(ranks):g} | {np.median(seconds):.3f} s |",
                flush=True,
            )


if __name__ == "__main__":
    main()
