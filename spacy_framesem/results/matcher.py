"""Search for frames, in Docs and in stored results."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..corpora.records import record_from_json
from ..errors import InputError
from ..frames.lexicon import embedded_lexicon, pipeline_lexicon
from .patterns import Pattern, Roles
from .stored import Result
from .views import FrameView

OnMatch = Callable[["FrameMatcher", Any, int, list["Match"]], Any]


class Match(NamedTuple):
    """`roles` has the roles that the pattern names, under the pattern's names for them."""

    key: str
    frame: FrameView
    roles: Roles


class FrameMatcher:
    """Names are checked against FrameNet 1.7, or against the frames of `model`: a pipeline, or the folder of one."""

    def __init__(self, model: Any = None) -> None:
        if isinstance(model, str | Path):
            self._lexicon = pipeline_lexicon(Path(model))
        else:
            own = (pipe.lexicon for _, pipe in getattr(model, "components", ()) if hasattr(pipe, "lexicon"))
            self._lexicon = next(own, None) or embedded_lexicon()
        self._patterns: dict[str, list[Pattern]] = {}
        self._callbacks: dict[str, OnMatch | None] = {}
        self.frames: set[str] = set()

    def add(self, key: str, patterns: Iterable[Mapping[str, Any]], *, on_match: OnMatch | None = None) -> None:
        """A frame matches the key if it fits any of the patterns. Adding a key again adds to its patterns."""
        if isinstance(patterns, Mapping | str):
            raise InputError('the patterns must be a list of dicts, such as [{"FRAME": "Attack"}]')
        added = [Pattern(pattern, self._lexicon) for pattern in patterns]
        self._patterns.setdefault(key, []).extend(added)
        self._callbacks[key] = on_match
        self.frames.update(*(pattern.frames for pattern in added))

    def remove(self, key: str) -> None:
        del self._patterns[key], self._callbacks[key]
        self.frames = {name for patterns in self._patterns.values() for pattern in patterns for name in pattern.frames}

    def __len__(self) -> int:
        return len(self._patterns)

    def __contains__(self, key: str) -> bool:
        return key in self._patterns

    def __call__(self, parsed: Any) -> list[Match]:
        """The matches in a Doc, a Span, a stored result or a record of the JSON Lines, in text order."""
        result = Result(record_from_json(parsed)) if isinstance(parsed, Mapping) else parsed
        matches = []
        for frame in result.frames if isinstance(result, Result) else result._.frames:
            if frame.record.name in self.frames:
                for key, patterns in self._patterns.items():
                    fits = (roles for pattern in patterns if (roles := pattern.match(frame)) is not None)
                    if (roles := next(fits, None)) is not None:
                        matches.append(Match(key, frame, roles))
        for number, match in enumerate(matches):
            if callback := self._callbacks[match.key]:
                callback(self, parsed, number, matches)
        return matches
