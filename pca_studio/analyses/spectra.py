"""Whether the variables are the wavelengths of a spectrum, judged by their names."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.arrays import Floats, Indices
from pca_studio import settings
from pca_studio.fit import Fit
from pca_studio.locale import Message
from pca_studio.notices import Fix, Notice
from pca_studio.study import Study

_PREFIX = r"(?:[xvwa]|wl|wn|nm|nir|ir|abs|λ|lambda|band|wavelength|wavenumber|m/?z|波长|波数)[\s._:=-]*"
_UNIT = r"nm|[µμu]m|å|cm\s?[-−⁻^.]{1,2}[1¹]|1/cm|ppm|k?ev|[kmgt]?hz|m/z|纳米"
_NAME = re.compile(rf"(?:{_PREFIX})?(-?\d+(?:[.,]\d+)?)[\s_.]*[(\[（]?({_UNIT})?[)\]）]?", re.IGNORECASE)
_FEWEST_WITH_A_UNIT, _FEWEST_WITHOUT = 5, 20
_YEARS = 1800, 2100
_LEAST_SHARE = 0.8  # of the variables; a response such as the octane number may stand beside the spectrum


@dataclass(frozen=True, eq=False)
class Spectrum:
    positions: Floats  # one for each name; NaN where it is no wavelength
    unit: str

    @property
    def order(self) -> Indices:
        """The names that are wavelengths, from the least position to the greatest."""
        return np.argsort(self.positions)[: np.count_nonzero(~np.isnan(self.positions))]


def positions_of(names: pd.Index, unit: str) -> Floats:
    matches = map(_NAME.fullmatch, names.tolist())
    return np.array([float(m[1].replace(",", ".")) if m and (m[2] or "") == unit else np.nan for m in matches])


def spectrum(names: pd.Index) -> Spectrum | None:
    """Names such as "900 nm", "X900" or "900" make a spectrum; x1, x2, ... merely count."""
    sample = names[:: len(names) // 100 + 1]
    units = Counter(match[2] or "" for name in sample if (match := _NAME.fullmatch(name)))
    if not units:
        return None
    unit = units.most_common(1)[0][0]
    positions = positions_of(names, unit)
    found = np.unique(positions[~np.isnan(positions)])
    if len(found) < max(_LEAST_SHARE * len(names), _FEWEST_WITH_A_UNIT if unit else _FEWEST_WITHOUT):
        return None
    return Spectrum(positions, unit) if unit or _like_wavelengths(found) else None


def _like_wavelengths(ascending: Floats) -> bool:
    """Bare numbers may also count, be years, or be unevenly spaced identifiers."""
    first, last, steps = ascending[0], ascending[-1], np.diff(ascending)
    if not (ascending % 1).any() and (first < 100 or _YEARS[0] <= first < last <= _YEARS[1]):
        return False
    return bool(np.mean(np.abs(np.log2(steps[1:] / steps[:-1])) <= 1) >= _LEAST_SHARE)


def whole_spectrum(study: Study) -> Spectrum | None:
    """The spectrum if it is all that is analysed, so that a curve along it hides no variable."""
    found = study.cached(_spectrum)
    return None if found is None or np.isnan(found.positions).any() else found


def strays(study: Study) -> list[str]:
    """Variables that are analysed with a spectrum but are no part of it, as reference values are."""
    return list(study.cached(_strays))


def stray_notices(study: Study, besides: str = "") -> list[Notice]:
    """A column that the user made a variable is taken to be meant."""
    if not (names := [name for name in strays(study) if name != besides and name not in study[settings.ROLES]]):
        return []
    message = Message("Not part of the spectrum, yet analysed with it: {names}.", names=names)
    unscaled = study[settings.TRANSFORM] != "none" or study[settings.SCALING] != "standardize"
    return [Notice("beside_spectrum", message, (taking_out(names),), "warning" if unscaled else "info")]


def taking_out(names: list[str]) -> Fix:
    return Fix(Message("Take out of the PCA: {names}", names=names), {"roles": dict.fromkeys(names, "supplementary")})


def _spectrum(fit: Fit) -> Spectrum | None:
    return spectrum(fit.variables)


def _strays(fit: Fit) -> tuple[str, ...]:
    names = fit.observed.inputs if fit.observed else fit.variables
    found = spectrum(names)
    return tuple(names[np.isnan(found.positions)]) if found else ()
