"""The installed command beside its peers. Each benchmark yields rows of (work, peer, statspec, ratio)."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.inputs import (
    TEXTBOOK_SPEC,
    family_data,
    grouped_data,
    numeric_data,
    outcome_data,
    panel_data,
    sparse_data,
    textbook_data,
    written,
    yes_no_data,
)
from benchmarks.timing import DEFAULT_FORMATS, PEERS, Cost, build, interleaved, peer

Row = tuple[str, ...]

STEPS = (
    "explore fit coefficients anova tests findings effects bootstrap permutation conditions influence "
    "collinearity"
)
FAMILIES = {
    "weighted": "{formula: y ~ TERMS, weights: w}",
    "HC3": "{formula: y ~ TERMS, covariance: HC3}",
    "clustered": "{formula: y ~ TERMS, cluster: group}",
    "logistic": "{formula: passed ~ TERMS, family: logistic}",
    "poisson": "{formula: count ~ TERMS, family: poisson}",
}


def only(*steps: str) -> str:
    return "".join(f"{step}: {step in steps}\n" for step in STEPS.split())


def pdf(folder: Path) -> Iterator[Row]:
    """The default build, beside the peer's script followed by WeasyPrint in the same process."""
    data = written(folder / "animals.csv", textbook_data())
    spec = written(folder / "animals.yaml", TEXTBOOK_SPEC.format(data=data.name, seed=1))
    script = peer("small_report.py", data, folder / "peer.html", folder / "peer.pdf")
    theirs, ours = interleaved([script, build(spec, formats=DEFAULT_FORMATS)], 9)
    yield _row("252 × 6 report with 2 × 1,000 resamples, to HTML, PDF and JSON", theirs, ours)


def small(folder: Path) -> Iterator[Row]:
    data = written(folder / "animals.csv", textbook_data())
    spec = written(folder / "animals.yaml", TEXTBOOK_SPEC.format(data=data.name, seed=1))
    theirs, ours = interleaved([peer("small_report.py", data, folder / "peer.html"), build(spec)], 9)
    yield _row("252 × 6 report with 2 × 1,000 resamples", theirs, ours)


def many(folder: Path) -> Iterator[Row]:
    for seed in range(100):
        data = written(folder / f"{seed}.csv", textbook_data(seed=seed))
        written(folder / f"{seed}.yaml", TEXTBOOK_SPEC.format(data=data.name, seed=seed))
    one, ours = interleaved([peer("small_report.py", data, folder / "peer.html"), build(folder)], 3)
    yield _row("100 such reports (the peer: 100 × one run)", Cost(100 * one.seconds, one.megabytes), ours)


def large(folder: Path) -> Iterator[Row]:
    data = written(folder / "long.csv", numeric_data(1_000_000, 20))
    plain = "data: long.csv\nmodel: y ~ .\n"
    lean = written(folder / "lean.yaml", f"{plain}explore: false\nbootstrap: false\npermutation: false\n")
    defaults = written(folder / "defaults.yaml", plain)
    commands = [peer("large_report.py", data, folder / "peer.png"), build(lean), build(defaults)]
    theirs, *ours = interleaved(commands, 3)
    size = (folder / "output" / "lean" / "report.html").stat().st_size / 1e6
    yield _row(f"1,000,000 × 20, no resampling or explore ({size:.1f} MB page)", theirs, ours[0])
    yield _row("1,000,000 × 20, two-line spec", theirs, ours[1])


def families(folder: Path) -> Iterator[Row]:
    for rows in (1_000, 200_000):
        data = written(folder / "families.csv", family_data(rows))
        for kind, model in FAMILIES.items():
            model = model.replace("TERMS", "x1 + x2 + x3 + x4 + x5")
            spec = written(
                folder / "fit.yaml", f"data: {data.name}\nmodel: {model}\n{only('fit', 'coefficients')}"
            )
            theirs, ours = interleaved([peer("family_fit.py", data, kind), build(spec, formats="json")], 3)
            yield _row(f"{kind} fit and table, {rows:,} × 6", theirs, ours)


def absorbed(folder: Path) -> Iterator[Row]:
    """Needs Rscript on the path, with fixest and data.table."""
    work = "two absorbed effects, 1,000,000 rows in 50,000 groups"
    model = "{formula: y ~ x1 + x2 + x3, absorb: [unit, period], cluster: unit}"
    return _beside_r(folder, work, "absorbed.R", panel_data(1_000_000, 50_000), model)


def mixed(folder: Path) -> Iterator[Row]:
    """Needs Rscript on the path, with lmerTest and data.table."""
    work = "random slopes, 200,000 rows in 2,000 groups"
    return _beside_r(folder, work, "mixed.R", grouped_data(200_000, 2_000), "y ~ x1 + x2 + x3 + (x1 | group)")


def multinomial(folder: Path) -> Iterator[Row]:
    """Needs Rscript on the path, with nnet and data.table."""
    work, model = "four outcomes, 100,000 × 11", "{formula: y ~ ., family: multinomial}"
    return _beside_r(folder, work, "multinomial.R", outcome_data(100_000, 10), model)


def stepwise(folder: Path) -> Iterator[Row]:
    """Needs Rscript on the path, with data.table. R's time grows with the number of terms that it drops."""
    model = "{formula: y ~ ., select: backward}"
    for real in (3, 15, 30):
        work = f"backward selection, 20,000 × 40, of which {real} matter"
        yield from _beside_r(folder, work, "stepwise.R", sparse_data(20_000, 40, real), model)


def wide(folder: Path) -> Iterator[Row]:
    """Needs Rscript on the path, with data.table."""
    model = "{formula: y ~ ., family: logistic}"
    return _beside_r(folder, "logistic, 5,000 × 300", "wide.R", yes_no_data(5_000, 300), model)


def _beside_r(folder: Path, work: str, peer: str, rows: pd.DataFrame, model: str) -> Iterator[Row]:
    if not shutil.which("Rscript"):
        return
    data, spec = written(folder / "rows.csv", rows), f"data: rows.csv\nmodel: {model}\n"
    table = written(folder / "table.yaml", spec + only("fit", "coefficients"))
    script = ["Rscript", str(PEERS / peer), str(data)]
    builds = [build(each, formats="json") for each in (table, written(folder / "whole.yaml", spec))]
    theirs, *ours = interleaved([script, *builds], 3)
    yield work, str(theirs), *(f"{cost}: {theirs.seconds / cost.seconds:.2f}×" for cost in ours)


def _row(work: str, theirs: Cost, ours: Cost) -> Row:
    return work, str(theirs), str(ours), f"{theirs.seconds / ours.seconds:.1f}×"
