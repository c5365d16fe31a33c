"""Each feature beyond the default analysis, at a usual size and ten times it, by command and from Python."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.goals import Row
from benchmarks.inputs import survey_data, written
from benchmarks.timing import build, run

USUAL_ROWS = 2_000
TERMS = "age + log(income) + sex + region"
LINEAR = f"model: score ~ {TERMS}\n"
FEATURES = {
    "the default analysis": LINEAR,
    "`focus` and labels": "model: score ~ age * sex + ns(income, 4) + region\nfocus: [age]\n"
    "variables: {age: {unit: years}, sex: {labels: {f: women, m: men}}}",
    "`means`": "model: score ~ age + region * sex + job\nmeans: [{of: job}, {of: region, by: sex}]",
    "`compare`": f"models: {{a: score ~ age, b: score ~ age + sex, c: score ~ {TERMS}}}\n"
    "compare: {forest: true}",
    "`absorb`": f"model: {{formula: score ~ {TERMS}, absorb: [school, job], cluster: school}}",
    "Newey–West": f"model: {{formula: score ~ {TERMS}, covariance: HAC, time: day}}",
    "`plots`": LINEAR + "plots: [{x: age, y: score, color: sex, facet: region, line: [straight, smooth]}, "
    "{columns: [age, income, score, visits]}, {kind: density, x: income, color: region}, {x: job, y: score}, "
    "{kind: added-variable, x: age}, {kind: partial-residual, x: age}, {kind: line, x: day, y: score}]",
    "checks on request": LINEAR + "conditions: {show: [durbin_watson, box_cox]}\n"
    "influence: {show: [studentized, dffits, dfbetas]}",
    "`explore` by group": LINEAR + "explore: {by: job}",
    "`select: both`": f"model: {{formula: score ~ ({TERMS} + job)^2, select: both}}",
    "`select: best`": f"model: {{formula: score ~ ({TERMS})^2 + job + visits, select: best}}",
    "`select`, logistic": f"model: {{formula: voted ~ ({TERMS})^2, family: logistic, select: backward}}",
    "`select`, ordinal": f"model: {{formula: rating ~ {TERMS} + job, family: ordinal, select: backward}}",
    "`validate` with `select`": f"model: {{formula: score ~ ({TERMS})^2, select: backward}}\n"
    "validate: {folds: 10}",
    "`classify`": f"model: {{formula: voted ~ {TERMS}, family: logistic}}\n"
    "validate: {folds: 10}\nclassify: true",
    "`predict` for a file": LINEAR + "predict: {path: rowsSCALE.csv}",
    "`frequency`": f"model: {{formula: voted ~ {TERMS}, family: logistic, frequency: visits + 1}}",
    "successes out of trials": f"model: {{formula: 'cbind(visits, rating) ~ {TERMS}', family: logistic}}",
    "separation": f"model: {{formula: voted ~ {TERMS} + I(voted * (age > 75)), family: logistic}}",
    "quasi-Poisson": f"model: {{formula: visits ~ {TERMS}, family: quasipoisson}}",
    "negative binomial": f"model: {{formula: visits ~ {TERMS}, family: negative-binomial}}",
    "multinomial": f"model: {{formula: party ~ {TERMS}, family: multinomial}}",
    "ordinal": f"model: {{formula: rating ~ {TERMS}, family: ordinal}}",
    "a random slope": f"model: score ~ {TERMS} + (scale(age) | school)",
    "crossed groupings": f"model: score ~ {TERMS} + (1 | school) + (1 | job)",
    "`for_each`, 5 groups": "model: score ~ age + sex\nfor_each: {column: region}",
    "a dozen questions": LINEAR
    + "questions:\n"
    + "".join(
        f"- {{id: {number}, ask: 'Find $\\hat\\beta_{{{number}}}$.', {step}: true}}\n"
        for number, step in enumerate(["coefficients", "anova", "conditions", "bootstrap"] * 3, 1)
    ),
}
SIMULATION = """\
data: {rows: SCALE00, derive: {x: runif(SCALE00), y: 1 + x + rnorm(SCALE00)}}
model: y ~ x
simulation: {reps: 1000, redraw: [y]}
"""
# In a session, which has the libraries loaded already, it is the second call that a user waits for.
IN_PYTHON = """\
import statspec, sys, time
is_several = "for_each" in open(sys.argv[1]).read()
for _ in range(2):
    start = time.perf_counter()
    found = statspec.run_each(sys.argv[1]).values() if is_several else [statspec.run(sys.argv[1])]
    pages = [each.html for each in found]
open(sys.argv[2], "w").write(str(time.perf_counter() - start))
"""


def features(folder: Path) -> Iterator[Row]:
    for scale in (1, 10):
        written(folder / f"rows{scale}.csv", survey_data(scale * USUAL_ROWS))
    specs = {work: f"data: rowsSCALE.csv\n{spec}" for work, spec in FEATURES.items()}
    for work, text in (specs | {"`simulation`, 100 and 1,000 rows": SIMULATION}).items():
        commands, calls = [], []
        for scale in (1, 10):
            spec = written(folder / "spec.yaml", text.replace("SCALE", str(scale)))
            commands.append(str(run(build(spec))))
            run([sys.executable, "-c", IN_PYTHON, spec, folder / "seconds"])
            calls.append(f"{float((folder / 'seconds').read_text()):.2f} s")
        yield work, *commands, *calls
