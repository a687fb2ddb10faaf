"""The counts behind the page's chart."""

from collections import Counter, defaultdict
from typing import Any

from ..corpora.records import Record
from ..frames.frame import text_of
from ..frames.lexicon import embedded_lexicon

FILLERS = 8


class Summary:
    def __init__(self) -> None:
        self._frames: Counter[str] = Counter()
        self._fillers: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))

    def add(self, record: Record) -> None:
        for frame in record.frames or ():
            self._frames[name := frame.name or "?"] += 1
            for role in frame.roles or ():
                self._fillers[name][role.name][role.head.lemma if role.head else text_of(role.spans, record.text)] += 1

    def to_json(self) -> list[dict[str, Any]]:
        """The frames, commonest first, each with the commonest fillers of its roles."""
        definitions = embedded_lexicon().definitions
        return [
            {
                "name": name,
                "count": count,
                "definition": definitions.get(name, ""),
                "roles": [
                    {"name": role, "count": fillers.total(), "fillers": fillers.most_common(FILLERS)}
                    for role, fillers in sorted(self._fillers[name].items(), key=lambda item: -item[1].total())
                ],
            }
            for name, count in self._frames.most_common()
        ]
