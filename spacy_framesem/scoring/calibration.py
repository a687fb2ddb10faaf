"""Whether scores are as often right as they say, and Platt's scaling to make them so."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

_MARGIN = 1e-6


def calibration_error(judged: Iterable[tuple[float, bool]], bins: int = 10) -> float | None:
    """The expected gap between score and accuracy, over bins of equal width."""
    gaps = [0.0] * bins
    count = 0
    for score, right in judged:
        gaps[min(int(score * bins), bins - 1)] += score - right
        count += 1
    return sum(map(abs, gaps)) / count if count else None


def rescaled(probability: float, slope: float, shift: float) -> float:
    return (1 + math.tanh((slope * _log_odds(probability) + shift) / 2)) / 2


def fit_scaling(judged: Sequence[tuple[float, bool]]) -> tuple[float, float]:
    """The slope and shift of `rescaled`, by Newton's method. A little L2 keeps them finite on a few examples."""
    features = np.array([(_log_odds(score), 1.0) for score, _ in judged]).reshape(-1, 2)
    right = np.array([right for _, right in judged])
    weights = np.zeros(2)
    for _ in range(25):
        fitted = (1 + np.tanh(features @ weights / 2)) / 2
        curvature = (features.T * fitted * (1 - fitted)) @ features + np.eye(2)
        weights -= np.linalg.solve(curvature, features.T @ (fitted - right) + weights - [1, 0])
    return round(float(weights[0]), 4), round(float(weights[1]), 4)


def _log_odds(probability: float) -> float:
    return math.log((probability + _MARGIN) / (max(1 - probability, 0) + _MARGIN))
