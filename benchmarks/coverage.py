"""How often the 95% bootstrap intervals hold the truth: `python -m benchmarks.coverage` prints a Markdown table."""

import argparse
from dataclasses import dataclass

import numpy as np

import pca_core
from pca_core.bootstrap import bootstrap


@dataclass(frozen=True)
class Case:
    """A population of unit noise plus factors of the given variances, in random directions."""

    name: str
    n: int
    p: int
    factors: tuple[float, ...]
    scaling: str = "standardize"
    tails: str = "normal"


CASES = (
    Case("A small table", 21, 9, (30, 8, 3)),
    Case("Clear components", 100, 8, (20, 6)),
    Case("The same, centred only", 100, 8, (20, 6), "center"),
    Case("Heavy tails (t, 6 df)", 100, 8, (20, 6), tails="heavy"),
    Case("Skewed factors (exponential)", 100, 8, (20, 6), tails="skewed"),
    Case("Many rows, in bundles", 5000, 8, (20, 6)),
    Case("Wide", 30, 300, (150, 50)),
    Case("Wide, centred only", 30, 300, (150, 50), "center"),
    Case("Wide, weak PC2", 30, 300, (150, 8)),
    Case("Nearly equal eigenvalues", 100, 10, (8, 7.5), "center"),
)


def coverage(case, tables, draws=None):
    """The share of eigenvalue intervals, and of loading intervals, that hold the truth: one value a component."""
    rng, m = np.random.default_rng(0), len(case.factors)
    pattern = np.linalg.qr(rng.normal(size=(case.p, m)))[0] * np.sqrt(case.factors)
    covariance = pattern @ pattern.T + np.eye(case.p)
    if case.scaling == "standardize":
        covariance /= np.sqrt(np.outer(np.diag(covariance), np.diag(covariance)))
    values, vectors = np.linalg.eigh(covariance)
    values = values[::-1][:m]
    loadings = vectors[:, ::-1][:, :m] * np.sqrt(values)

    held = np.zeros((2, m))
    for table in range(tables):
        factors = rng.exponential(size=(case.n, m)) if case.tails == "skewed" else rng.normal(size=(case.n, m))
        x = factors @ pattern.T + rng.normal(size=(case.n, case.p))
        if case.tails == "heavy":
            x /= np.sqrt(rng.chisquare(6, size=(case.n, 1)) / 4)
        model = pca_core.fit(x, case.scaling)
        found = bootstrap(model, x, m, draws=draws, seed=table)
        truth = loadings * np.sign(np.sum(loadings * model.vectors(m), axis=0))
        held[0] += (found.eigenvalues_low <= values) & (values <= found.eigenvalues_high)
        held[1] += np.mean((found.loadings_low <= truth) & (truth <= found.loadings_high), axis=0)
    return held / tables


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=500, help="simulated tables for each population")
    tables = parser.parse_args().tables
    print("| Population | Size | Eigenvalues (PC1, PC2, ...) | Loadings (PC1, PC2, ...) |\n|---|---|---|---|")
    for case in CASES:
        shares = (", ".join(f"{share:.0%}" for share in kind) for kind in coverage(case, tables))
        print(f"| {case.name} | {case.n:,} x {case.p} | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    main()
