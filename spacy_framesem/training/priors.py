"""How often each sense of a word is meant in running text, as a start for the frame classifier."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import registry

from ..corpora.annotated import read_annotated


@registry.callbacks("spacy-framesem.count_senses.v1")
def count_senses(path: str, weight: float = 1.0) -> Callable[[Language], Language]:
    """For [initialize.after_init]. A network soon knows its few running texts by heart, and then learns no more of this."""

    def after_init(nlp: Language) -> Language:
        frames = (frame for record in read_annotated(Path(path)) if record.complete for frame in record.frames or ())
        counts = Counter((frame.lexical_unit, frame.name) for frame in frames)
        for name in nlp.pipe_names:
            if nlp.get_pipe_meta(name).factory == "frame_classifier":
                classifier: Any = nlp.get_pipe(name)
                classifier.favour(counts, weight)
        return nlp

    return after_init
