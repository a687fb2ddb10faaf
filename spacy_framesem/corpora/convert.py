"""Turn FrameNet and a treebank into the files that training reads."""

from pathlib import Path

from ..errors import InputError
from ..frames.inflection import all_forms
from ..frames.lexicon import LEXICON_FILE
from .archives import Folder
from .framenet import FrameNet
from .records import write_records
from .splits import Sets, shortest_share, split_framenet, split_treebank, usable
from .treebank import SUFFIXES


def convert_corpora(
    output: Path, *, framenet: Path | None, treebank: Path | None, exemplar_share: float, language: str
) -> dict[Path, int]:
    """Write each set as JSON Lines, and FrameNet's lexicon. Returns the number of records by file."""
    sets: Sets = {}
    if treebank:
        sets |= split_treebank(Folder(treebank))
        if not any(sets.values()):
            raise InputError(f"{treebank}: no tree found in files that end in {', '.join(SUFFIXES)}")
    release = FrameNet(Folder(framenet)) if framenet else None
    if release:
        sets |= split_framenet(release)
    sets = usable(sets)
    if release:
        training = sets["fulltext-train"] + sets["exemplars-train"]
        annotations = ((record.text, frame) for record in training for frame in record.frames or ())
        lexicon = release.lexicon(all_forms(release.units, annotations, language))
        output.mkdir(parents=True, exist_ok=True)
        (output / LEXICON_FILE).write_bytes(lexicon.to_bytes())
        sets["exemplars-train"] = shortest_share(sets["exemplars-train"], exemplar_share)
    files = {output / f"{name}.jsonl": records for name, records in sets.items()}
    return {path: write_records(path, records) for path, records in files.items()}
