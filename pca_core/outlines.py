"""Outlines of a group of points in a plane: ellipses and convex hulls."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_core.arrays import Floats
from pca_core.distributions import f_quantile
from pca_core.errors import CoreError, TooFewRows

Covers = Literal["points", "mean"]


class FlatGroup(CoreError):
    """The points lie on one line, so they span no ellipse."""


@dataclass(frozen=True, eq=False)
class Ellipse:
    center: Floats
    major: float  # semi-axes
    minor: float
    angle: float  # of the major axis, in radians, from -π/2 to π/2

    def outline(self, corners: int = 100) -> Floats:
        """A closed path, corners x 2."""
        turn = np.linspace(0, 2 * math.pi, corners)
        path = (self.major * np.cos(turn) + 1j * self.minor * np.sin(turn)) * np.exp(1j * self.angle)
        return self.center + np.column_stack([path.real, path.imag])


def ellipse(points: Floats, covers: Covers = "points", level: float = 0.95) -> Ellipse:
    """Where the share `level` of the points lies (as car::dataEllipse), or Hotelling's region for their mean."""
    n = len(points)
    if n < 3:
        raise TooFewRows("an ellipse needs 3 points")
    covariance = np.cov(points, rowvar=False)
    (xx, xy), (_, yy) = covariance
    if abs(xy) >= math.sqrt(xx) * math.sqrt(yy) * (1 - 1e-12) or not np.ptp(points, axis=0).all():
        raise FlatGroup("the points lie on one line")
    if covers == "points":
        radius2 = 2 * f_quantile(level, 2, n - 1)
    else:
        radius2 = 2 * (n - 1) / (n - 2) * f_quantile(level, 2, n - 2) / n
    minor, major = np.sqrt(np.maximum(np.linalg.eigvalsh(covariance), 0) * radius2)
    return Ellipse(points.mean(axis=0), float(major), float(minor), math.atan2(2 * xy, xx - yy) / 2)


def hull(points: Floats) -> Floats:
    """The corners of the convex hull as a closed anticlockwise path, by Quickhull."""
    spots = points[:, 0] + 1j * points[:, 1]
    first, last = spots.min(), spots.max()  # complex numbers order by x, then y
    corners, edges = [first], [(last, first, spots), (first, last, spots)]
    while edges:
        start, end, candidates = edges.pop()
        offsets, edge = candidates - start, end - start
        outward = offsets.real * edge.imag - offsets.imag * edge.real
        outside = outward > 0
        if outside.any():
            farthest, candidates = candidates[outward == outward.max()].max(), candidates[outside]
            edges += [(farthest, end, candidates), (start, farthest, candidates)]
        else:
            corners.append(end)
    return np.column_stack([np.real(corners), np.imag(corners)])
