"""The options that several commands share."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import InputError

_FILTER = "Filter"

Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", help="The file to write: .jsonl, .csv, .parquet, .spacy or .html.", show_default=False
    ),
]
Force = Annotated[bool, typer.Option("--force", help="Overwrite the output if it exists.")]
Model = Annotated[
    str | None, typer.Option(help="A trained pipeline's folder or package, in place of the embedded one.")
]
MinScore = Annotated[
    float, typer.Option(min=0, max=1, help="Leave out frames and roles with a lower score.", rich_help_panel=_FILTER)
]
Frames = Annotated[
    list[str] | None, typer.Option("--frame", help="Keep only this frame. May be repeated.", rich_help_panel=_FILTER)
]
Inherited = Annotated[
    bool, typer.Option("--inherited", help="Keep the frames that inherit from --frame too.", rich_help_panel=_FILTER)
]
Roles = Annotated[
    list[str] | None,
    typer.Option(
        "--role",
        metavar="ROLE[=LEMMA]",
        help="Keep only frames with this role. May be repeated.",
        rich_help_panel=_FILTER,
    ),
]
Negated = Annotated[
    bool | None,
    typer.Option(
        "--negated/--not-negated", help="Keep only negated frames, or only the others.", rich_help_panel=_FILTER
    ),
]
Patterns = Annotated[
    list[str] | None,
    typer.Option(
        "--pattern", metavar="JSON", help="A FrameMatcher pattern, whose matches are kept too.", rich_help_panel=_FILTER
    ),
]


def _gpu(value: Any) -> int:
    if value != "auto":
        return int(value)
    import spacy

    return 0 if spacy.prefer_gpu() else -1


GpuId = Annotated[int, typer.Option(parser=_gpu, metavar="N|auto", help="The GPU to use. -1 is the CPU.")]


def patterns_of(
    frames: Sequence[str] | None,
    inherited: bool,
    roles: Sequence[str] | None,
    negated: bool | None,
    written: Sequence[str] | None,
) -> tuple[dict[str, Any], ...]:
    if inherited and not frames:
        raise InputError("--inherited needs --frame")
    pattern: dict[str, Any] = {"FRAME": {"IN": frames}, "INHERITED": inherited} if frames else {}
    for name, _, lemma in (role.partition("=") for role in roles or ()):
        pattern.setdefault("ROLES", {})[name] = {"LEMMA": lemma} if lemma else {}
    if negated is not None:
        pattern["NEGATED"] = negated
    try:
        return (*([pattern] if pattern else []), *map(json.loads, written or ()))
    except json.JSONDecodeError as error:
        raise InputError(f"--pattern is not JSON: {error}") from None


def refuse_to_overwrite(output: Path, force: bool, *inputs: Path) -> None:
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output}: this is an input too, and an input is never overwritten")
    if output.exists() and not force:
        raise InputError(f"{output}: it exists; add --force to overwrite it")


def exit_for(problems: int) -> None:
    if problems:
        raise InputError(f"{problems} of the records could not be used; the rest are in the output")
