"""Precision, recall and F1 from counts or points."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass
class Counts:
    matched: float = 0
    predicted: float = 0
    gold: float = 0

    def add(self, gold: Mapping[Any, float], predicted: Mapping[Any, float]) -> None:
        """Add two sets of items, each item with its points."""
        self.matched += sum(min(points, predicted.get(item, 0)) for item, points in gold.items())
        self.predicted += sum(predicted.values())
        self.gold += sum(gold.values())

    @property
    def precision(self) -> float:
        return self.matched / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.matched / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return self.f_score(1)

    def f_score(self, beta: float) -> float:
        """Recall counts `beta` times as much as precision."""
        return (beta**2 + 1) * self.matched / (self.predicted + beta**2 * self.gold) if self.matched else 0.0

    def scores(self, name: str) -> dict[str, float | None]:
        """The scores under spaCy's keys. They are None where there was no gold."""
        values = {f"{name}_p": self.precision, f"{name}_r": self.recall, f"{name}_f": self.f1}
        return {key: value if self.gold else None for key, value in values.items()}
