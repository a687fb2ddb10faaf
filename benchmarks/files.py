"""Each reader, each writer and the matcher at one size and at ten times that, and the time that the page takes to open.

python benchmarks/files.py RESULTS.jsonl    (from `framesem parse --trees -o RESULTS.jsonl`, of 1,000 texts or more)
"""

import gzip
import shutil
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pandas
from playwright.sync_api import sync_playwright

from spacy_framesem import FrameMatcher, read_results, render
from spacy_framesem.batch.destination import Destination, Finished
from spacy_framesem.batch.inputs import find_files, read_items
from spacy_framesem.batch.journal import Progress
from spacy_framesem.batch.reading import Reading
from spacy_framesem.corpora.records import read_records
from spacy_framesem.results.table import Fields, Layout

SIZES = (100, 1000)
CHUNK = 50


def write(records, path):
    fields = Fields()
    fields.add(records[0].extra)
    numbered = list(enumerate(records, 1))
    chunks = (Finished(numbered[at : at + CHUNK], CHUNK, 0) for at in range(0, len(records), CHUNK))
    Destination(path).write(chunks, Layout(fields), Progress({}))


def read(path):
    return sum(len(item.text) for item in read_items(find_files([path], Reading())[0], Reading()))


def search(path):
    matcher = FrameMatcher()
    matcher.add("gains", [{"FRAME": "Getting", "INHERITED": True, "NEGATED": False, "ROLES": {"Recipient": {}}}])
    return sum(len(matcher(result)) for result in read_results(path))


def jobs(records, folder):
    table = pandas.DataFrame([{**record.extra, "text": record.text} for record in records])
    (folder / "in.txt").mkdir(parents=True)
    for number, text in enumerate(table.text):
        (folder / f"in.txt/{number}.txt").write_text(text, encoding="utf-8")
    table.to_csv(folder / "in.csv", index=False)
    table.to_csv(folder / "in.tsv", index=False, sep="\t")
    table.to_json(folder / "in.jsonl", orient="records", lines=True)
    table.replace("[\x00-\x08\x0b-\x1f]", "", regex=True).to_excel(folder / "in.xlsx", index=False)
    table.to_parquet(folder / "in.parquet")
    (folder / "in.csv.gz").write_bytes(gzip.compress((folder / "in.csv").read_bytes()))
    bare = [replace(record, predicted_trees=()) for record in records]
    for kind in ("jsonl", "csv", "parquet", "spacy", "html"):
        yield f"write .{kind}", write, (records if kind in ("spacy", "html") else bare, folder / f"out.{kind}")
    for path in [*sorted(folder.glob("in.*")), folder / "out.spacy"]:
        yield f"read {''.join(path.suffixes)}", read, (path,)
    yield "search .jsonl", search, (folder / "out.jsonl",)


def opening_time(browser, path):
    times = []
    for _ in range(5):
        page = browser.new_page()
        page.goto(path.as_uri())
        page.wait_for_timeout(300)
        painted = page.evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime")
        times.append((painted, page.evaluate("performance.getEntriesByType('navigation')[0].loadEventStart")))
        page.close()
    return "shown after {:.0f} ms, loaded after {:.0f} ms".format(*map(statistics.median, zip(*times, strict=True)))


def main():
    records = list(islice(read_records(source := Path(sys.argv[1])), SIZES[-1]))
    with tempfile.TemporaryDirectory() as name:
        costs = {}
        for size in (2, *SIZES):  # The first pass is for the imports.
            words = sum(len(record.text.split()) for record in records[:size])
            for title, job, arguments in jobs(records[:size], Path(name, str(size))):
                began = time.perf_counter()
                job(*arguments)
                costs.setdefault(title, []).append(1e6 * (time.perf_counter() - began) / words)
        print(f"Microseconds a word, at {SIZES[0]} and {SIZES[1]} texts")
        for title, (_, small, large) in costs.items():
            print(f"{title:16}{small:8.1f}{large:8.1f}")
        Path(name, "10.html").write_text(render(islice(read_results(source), 10)), encoding="utf-8")
        with sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            for count, path in ((10, Path(name, "10.html")), (SIZES[-1], Path(name, f"{SIZES[-1]}/out.html"))):
                print(f"The page for {count} texts: {path.stat().st_size / 1e6:.2f} MB, {opening_time(browser, path)}")


if __name__ == "__main__":
    main()
