"""Turn FrameNet and a treebank into the files that training reads."""

from pathlib import Path

from ..errors import InputError
from ..frames.inflection import english_lexicon
from ..frames.lexicon import LEXICON_FILE
from .archives import Folder
from .framenet import FrameNet
from .records import write_records
from .splits import Sets, split_framenet, split_treebank, usable
from .treebank import SUFFIXES


def convert_corpora(output: Path, *, framenet: Path | None, treebank: Path | None) -> dict[str, int]:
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
    counts = {f"{name}.jsonl": write_records(output / f"{name}.jsonl", records) for name, records in sets.items()}
    if release:
        training = sets["fulltext-train"] + sets["exemplars-train"]
        annotations = ((record.text, frame) for record in training for frame in record.frames or ())
        (output / LEXICON_FILE).write_bytes(english_lexicon(release.roles, release.units, annotations).to_bytes())
    return counts
