"""The coefficient tables as plain text."""

from statspec.report import numbers
from statspec.workflow import Results, Run

MOST_ROWS = 25


def coefficient_summary(results: Results) -> str:
    return "\n\n".join(_table(run) for run in results.runs.values() if "coefficients" in run.steps)


def _table(run: Run) -> str:
    task, digits = run.task, run.task.spec.report.digits
    names = list(run.steps["coefficients"])
    rows = [run.steps["coefficients"][name].decisive for name in names[:MOST_ROWS]]
    ends = [row.ci[task.level_key] for row in rows]
    columns = {
        "estimate": numbers.column([row.estimate for row in rows], digits),
        "std. error": numbers.column([row.std_error for row in rows], digits),
        "p-value": [numbers.p_value(row.p_value, task.alpha) for row in rows],
        f"{task.level_key}% interval": [" to ".join(numbers.together([e.low, e.high], digits)) for e in ends],
    }
    lines = [name.ljust(max(map(len, names[:MOST_ROWS]))) for name in ["", *names[:MOST_ROWS]]]
    for heading, cells in columns.items():
        width = max(map(len, [heading, *cells]))
        lines = [f"{line}  {cell:>{width}}" for line, cell in zip(lines, [heading, *cells], strict=True)]
    if len(names) > MOST_ROWS:
        lines.append(f"and {len(names) - MOST_ROWS:,} more")
    errors = task.model.decisive.kind
    title = " ".join(task.model.spec.formula.split()) + (
        "" if errors == "classical" else f"  ({errors} errors)"
    )
    return "\n".join([f"{task.model.name}: {title}" if len(task.all_models) > 1 else title, *lines])
