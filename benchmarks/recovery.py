"""Whether a run that is killed, or that loses a Ray node, gives the records of one that was left alone.

python benchmarks/recovery.py kill|ray ARTICLES.csv WHOLE.jsonl    (from `framesem parse ARTICLES.csv -o WHOLE.jsonl`)
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from spacy_framesem.batch.cluster import LOCAL_SETTINGS


def line_count(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def wait_for(process, path, lines):
    while process.poll() is None and line_count(path) < lines:
        time.sleep(0.3)


def killed(command, output, total):
    generator = random.Random(0)
    for lines in sorted(generator.sample(range(1, total * 9 // 10), 3)):
        process = subprocess.Popen([*command, "--resume"], stderr=subprocess.DEVNULL)
        wait_for(process, output, lines)
        time.sleep(generator.uniform(0, 2))
        process.kill()
        process.wait()
        print(f"killed with {line_count(output)} records written")
    subprocess.run([*command, "--resume"], check=True, stderr=subprocess.DEVNULL)


def on_ray(command, output, total):
    os.environ.update(LOCAL_SETTINGS)
    from ray.cluster_utils import Cluster

    cluster = Cluster(initialize_head=True, head_node_args={"num_cpus": 0, "include_dashboard": False})
    try:
        nodes = [cluster.add_node(num_cpus=1) for _ in range(2)]
        process = subprocess.Popen([*command, "--ray", cluster.address])
        wait_for(process, output, total // 4)
        cluster.remove_node(nodes[0], allow_graceful=False)
        print(f"killed one of two worker nodes with {line_count(output)} records written")
        print(f"exit code {process.wait()}")
    finally:
        cluster.shutdown()


def frames_in(path):
    records = map(json.loads, path.read_bytes().splitlines())
    return [
        (
            r["id"],
            {(str(f["target"]), f["name"], *((x["name"], str(x["spans"])) for x in f["roles"])) for f in r["frames"]},
        )
        for r in records
    ]


def main():
    kind, articles, whole = sys.argv[1:]
    expected = frames_in(Path(whole))
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.jsonl")
        command = [sys.executable, "-m", "spacy_framesem", "parse", articles, "-o", output]
        {"kill": killed, "ray": on_ray}[kind](command, output, len(expected))
        found = frames_in(output)
    print(f"{len(found)} records; each once and in order: {[key for key, _ in found] == [key for key, _ in expected]}")
    changed = sum(len(one ^ other) for (_, one), (_, other) in zip(expected, found, strict=True))
    print(f"{changed} of {sum(len(frames) for _, frames in expected)} frames differ")


if __name__ == "__main__":
    main()
