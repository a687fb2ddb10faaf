"""The viewer: one page of HTML that holds its own data, script and style."""

import base64
import gzip
import hashlib
import html
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from importlib.resources import files
from string import Template
from typing import Any

from ..corpora.records import Record, to_json
from ..frames.frame import Spans
from ..trees.places import find_words
from .sentences import Sentence, remarks, sentences_of
from .summary import Summary

MAX_SENTENCES = 25_000
FIRST_SENTENCES = 40  # The page opens with these alone, and unpacks the rest when they are asked for.


class Page(str):
    """The page's text. A notebook shows it in a frame of its own."""

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 640px; border: 0; resize: vertical"
        return f'<iframe title="Frames" sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(self)}"></iframe>'


def page_of(records: Iterable[tuple[int, Record]], *, only_framed: bool) -> Page:
    summary = Summary()
    shown: list[bytes] = []
    texts = total = 0
    for number, record in records:
        texts += 1
        summary.add(record)
        sentences = list(sentences_of(record, only_framed=only_framed))
        total += len(sentences)
        if room := MAX_SENTENCES - len(shown):
            shown += map(to_json, _described(record, number, sentences[:room]))
    counts = to_json({"texts": texts, "sentences": total, "listed": len(shown), "frames": summary.to_json()})
    script, style, template = (
        files(__package__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("js", "css", "html")
    )
    return Page(
        Template(template).substitute(
            style=style,
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            summary=_inert(counts),
            first=_inert(_array(shown[:FIRST_SENTENCES])),
            rest=base64.b64encode(gzip.compress(_array(shown[FIRST_SENTENCES:]), compresslevel=4, mtime=0)).decode(),
        )
    )


def _array(values: list[bytes]) -> bytes:
    return b"[" + b",".join(values) + b"]"


def _inert(data: bytes) -> str:
    """JSON in which no text can close the element around it."""
    return data.decode().replace("<", "\\u003c")


def _described(record: Record, number: int, sentences: list[Sentence]) -> Iterator[dict[str, Any]]:
    """Offsets count code points from the sentence's start."""
    nodes = _nodes(record)
    for start, end, frames in sentences:
        inside = nodes[
            bisect_left(nodes, start, key=lambda node: node[0]) : bisect_left(nodes, end, key=lambda node: node[0])
        ]
        yield {
            "source": str(record.extra.get("id") or f"Text {number}"),
            "text": record.text[start:end],
            "nodes": [(first - start, last - start, label) for first, last, label in inside if frames and last <= end],
            "frames": [
                {
                    "name": frame.name or "?",
                    "unit": frame.lexical_unit,
                    "score": round(frame.score, 2),
                    "spans": _shifted(frame.target, start),
                    "remarks": remarks(frame, record.text),
                    "roles": [
                        (role.name, _shifted(role.spans, start), round(role.score, 2)) for role in frame.roles or ()
                    ],
                }
                for frame in frames
            ],
        }


def _shifted(spans: Spans, offset: int) -> Spans:
    return tuple([(start - offset, end - offset) for start, end in spans])


def _nodes(record: Record) -> list[tuple[int, int, str]]:
    """The phrases and tags of all the record's trees, in characters and in preorder."""
    trees = record.predicted_trees or record.trees
    places = iter(find_words(trees, record.text))
    nodes = []
    for tree in trees:
        words = [next(places) for _ in tree.words]
        nodes += [(words[start][0], words[end - 1][1], label) for start, end, label in tree.phrases]
        nodes += [(*place, tag) for place, tag in zip(words, tree.tags, strict=True)]
    return sorted(nodes, key=lambda node: (node[0], -node[1]))
