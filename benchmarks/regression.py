"""Cross-validated regression and k-means against scikit-learn, in one run: python -m benchmarks.regression"""

from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import TypeVar

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pca_core.arrays import Floats, Indices
from pca_core.clustering import group_rows
from pca_core.crossvalidation import assign_folds, cross_validate
from pca_core.pipeline import Steps, fit_pipeline
from pca_core.regression import fit_regression

T = TypeVar("T")
GASOLINE = Path(__file__).parents[1] / "tests" / "data" / "reference" / "gasoline.csv"
COMPONENTS = 10
RUNS = 3


def best_time(work: Callable[[], T]) -> tuple[float, T]:
    times = []
    for _ in range(RUNS):
        start = perf_counter()
        result = work()
        times.append(perf_counter() - start)
    return min(times), result


def report(task: str, ours: float, theirs: float, agreement: str) -> None:
    print(f"| {task} | {ours:.3f} s | {theirs:.3f} s | {theirs / ours:.1f}x | {agreement} |", flush=True)


def compare_regression(task: str, x: Floats, y: Floats, scaling: str, folds: Indices) -> None:
    def ours() -> Floats:
        pipeline, ready = fit_pipeline(x, Steps(scaling=scaling))
        fit_regression(pipeline.model, ready, y, most=COMPONENTS)
        return cross_validate(x, y, (pipeline, ready), folds, most=COMPONENTS).rmse[1:]

    def theirs() -> Floats:
        scaler = [StandardScaler()] if scaling == "standardize" else []
        models = [make_pipeline(*scaler, PCA(m), LinearRegression()) for m in range(1, COMPONENTS + 1)]
        predictions = np.array([cross_val_predict(model, x, y, cv=PredefinedSplit(folds)) for model in models])
        return np.sqrt(np.square(predictions - y).mean(axis=1))

    (our_time, our_rmse), (their_time, their_rmse) = best_time(ours), best_time(theirs)
    report(task, our_time, their_time, f"RMSE differs by {np.abs(our_rmse / their_rmse - 1).max():.0e}")


def compare_kmeans(task: str, points: Floats, k: int) -> None:
    our_time, grouping = best_time(lambda: group_rows(points, "kmeans", k))
    their_time, peer = best_time(lambda: KMeans(k, n_init=10, random_state=0).fit(points))
    report(task, our_time, their_time, f"within SS is {grouping.within_ss / peer.inertia_:.5f} of theirs")


def main() -> None:
    print("| Task | PCA Studio | scikit-learn | Speed-up | Agreement |\n|---|---|---|---|---|")
    gasoline = pd.read_csv(GASOLINE)
    spectra, octane = gasoline.drop(columns="octane").to_numpy(), gasoline["octane"].to_numpy()
    for rows, scaling in (50, "center"), (60, "center"), (60, "standardize"):
        task = f"gasoline {rows} x 401, {scaling}, leave-one-out, m = 1..10"
        compare_regression(task, spectra[:rows], octane[:rows], scaling, np.arange(rows))
    rng = np.random.default_rng(0)
    x = rng.normal(size=(20_000, 50)) @ rng.normal(size=(50, 50))
    y, folds = x[:, :5].sum(axis=1) + rng.normal(size=len(x)), assign_folds(np.arange(len(x)), 10)
    compare_regression("20,000 x 50, standardize, 10 folds, m = 1..10", x, y, "standardize", folds)
    points = rng.normal(0, 3, (7, 5))[rng.integers(7, size=1_000_000)] + rng.normal(size=(1_000_000, 5))
    compare_kmeans("k-means, 1,000,000 x 5, 7 groups (scikit-learn: 10 starts)", points, 7)


if __name__ == "__main__":
    main()
