"""Every step, method, reader and format, at a usual size and at ten times it."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import rdata

from benchmarks.goals import FAMILIES, STEPS, Row, only
from benchmarks.inputs import family_data, numeric_data, textbook_data, written
from benchmarks.timing import DEFAULT_FORMATS, STATSPEC, build, interleaved, run

USUAL_ROWS = 5_000
TERMS = "x1 + x2 + x3 + x4 + x5"
METHODS = {
    "bootstrap": ["method: residuals", "method: wild", "interval: bca", "interval: studentized"],
    "permutation": ["method: shuffle", "method: shuffle-response"],
}
WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    "csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "txt": lambda frame, path: frame.to_csv(path, index=False, sep=";", decimal=",", encoding="utf-16"),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "dta": lambda frame, path: frame.to_stata(path, write_index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "rds": lambda frame, path: rdata.write_rds(path, frame),
}


def steps(folder: Path) -> Iterator[Row]:
    yield "statspec --help", str(interleaved([[STATSPEC, "--help"]], 5)[0]), "", ""
    for scale in (1, 10):
        written(folder / f"{scale}.csv", family_data(scale * USUAL_ROWS))
    head = f"data: SCALE.csv\nresampling: {{reps: 1000}}\nmodel: y ~ {TERMS}\n"
    for step in STEPS.split():
        yield _both(folder, step, head + only(step))
    for step, options in METHODS.items():
        for option in options:
            yield _both(folder, f"{step}, {option}", head + only(step).replace("True", f"{{{option}}}"))
    yield _both(folder, "rng: r", head.replace("1000}", "1000, rng: r}") + only("bootstrap", "permutation"))
    for formats in ("json", "html", "pdf", "csv", "svg"):
        yield _both(folder, f"defaults to {formats}", f"data: SCALE.csv\nmodel: y ~ {TERMS}\n", formats)
    for kind, model in FAMILIES.items():
        yield _both(folder, f"defaults, {kind}", f"data: SCALE.csv\nmodel: {model.replace('TERMS', TERMS)}\n")


def readers(folder: Path) -> Iterator[Row]:
    for suffix, write in WRITERS.items():
        for scale in (1, 10):
            write(numeric_data(scale * USUAL_ROWS, 5), folder / f"{scale}.{suffix}")
        yield _both(folder, f"reading {suffix}", f"data: SCALE.{suffix}\nmodel: y ~ .\n{only('fit')}", "json")


def columns(folder: Path) -> Iterator[Row]:
    for scale in (1, 10):
        written(folder / f"wide{scale}.csv", numeric_data(scale * USUAL_ROWS, 199))
        frame = numeric_data(scale * USUAL_ROWS, 2)
        written(
            folder / f"levels{scale}.csv", frame.assign(site=[f"s{n}" for n in np.arange(len(frame)) % 500])
        )
    for formats in ("html", "pdf"):
        yield _both(folder, f"200 coefficients to {formats}", "data: wideSCALE.csv\nmodel: y ~ .\n", formats)
        yield _both(folder, f"500 levels to {formats}", "data: levelsSCALE.csv\nmodel: y ~ .\n", formats)


def levels(folder: Path) -> Iterator[Row]:
    """The default build of a small spec, and of those with a category near the limit of levels."""
    written(folder / "small.csv", textbook_data())
    rows = family_data(10_000).assign(site=[f"s{n % 1_900}" for n in range(10_000)])
    written(folder / "wide.csv", rows.assign(count=rows["count"] + 1))
    models = {
        "least squares": "y ~ x1 + x2 + site",
        "Poisson": "{formula: count ~ x1 + x2 + site, family: poisson}",
    }
    specs = ["data: small.csv\nmodel: weight ~ .\n"]
    specs += [f"data: wide.csv\nmodel: {model}\n" for model in models.values()]
    paths = [written(folder / f"{number}.yaml", spec) for number, spec in enumerate(specs)]
    usual, *costs = interleaved([build(path, formats=DEFAULT_FORMATS) for path in paths], 3)
    for kind, cost in zip(models, costs, strict=True):
        growth = cost.seconds / usual.seconds
        yield f"1,900 levels in 10,000 rows: {kind}", str(usual), str(cost), f"{growth:.1f}×"


def _both(folder: Path, work: str, spec: str, formats: str = "html") -> Row:
    usual, tenfold = (
        run(build(written(folder / "spec.yaml", spec.replace("SCALE", str(scale))), formats=formats))
        for scale in (1, 10)
    )
    return work, str(usual), str(tenfold), f"{tenfold.seconds / usual.seconds:.1f}×"
