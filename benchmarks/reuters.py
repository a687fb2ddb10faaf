"""Write the first of NLTK's Reuters articles as CSV, the input of the other benchmarks.

python benchmarks/reuters.py NLTK_DATA/corpora/reuters COUNT OUT.csv
"""

import csv
import sys
from pathlib import Path

if __name__ == "__main__":
    folder, count, output = sys.argv[1:]
    with open(output, "w", encoding="utf-8", newline="") as file:
        articles = sorted(Path(folder).glob("t*/*"))[: int(count)]
        csv.writer(file).writerows([("id", "text"), *((path.name, path.read_text("latin-1")) for path in articles)])
