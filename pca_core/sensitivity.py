"""How ranks move when one choice in the making of the composite score is changed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pca_core.arrays import Floats, Indices
from pca_core.columns import spans
from pca_core.model import Model
from pca_core.progress import tracked
from pca_core.ranking import NoDirection, composite, composite_scores, ranks
from pca_core.rotation import CannotRotate, most_components

MOST_LEFT_OUT = 100
FEWEST_LEFT_OUT = 5
_SCORED_AT_ONCE = 8  # variants in one pass over the rows


@dataclass(frozen=True)
class Variant:
    """A way to make the composite score."""

    m: int
    rotation: str | None = None
    without: int | None = None  # the position of an indicator that is left out


def variants(model: Model, chosen: Variant, implied_weights: Floats) -> list[Variant]:
    """The other reasonable ways. Where leaving out every indicator in turn is too dear, the heaviest are left out."""
    p, m = len(implied_weights), chosen.m
    others = [replace(chosen, m=m - 1), replace(chosen, m=m + 1), Variant(1)]
    others.append(Variant(m, None if chosen.rotation else "varimax"))
    # One component cannot be rotated, so those variants are all the same.
    others = [Variant(1) if other.m == 1 else other for other in others if 1 <= other.m <= model.rank]
    others = [
        other
        for other in dict.fromkeys(others)
        if (other.m, other.rotation if other.m > 1 else chosen.rotation) != (m, chosen.rotation)
        and not (other.rotation and other.m > most_components(p))
    ]
    work = (p + 10 * model.rank) * model.rank**2 + (3e4 * p * m * m if chosen.rotation else 0)
    count = int(np.clip(1e10 / work, FEWEST_LEFT_OUT, MOST_LEFT_OUT)) if p > 1 else 0
    heaviest = np.argsort(-np.abs(implied_weights) * np.sqrt(model.variances), kind="stable")[:count]
    return others + [replace(chosen, without=int(column)) for column in np.sort(heaviest)]


def ranks_under(
    others: list[Variant], model: Model, x: Floats, directions: Floats, groups: Indices | None = None
) -> Iterator[tuple[Variant, Indices]]:
    """The ranks of the rows of `x` under each variant that has a composite score."""
    root = model.loadings(model.rank)
    for batch in tracked(spans(len(others), _SCORED_AT_ONCE)):
        if formulas := dict(_formulas(others[batch], root, directions)):
            scores = composite_scores(model, x, np.array(list(formulas.values())))
            yield from ((variant, ranks(line, groups)) for variant, line in zip(formulas, scores, strict=True))


def _formulas(others: list[Variant], root: Floats, directions: Floats) -> Iterator[tuple[Variant, Floats]]:
    for variant in tracked(others):
        kept = np.ones(len(root), dtype=bool)
        if variant.without is None:
            loadings = root[:, : variant.m]
        else:
            kept[variant.without] = False
            loadings = _leading_loadings(root[kept], variant.m)
        formula = np.zeros(len(root))
        try:
            formula[kept] = composite(loadings, directions[kept], variant.rotation).formula
        except (NoDirection, CannotRotate):
            continue
        yield variant, formula


def _leading_loadings(root: Floats, m: int) -> Floats:
    """Loadings of the covariance matrix root @ root.T, which refits without a pass over the rows."""
    values, vectors = np.linalg.eigh(root.T @ root)
    rank = int((values > values[-1] * 1e-14).sum())
    return root @ vectors[:, ::-1][:, : min(m, rank)]
