"""The tables for a paper as plain text, which each file format then sets."""

from collections.abc import Iterator, Sequence

from statspec.report.exports import cells
from statspec.report.templating import built_in, plain_text
from statspec.report.variables import variables_for
from statspec.spec import CompareOptions
from statspec.structs import struct
from statspec.workflow import Results
from statspec.workflow.analysis import one_blas_thread
from statspec.workflow.context import Context
from statspec.workflow.model_table import ModelColumn, table_columns
from statspec.workflow.sample_table import SampleTable

WIDTH = 68  # in digits, what a page has room for beside the labels
GAP, WRAPPED = 3, 12


@struct
class Table:
    """The first row is the header, and the first cell of a row its label."""

    caption: str
    rows: list[tuple[str, ...]]
    widths: list[int]  # in digits, of the columns after the first


def paper_tables(results: Results) -> list[Table]:
    """Those of each `explore` and `compare`. Where nothing compares the models, they have their own."""
    runs, top = [results.shared, *results.questions.values()], results.shared.context
    tables = [part for run in runs if "explore" in run.steps for part in _sample(run.steps["explore"].sample)]
    compared = [run for run in runs if "compare" in run.steps]
    for run in compared:
        tables += _models(results, run.context, run.steps["compare"].columns, run.options["compare"])
    if results.models and not compared:
        options = CompareOptions()
        with one_blas_thread():
            columns = table_columns([top.on(model) for model in results.models.values()], options)
        tables += _models(results, top, columns, options)
    return tables


def _sample(sample: SampleTable) -> Iterator[Table]:
    seen = variables_for(sample.context, built_in(), [])
    caption = plain_text(seen["say"].sample_caption(sample))
    return _in_parts(caption, cells.sample(seen["words"], sample, seen["digits"]))


def _models(
    results: Results, context: Context, columns: Sequence[ModelColumn], options: CompareOptions
) -> Iterator[Table]:
    seen = variables_for(context, built_in(), [])
    notes = [
        variables_for(each.task, built_in(), [])["say"].column_note(
            each, results.doubts_independence(each.model)
        )
        for each in columns
    ]
    caption = plain_text(seen["say"].models_caption(columns, options.has_intervals, notes))
    return _in_parts(caption, cells.models(columns, options.has_intervals, seen["digits"]))


def _in_parts(caption: str, columns: cells.Columns) -> Iterator[Table]:
    """As many tables as it takes to fit the page, each with the labels."""
    labels, *rest = ([header, *own] for header, own in columns)
    widths = [max(min(len(header), WRAPPED), *map(len, own)) + GAP for header, *own in rest]
    start = 0
    for stop in range(1, len(rest) + 1):
        if stop == len(rest) or sum(widths[start : stop + 1]) > WIDTH:
            rows = list(zip(labels, *rest[start:stop], strict=True))
            yield Table("The table above, continued." if start else caption, rows, widths[start:stop])
            start = stop
