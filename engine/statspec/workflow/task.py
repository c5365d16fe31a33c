"""What a step has to work with: its model, its levels and its draws."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from statspec import limits
from statspec.data import Dataset
from statspec.formula import Coefficient, Design, Term
from statspec.inference import level_name
from statspec.problems import InputError, Key, Notice, Problem, Problems
from statspec.resampling import Draws, default_reps
from statspec.spec import Spec, Steps
from statspec.workflow.model import Model

Found = TypeVar("Found")
Item = TypeVar("Item")

FEWEST_REPS = 1_000
ALL_WORKED, FIRST_WORKED, MOST_WORKED = 6, 4, 20
MOST_PANELS = 30


@dataclass(frozen=True, eq=False)
class Task:
    """A list of steps, from the top of the spec or from a question, as it applies to one model."""

    spec: Spec
    steps: Steps
    key: Key  # of `steps`
    data: Dataset
    model: Model
    models: tuple[Model, ...]  # all that the steps apply to
    all_models: dict[str, Model]  # of the spec, by name
    levels: tuple[float, ...]
    alpha: float
    resample: bool
    notices: dict[Notice, list[str]]  # each with the models that it is about

    @property
    def level(self) -> float:
        """The confidence level that sentences use: the one that goes best with alpha."""
        return min(self.levels, key=lambda level: abs(1 - self.alpha - level))

    @property
    def level_key(self) -> str:
        return level_name(self.level)

    def notice(self, code: str, message: str) -> None:
        self.notices.setdefault(Notice(code, message), []).append(self.model.name)

    def look_up(self, find: Callable[[Design], Found]) -> Found | None:
        """None if only other models have it. If none has, the largest model's error is raised."""
        with suppress(InputError):
            return find(self.model.design)
        *others, largest = sorted(self.models, key=lambda model: model.fit.p)
        for model in others:
            with suppress(InputError):
                find(model.design)
                return None
        find(largest.design)
        return None

    def find(self, names: Sequence[str], step: str) -> list[Term | Coefficient]:
        """Those of a step's `terms` that this model has."""
        problems, found = Problems(), []
        for index, name in enumerate(names):
            with problems.at(*self.key, step, "terms", index):
                found.append(self.look_up(lambda design, name=name: design.find(name)))  # type: ignore[misc]
        problems.raise_any()
        return [each for each in dict.fromkeys(found) if each]

    @property
    def draws(self) -> Draws:
        chosen, fit = self.spec.resampling, self.model.fit
        return Draws(chosen.reps or default_reps(fit.n, fit.p) or FEWEST_REPS, chosen.seed, chosen.rng)

    def draws_for(self, step: str, kept: int) -> Draws | None:
        """The draws of a step that keeps this many numbers a replicate, or None if it is left out."""
        fit = self.model.fit
        if self.draws.reps * kept > limits.REPLICATE_CELLS:
            message = (
                f"{self.draws.reps:,} reps of {kept:,} terms are more than the {limits.REPLICATE_CELLS:,} "
                f'replicates that {step} can keep. Lower "reps", or name fewer "terms".'
            )
            raise InputError(Problem(message, ("resampling", "reps")))
        if not (
            step in self.steps.model_fields_set or self.spec.resampling.reps or default_reps(fit.n, fit.p)
        ):
            self.notice(
                "resampling_skipped",
                f"With {fit.n:,} rows and {fit.p:,} coefficients, resampling is slow and is left out. To run "
                'it, name "bootstrap" or "permutation" in the spec, or set "reps".',
            )
            return None
        return self.draws if self.resample and not fit.perfect else None


def indices_of(found: Iterable[Term | Coefficient]) -> list[int]:
    """The positions of their columns in the design."""
    return [index for each in found for index in (each.indices if isinstance(each, Term) else [each.index])]


def worked(items: Sequence[Item], named: bool) -> Sequence[Item]:
    """Those that get prose as well as a line in a table."""
    return items[: MOST_WORKED if named or len(items) <= ALL_WORKED else FIRST_WORKED]
