"""From a design with random terms to its fit, and why there may be none."""

from statspec import limits
from statspec.formula import Design
from statspec.models import Fit, mixed
from statspec.problems import InputError, listing


def with_random_terms(ordinary: Fit, design: Design) -> mixed.MixedFit:
    terms = design.random
    try:
        return mixed.fit_mixed(ordinary, [mixed.RandomColumns(t.groups, t.effects.matrix()) for t in terms])
    except mixed.Confounded as error:
        last, written = terms[error.terms[-1]], [terms[index].written for index in error.terms]
        if error.with_fixed:
            cause = (
                f"the fixed terms already give each group of {last.label} its own coefficient, which leaves "
                f"{last.written} nothing to estimate. Keep {last.label} in only one of the two places."
            )
        elif len(written) > 1:
            cause = (
                f"the variances of {listing(written)} cannot be told apart, since these terms let the same "
                "effect vary among the same groups. Keep one of them."
            )
        else:
            cause = (
                f"the variances of {last.written} cannot be told apart. An effect can vary between groups "
                f"only if its predictor varies within them, and is no function of the term's others."
            )
        raise last.node.error(cause) from None
    except mixed.NoResidualVariance:
        raise InputError(
            f"the model fits {design.response.label} exactly within the groups, which leaves no residual "
            "variance to estimate. If each group has a single value of it, keep one row for each group and "
            "take the random term out."
        ) from None
    except mixed.TooManyCrossed:
        raise InputError(
            f"the groupings that cross the largest one have more than {limits.CROSSED_EFFECTS:,} effects, "
            'the limit. Take one out, or allow for it with "cluster" in a model without random terms.'
        ) from None
