"""The embedded model's role F1, given the frames, with trees from each source.

python benchmarks/tree_sources.py corpus/fulltext-dev.jsonl GRAMMAR...
"""

import sys
from dataclasses import replace
from pathlib import Path

import spacy_framesem
from spacy_framesem.batch.trees import grammar_pipeline, parse_trees
from spacy_framesem.corpora.records import read_records
from spacy_framesem.tokens.records import example_of_record
from spacy_framesem.trees import Phrase


def flattened(record):
    trees = (replace(tree, phrases=(Phrase(0, len(tree.words), "S"),)) for tree in record.predicted_trees)
    return replace(record, predicted_trees=tuple(trees))


def main():
    nlp = spacy_framesem.load()
    records = list(read_records(Path(sys.argv[1])))
    own = list(parse_trees(nlp, records))
    sources = {"chart_parser": own, "flat trees": map(flattened, own)}
    sources |= {path: parse_trees(grammar_pipeline(Path(path)), records) for path in sys.argv[2:]}
    for name, parsed in sources.items():
        scores = nlp.get_pipe("frame_roles").score([example_of_record(nlp, record) for record in parsed])
        print(f"{name}: role F1 {100 * scores['roles_f']:.2f}")


if __name__ == "__main__":
    main()
