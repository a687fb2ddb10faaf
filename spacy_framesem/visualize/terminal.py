"""The readable view on a terminal."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from ..corpora.records import Record
from ..errors import printable
from ..frames.frame import text_of
from .sentences import Sentence, remarks, sentences_of


def show(records: Iterable[Record], *, only_framed: bool) -> None:
    console = Console(highlight=False, soft_wrap=True)
    for record in records:
        if "id" in record.extra:
            console.print(Text(printable(str(record.extra["id"])), "bold reverse"))
        for sentence in sentences_of(record, only_framed=only_framed):
            console.print(_lines(sentence, record.text))
        if not record.frames:
            console.print(Text("No frames.\n", "dim"))


def _lines(sentence: Sentence, text: str) -> Text:
    lines = Text(printable(text[sentence.start : sentence.end]))
    for start, end in (span for frame in sentence.frames for span in frame.target):
        lines.stylize("bold underline", start - sentence.start, end - sentence.start)
    for frame in sentence.frames:
        lines.append(f"\n  {printable(text_of(frame.target, text))}  ", "bold")
        lines.append(printable(frame.name or "?"), "bold cyan")
        lines.append(printable("  ".join(["", f"{frame.score:.2f}", *remarks(frame, text)])), "dim")
        width = max((len(role.name) for role in frame.roles or ()), default=0)
        for role in frame.roles or ():
            lines.append(f"\n      {printable(role.name):{width}}  ", "green" if role.core else "yellow")
            lines.append(printable(" ... ".join(text[start:end] for start, end in role.spans)))
    return lines.append("\n")
