"""python -m benchmarks [NAME ...] prints each benchmark as rows of a Markdown table."""

import argparse
import compileall
import tempfile
from pathlib import Path

import statspec
from benchmarks import breadth, features, goals, resamples

BESIDE_PEERS = [
    goals.pdf,
    goals.small,
    goals.many,
    goals.large,
    resamples.bootstrap,
    resamples.wide_bootstrap,
    resamples.glm_bootstrap,
    goals.families,
]
BESIDE_R = [goals.stepwise, goals.mixed, goals.multinomial, goals.absorbed, goals.wide]
BY_SIZE = [breadth.steps, breadth.readers, breadth.columns]
TABLES = {
    "| Work | Peer | statspec | Faster by |": BESIDE_PEERS,
    "| Work | R | Fit and table | Every default step |": BESIDE_R,
    "| Work | Usual size | Ten times | Growth |": BY_SIZE,
    "| Work | Command | Ten times | Python | Ten times |": [features.features],
    "| Work | A small spec | This one | Growth |": [breadth.levels],
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "names", nargs="*", help=", ".join(each.__name__ for table in TABLES.values() for each in table)
)
names = parser.parse_args().names

compileall.compile_dir(Path(statspec.__file__).parent, quiet=1)  # as pip leaves a package
for heading, benchmarks in TABLES.items():
    if chosen := [each for each in benchmarks if not names or each.__name__ in names]:
        print(f"\n{heading}\n{'|---' * (heading.count('|') - 1)}|")
    for benchmark in chosen:
        with tempfile.TemporaryDirectory() as folder:
            for row in benchmark(Path(folder)):
                print(f"| {' | '.join(row)} |", flush=True)
