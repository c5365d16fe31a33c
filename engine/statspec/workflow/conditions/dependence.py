"""Dependence between rows that a model's standard errors do not allow for."""

from collections.abc import Iterator

import numpy as np

from statspec import diagnostics, frequencies
from statspec.arrays import Floats, Integers
from statspec.data.identifiers import may_name_a_quantity, names_a_time, names_a_unit
from statspec.data.unused import Candidate, candidates
from statspec.diagnostics import Sharing
from statspec.structs import struct
from statspec.ties import just_above, largest_first
from statspec.workflow.doubts import Doubt
from statspec.workflow.interpretation.meaning import roots_of
from statspec.workflow.model import Model

CLEAR = 0.002  # a p-value, shared among the columns that are tried
NOTABLE = 1.2  # a variance over that of independent rows
# Fewer groups are an ordinary category, which the model may leave out as it does any other predictor.
FEWEST_NAMED_UNITS, FEWEST_UNITS = 5, 15
TOGETHER = 0.75  # the share of rows that have the level of the row before
REPEATED = 0.8  # distinct ids over rows
MISPLACED = 0.1  # the share of steps that may go the wrong way in a file that was sorted by hand, or in parts
DRIFTING = 0.5  # a predictor's own Durbin–Watson statistic


@struct
class Serial:
    column: str | None  # that orders the rows, if the file's order does not
    durbin_watson: float
    drifts: bool  # the residuals may be a random walk, which no standard error allows for
    is_checked: bool = False  # the neighbours are in one group, and the check leaves out whole groups


@struct
class Units:
    column: str
    count: int | None  # unless only the first rows were read
    correlation: float | None  # of two residuals in one unit, if that is the evidence
    is_absorbed: bool = False


@struct
class Dependence:
    serial: Serial | None = None
    units: Units | None = None

    def doubts(self) -> Iterator[Doubt]:
        if self.units:
            yield Doubt("repeated_units", vars(self.units))
        elif self.serial:
            yield Doubt(
                "serial_in_groups" if self.serial.is_checked else "autocorrelation", vars(self.serial)
            )


def are_alike(durbin_watson: float, n: int) -> bool:
    """With independent rows the statistic is near 2, with a standard deviation near 2/√n."""
    return bool(just_above(durbin_watson) < 2 - max(6 / n**0.5, 0.2))


def find_dependence(model: Model, bent: list[str]) -> Dependence:
    """`bent` names the predictors along which the model's form is in doubt."""
    if model.spec.cluster:
        return Dependence()
    responses = (*model.design.response.columns, *model.data.frequency_columns)
    columns = list(candidates(model.data, model.design.rows, {*responses, *roots_of(model, responses)}))
    if model.methods.assumes_independence:
        serial, units = _serial(model, columns, bent), _within_absorbed(model) or _units(model, columns)
        # The years of one series share their residuals too, and then time is the better account.
        is_series = serial and serial.column and not (units and names_a_unit(units.column))
        return Dependence(serial) if is_series else Dependence(serial, units)
    serial = _serial(model, columns, [])
    unheeded = serial and serial.column and not model.spec.time
    return Dependence(serial if serial and (serial.drifts or unheeded) else None)


def _serial(model: Model, columns: list[Candidate], bent: list[str]) -> Serial | None:
    def along(name: str | None, order: Integers) -> Serial | None:
        statistic = diagnostics.durbin_watson(model.qr.residuals[order])
        # n (1 − ρ), against about its 5% point for unrelated random walks (Phillips and Ouliaris, 1990).
        drifts = len(order) * statistic / 2 < 14 + 6 * min(len(model.design.variables), 5) and statistic < 1
        found = Serial(name, statistic, drifts, _is_checked(model, order))
        return found if are_alike(statistic, len(order)) else None

    if not model.has_order:
        return None
    if model.time_order is not None and model.spec.time:
        return along(model.spec.time, model.time_order)
    for column in columns:
        if (order := column.order_in_time()) is not None and (found := along(column.name, order)):
            in_file_order = bool((np.diff(order) > 0).all())
            return along(None, order) if in_file_order and model.time_order is not None else found
    found = along(None, np.arange(model.n))
    return found if found and not _sorting_explains(model, columns, bent) else None


def _is_checked(model: Model, order: Integers) -> bool:
    if model.clusters is None or not model.methods.check:
        return False
    return int(np.count_nonzero(np.diff(model.clusters[order]))) < min(
        2 * model.independent_units, model.n / 2
    )


def _sorting_explains(model: Model, columns: list[Candidate], bent: list[str]) -> bool:
    """Sorting by the response, a measurement, a rank or a category makes neighbours alike."""
    steps = np.diff(model.qr.y)
    in_cell = np.ones(len(steps), bool)  # of the categories whose rows lie together
    for column in columns:
        if column.count < FEWEST_UNITS and len(column.rows) == model.n:
            stays = np.diff(column.codes) == 0
            in_cell &= stays | (stays.mean() < TOGETHER)
    in_cell |= in_cell.mean() <= 0.5
    if _go_one_way(steps[in_cell]):
        return True
    # A growing series is nearly in order too, and misleads beside a predictor that drifts.
    if not _has_drifting_predictor(model, columns):
        measured = (np.diff(each.codes) for each in columns if _is_measurement(each, model))
        if _go_one_way(steps[in_cell], MISPLACED) or any(_go_one_way(each[in_cell]) for each in measured):
            return True
    for column in columns:
        codes, residuals = column.codes + 1, model.qr.residuals[column.rows]
        if (column.name in bent or column.name.casefold() == "rank") and _go_one_way(np.diff(codes)):
            return True
        if column.count < FEWEST_UNITS and np.count_nonzero(np.diff(codes)) < 3 * column.count:
            within = residuals - frequencies.group_means(codes, residuals)[codes]
            if not are_alike(diagnostics.durbin_watson(within), len(within)):
                return True
    return False


def _has_drifting_predictor(model: Model, columns: list[Candidate]) -> bool:
    used = roots_of(model, model.design.columns)
    ranks = (each.codes for each in columns if each.name in used and each.count >= FEWEST_UNITS)
    return any(diagnostics.durbin_watson(each - each.mean()) < DRIFTING for each in ranks)


def _is_measurement(column: Candidate, model: Model) -> bool:
    """Fractions with ties, which no clock has."""
    has_ties = 2 < column.count < len(column.rows) == model.n
    return has_ties and not column.holds_labels and not names_a_time(column.name)


def _units(model: Model, columns: list[Candidate]) -> Units | None:
    absorbed = {*model.kind.fixed_groups(model), *model.design.grouping_columns}
    used = roots_of(model, model.design.columns)
    tried = [
        (column, shared)
        for column in columns
        if not (column.name in absorbed or (column.name in used and not column.is_named_as_unit))
        and (shared := _shared_within(model, column))
    ]
    clear = [
        (column, shared)
        for column, shared in tried
        if _is_clear(shared, len(tried), NOTABLE) and column.column is not None
    ]
    if clear := [pair for pair in clear if pair[0].is_named_as_unit] or clear:
        column, shared = clear[largest_first([each.correlation for _, each in clear])[0]]
        count = column.count if len(column.rows) == model.qr.row_count else None
        return Units(column.name, count, min(shared.correlation, 1.0))
    name, count = model.data.id_name, distinct_ids(model)
    return Units(name, count, None) if name and count and name not in (*used, *absorbed) else None


def _shared_within(model: Model, column: Candidate) -> Sharing | None:
    """None for a column that does not look like the names of units."""
    fewest = FEWEST_NAMED_UNITS if column.is_named_as_unit else FEWEST_UNITS
    if not column.holds_labels or not fewest <= column.count < REPEATED * len(column.rows):
        return None
    known = column.codes >= 0
    residuals, codes = model.qr.single_residuals[column.rows[known]], column.codes[known]
    frequency = frequencies.among(model.frequency, column.rows[known])
    if column.holds_numbers and may_name_a_quantity(column.name) and not _are_regular(codes):
        return None
    if column.holds_numbers and not column.is_named_as_unit and not _are_arbitrary(residuals, codes):
        return None
    return diagnostics.sharing(residuals - frequencies.mean(residuals, frequency), codes, frequency)


def _are_arbitrary(residuals: Floats, codes: Integers) -> bool:
    """Whether numbers only name groups. Those that measure something have like means at like values."""
    return (
        _are_regular(codes)
        and diagnostics.durbin_watson(frequencies.group_means(codes, residuals) - residuals.mean()) > 1.2
    )


def _are_regular(codes: Integers) -> bool:
    """The rows of a numbered unit lie together or are equally many, as those of a measurement seldom are."""
    sizes, runs = np.bincount(codes), 1 + np.count_nonzero(np.diff(codes))
    return bool(runs == len(sizes) or sizes.min() == sizes.max())


def _within_absorbed(model: Model) -> Units | None:
    """An effect removes what a group's errors share, but not a likeness that a predictor follows too."""
    fit = model.qr
    for name, codes in model.kind.fixed_groups(model).items():
        if (count := int(codes.max()) + 1) >= FEWEST_NAMED_UNITS:
            # Removing a mean makes the scores of m rows agree anyway, by a factor of m / (m − 1).
            allowance = fit.n / (fit.n - count)
            scores = (column * fit.residuals / fit.counts for column in fit.q.T)
            found = (diagnostics.sharing(each, codes, fit.frequency) for each in scores)
            if any(_is_clear(each, fit.p, NOTABLE * allowance) for each in found):
                return Units(name, count, None, is_absorbed=True)
    return None


def distinct_ids(model: Model) -> int | None:
    """Where the `id` column shows repeated measures."""
    if model.data.labels is None or model.data.id_name is None:
        return None
    labels = model.data.labels.iloc[model.design.rows].dropna()
    if (distinct := labels.nunique()) in (term.count for term in model.design.random):
        return None
    return distinct if 1 < distinct < REPEATED * len(labels) else None


def _is_clear(shared: Sharing, tried: int, notable: float) -> bool:
    return shared.p_value < CLEAR / tried and shared.design_effect > just_above(notable)


def _go_one_way(steps: Floats | Integers, misplaced: float = 0) -> bool:
    return bool(min(np.sum(steps > 0), np.sum(steps < 0)) <= misplaced * np.count_nonzero(steps))
