"""Which test is printed, which checks it and which decides. This is chosen once for each model."""

from dataclasses import replace
from typing import Any, Generic, Literal, TypeVar

import numpy as np

from statspec import resampling
from statspec.arrays import Integers
from statspec.inference import (
    Alternative,
    Firth,
    JointMethod,
    JointTest,
    LikelihoodRatio,
    Method,
    SingleMethod,
    SingleWald,
    Wald,
)
from statspec.inference.methods.limit import InTheLimit, RatiosInTheLimit
from statspec.models import (
    Classical,
    Clustered,
    ContrastErrors,
    Covariance,
    Fit,
    Jackknife,
    Restriction,
    Sandwich,
)
from statspec.models.covariances.serial import Cosines, NeweyWest, default_lags
from statspec.models.separated_fit import SeparatedFit
from statspec.resampling import Draws, NullTest
from statspec.spec import ModelSpec
from statspec.structs import struct

CheckMethod = TypeVar("CheckMethod", SingleMethod, JointMethod)

Basis = Literal["classical", "robust", "cluster", "serial", "overdispersed", "penalized"]
# A check decides alone, or with the model's own test. Where it cannot be made, that test stands if the check
# was only to agree, and nothing is concluded otherwise.
Role = Literal["agrees", "needed", "alone"]

QUICK_REFITS = 20_000_000_000  # multiplications
BAND_POINTS = 200  # about as many as the plots of effects ask for


@struct
class Check(Generic[CheckMethod]):
    method: CheckMethod
    role: Role = "agrees"


@struct
class Tests:
    """What a kind of model offers where its rows are independent and its own variance is assumed."""

    table: Method  # as R prints it
    own: Method  # the best that takes the model at its word
    check: SingleMethod | None  # of one contrast
    joint_check: JointMethod | None = None  # if not HC3
    overdispersion: float | None = None  # the variance over the model's, where that is clearly above 1
    robust: str = "HC3"  # the covariance that is stored beside each test


@struct
class Methods:
    basis: Basis
    table: Method
    own: Method
    check: Check[SingleMethod] | None
    quick_check: Check[SingleMethod] | None  # for the many contrasts of a model too large for `check`
    joint_check: Check[JointMethod] | None
    covariance: Covariance  # the tables'
    trusted: Covariance  # the same, unless the data refute it
    bands: ContrastErrors  # for plots
    hc3: Wald | None  # stored beside each test, where rows are independent
    flips: "ClusterFlips | None" = None  # likewise, where they are clustered
    textbook: bool = False  # then the table's test decides, and a check can only raise a doubt
    overdispersion: float | None = None
    lags: int | None = None  # of Newey–West errors
    no_resampling: str = ""  # why the steps that resample cannot apply
    no_bootstrap: str = ""

    def affords_refits(self, coefficients: int) -> bool:
        """A refit takes some ten steps. Each is a pass over the design, or in Firth's one for each column."""
        fit = self.covariance.fit
        passes = 10 * (fit.p if self.basis == "penalized" else 1)
        return coefficients * passes * len(fit.y) * fit.p <= QUICK_REFITS

    def without_refits(self) -> "Methods":
        """Wald's tests and intervals in place of a likelihood's."""
        if isinstance(fit := self.covariance.fit, SeparatedFit):
            plain = InTheLimit(fit, "classical", lambda rest: Wald(Classical(rest)))
            table = plain if isinstance(self.table, RatiosInTheLimit) else self.table
            return replace(self, table=table, own=table, check=None, quick_check=None)
        if not isinstance(self.own, LikelihoodRatio):
            return self
        return replace(self, table=(wald := Wald(self.covariance)), own=wald)

    @property
    def assumes_variance(self) -> bool:
        """Whether the tables take the model's variance, and so its likelihood, as right."""
        return self.basis in ("classical", "overdispersed", "penalized")

    @property
    def trusts_variance(self) -> bool:
        """Whether the conclusions do too."""
        return self.basis in ("classical", "penalized")

    @property
    def assumes_independence(self) -> bool:
        """Of the rows, once the model has taken out what their groups share."""
        return self.hc3 is not None or self.assumes_variance


class RobustErrors:
    """The errors that do not take a QR `Fit` at its word. A kind with another fit overrides each."""

    def __init__(self, fit: Any) -> None:
        self.fit = fit

    def sandwich(self, name: str) -> Covariance:
        return Sandwich(self.fit, name)

    def clustered(self, groups: Integers) -> Covariance:
        return Clustered(self.fit, groups)

    def jackknife(self, groups: Integers) -> ContrastErrors:
        return Jackknife(self.fit, 2, groups)

    def flip_test(
        self, restriction: Restriction, draws: Draws, alternative: Alternative, groups: Integers
    ) -> NullTest | None:
        return resampling.null_tests(
            self.fit, [restriction], draws, alternative=alternative, clusters=groups
        )[0]


class ClusterFlips(JointMethod):
    """The clustered statistic, with its p-value from flipping whole clusters as the permutation step does."""

    name = "cluster-flips"

    def __init__(self, errors: RobustErrors, groups: Integers, draws: Draws) -> None:
        self.errors, self.groups, self.draws = errors, groups, draws
        self.covariance = errors.clustered(groups)
        self._known: dict[tuple[bytes, bytes, Alternative], float] = {}

    def joint_test(self, restriction: Restriction) -> JointTest:
        test = Wald(self.covariance).joint_test(restriction)
        return replace(test, p_value=self.p_value(restriction, "two-sided"), method=self.name)

    def p_value(self, restriction: Restriction, alternative: Alternative) -> float:
        if (key := (*restriction.key, alternative)) not in self._known:
            test = self.errors.flip_test(restriction, self.draws, alternative, self.groups)
            self._known[key] = test.p_value if test else np.nan
        return self._known[key]


def choose_methods(
    errors: RobustErrors,
    tests: Tests,
    spec: ModelSpec,
    clusters: Integers | None,
    draws: Draws,
    textbook: bool,
) -> Methods:
    if clusters is not None:
        return _as_asked(_for_clusters(errors, clusters, draws), textbook)
    return _as_asked(_for_rows(errors, tests, spec.covariance), textbook)


def wald_methods(
    basis: Basis,
    covariance: Covariance,
    check: Check[SingleMethod] | None,
    joint_check: Check[JointMethod] | None,
) -> Methods:
    """For rows that depend on each other. One covariance serves every table and plot."""
    return Methods(
        basis=basis,
        table=(table := Wald(covariance)),
        own=table,
        check=check,
        quick_check=None,
        joint_check=joint_check,
        covariance=covariance,
        trusted=covariance,
        bands=covariance,
        hc3=None,
    )


def series_methods(fit: Fit, order: Integers, lags: int | None, textbook: bool) -> Methods:
    """For rows that are one series in time, whatever the kind of model."""
    covariance = NeweyWest(fit, order, default_lags(fit.n) if lags is None else lags)
    cosines = Wald(Cosines(fit, order))
    methods = replace(
        wald_methods("serial", covariance, Check(cosines), Check(cosines)),
        lags=covariance.lags,
        no_resampling="it would take the rows as independent, and these are a series in time",
    )
    return _as_asked(methods, textbook)


def separated_methods(fit: SeparatedFit, robust: str | None) -> Methods:
    """R's tests fail here, so Firth's decides, under textbook inference too."""

    def with_errors(name: str) -> InTheLimit:
        return InTheLimit(fit, name, lambda rest: Wald(Sandwich(rest, name)))

    table, covariance = with_errors(robust) if robust else RatiosInTheLimit(fit), Classical(fit)
    firth = Firth(fit)
    return Methods(
        basis="penalized",
        table=table,
        own=table,
        check=Check(firth, "alone"),
        quick_check=Check(firth, "alone"),
        joint_check=Check(firth, "alone"),
        covariance=covariance,
        trusted=covariance,
        bands=covariance,
        hc3=with_errors("HC3"),
        no_bootstrap="under separation every resample is separated too, so its spread would be far too small",
    )


def _as_asked(methods: Methods, textbook: bool) -> Methods:
    return replace(methods, textbook=True, bands=methods.covariance) if textbook else methods


def _for_clusters(errors: RobustErrors, groups: Integers, draws: Draws) -> Methods:
    jackknife, flips = errors.jackknife(groups), ClusterFlips(errors, groups, draws)
    methods = wald_methods(
        "cluster", flips.covariance, Check(SingleWald(jackknife), "alone"), Check(flips, "needed")
    )
    return replace(methods, bands=jackknife if jackknife.affords(BAND_POINTS) else methods.bands, flips=flips)


def _for_rows(errors: RobustErrors, tests: Tests, robust: str | None) -> Methods:
    hc3 = Wald(errors.sandwich(tests.robust))
    role: Role = "alone" if tests.overdispersion else "agrees"
    covariance: Covariance = (
        hc3.covariance
        if robust == tests.robust
        else errors.sandwich(robust)
        if robust
        else Classical(errors.fit)
    )
    table, own = (Wald(covariance),) * 2 if robust else (tests.table, tests.own)
    basis: Basis = "robust" if robust else "overdispersed" if tests.overdispersion else "classical"
    trusted = hc3.covariance if basis == "overdispersed" else covariance
    joint = tests.check and (tests.joint_check or hc3)
    return Methods(
        basis=basis,
        table=table,
        own=own,
        check=Check(tests.check, role) if tests.check else None,
        quick_check=Check(hc3, role) if tests.check else None,
        joint_check=Check(joint, "agrees" if robust else role) if joint else None,
        covariance=covariance,
        trusted=trusted,
        bands=trusted,
        hc3=hc3,
        overdispersion=tests.overdispersion,
    )
