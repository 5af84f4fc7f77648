"""Time a standardised fit and 10 score columns against scikit-learn: python -m benchmarks.core [--order F]."""

import argparse
import statistics
import time
import tracemalloc

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_info

import pca_core

SHAPES = ((1_000_000, 50), (100_000, 300), (10_000, 1_000), (200, 20_000), (1_000, 20_000))
COMPONENTS = 10


def table(n, p, order):
    """Twelve factors and noise, in columns whose means and units differ as those of measurements do."""
    random = np.random.default_rng(0)
    x = random.standard_normal((n, 12)) @ random.standard_normal((12, p))
    x += random.standard_normal((n, p))
    x += random.uniform(0, 50, p)
    x *= 10 ** random.uniform(-1, 3, p)
    return np.asarray(x, order=order)


def ours(x):
    return pca_core.fit(x).scores(x, COMPONENTS)


def theirs(x):
    return PCA(COMPONENTS, random_state=0).fit_transform(StandardScaler().fit_transform(x))


def timed(method, x):
    time.sleep(0.3)  # numpy and SciPy each have a BLAS, whose idle threads spin for a while and slow the other
    start = time.perf_counter()
    scores = method(x)
    return time.perf_counter() - start, scores


def extra_memory(x):
    tracemalloc.start()
    pca_core.fit(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / x.nbytes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--order", choices="CF", default="C", help="memory layout; pandas gives F")
    parser.add_argument("--repeats", type=int, default=3, help="the best run of each counts")
    options = parser.parse_args()

    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    print(f"BLAS: {blas['internal_api']}, {blas.get('architecture')} kernel, {blas['num_threads']} threads\n")
    print("| Table | pca_core | scikit-learn | Speed-up | Extra memory of the fit |\n|---|--:|--:|--:|--:|")
    ratios = []
    for n, p in SHAPES:
        x = table(n, p, options.order)
        our_times, their_times = [], []
        for _ in range(options.repeats):
            seconds, our_scores = timed(ours, x)
            our_times.append(seconds)
            seconds, their_scores = timed(theirs, x)
            their_times.append(seconds)
        # scikit-learn standardises with the divisor n.
        np.testing.assert_allclose(our_scores.var(axis=0, ddof=1), their_scores.var(axis=0), rtol=1e-4)
        ratios.append(min(their_times) / min(our_times))
        print(
            f"| {n:,} x {p:,} | {min(our_times):.3f} s | {min(their_times):.3f} s | {ratios[-1]:.1f}x "
            f"| {extra_memory(x):.0%} of the input |",
            flush=True,
        )
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}x")


if __name__ == "__main__":
    main()
