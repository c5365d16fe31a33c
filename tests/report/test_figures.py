import re
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from statspec.report.figures import lettering, plot
from statspec.report.figures.layout import draw_panels
from statspec.report.figures.plot import Axis, Plot, boxes, scatter

LONG = "A label with $x^2$, <b>, & and \x00 体重 that goes on " * 4
values = st.lists(st.floats(-1e300, 1e300) | st.sampled_from([np.nan, np.inf, 1.0]), min_size=3, max_size=3)
sizes = st.sampled_from(["wide", "half", "third"])


def drawn(x, y, *layers, size="half"):
    return ElementTree.fromstring(draw_panels([Plot(x, y, layers, size)])[0])


def texts(svg):
    return [element.text for element in svg.findall("{*}text")]


def corners(path):
    steps = re.findall(r"[mlh](-?\d+) ?(-?\d+)?", path.get("d"))
    return np.cumsum([(int(x), int(y or 0)) for x, y in steps], axis=0)


def text_box(element):
    """Left, top, right and bottom, or None for slanted text."""
    x, y, size = (float(element.get(name)) for name in ("x", "y", "font-size"))
    width = lettering.width(element.text, size)
    before = width * {None: 0, "middle": 0.5, "end": 1}[element.get("text-anchor")]
    if "rotate(-90" in element.get("transform", ""):
        return x - 0.75 * size, y + before - width, x + 0.2 * size, y + before
    return (
        None if element.get("transform") else (x - before, y - 0.7 * size, x - before + width, y + 0.2 * size)
    )


def assert_legible(svg):
    limits = np.array(svg.get("viewBox").split()[2:], float)
    boxes = [box for box in map(text_box, svg.findall("{*}text")) if box]
    for points in [*map(corners, svg.findall("{*}path")), np.reshape(boxes, (-1, 2))]:
        assert ((points >= 0) & (points <= limits)).all()
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def test_a_point_stands_at_its_ticks():
    svg = drawn(Axis(limits=(0, 10)), Axis(limits=(100, 200)), plot.Points([4], [160], tone="fit"))
    [(x, y), _] = corners(svg.find("{*}path[@stroke='#0072b2']"))
    assert x == pytest.approx(float(svg.find("{*}text[.='4']").get("x")), abs=1)
    assert y == pytest.approx(float(svg.find("{*}text[.='160']").get("y")) - 27, abs=2)


@pytest.mark.parametrize(
    ("axis", "x", "expected"),
    [
        (Axis(whole=True), [2007, 2009], ["2007", "2008", "2009"]),
        (Axis(whole=True), [3, 3], ["2", "3", "4"]),
        (Axis("m"), [-2e-12, 2e-12], ["−2", "−1", "0", "1", "2", "m (× 10⁻¹²)"]),
        (Axis(dates=True), [0, 1096], ["1970", "1971", "1972", "1973"]),
        (Axis(dates=True), [0, 90], ["1970-01", "1970-02", "1970-03", "1970-04"]),
        (Axis("$a$ <b>\x07", ("x", "y")), [0, 1], ["x", "y", "$a$ <b>"]),
    ],
)
def test_what_an_axis_says(axis, x, expected):
    assert texts(drawn(axis, Axis(ticks=False), scatter(x, [0, 1]))) == expected


def test_a_long_label_keeps_its_factor():
    assert "(× 10¹²)" in texts(drawn(Axis(), Axis(LONG), scatter([0, 1], [0, 2e12]), size="third"))


@given(values, values, values, sizes, st.booleans(), st.booleans())
def test_any_values_are_drawn_legibly(x, y, z, size, dates, whole):
    layers = (
        plot.Points(x, y, label="points"),
        plot.Line(x, z),
        plot.Band(x, y, z),
        plot.Bars(x, y[:2]),
        plot.Rule(x[0], y[0]),
        plot.Ranges(x, y, y, z),
        plot.Flagged(x, y, ("1", "22", LONG)),
        boxes(y, [0, 0, 1], 2),
    )
    assert_legible(drawn(Axis("x", dates=dates), Axis("y", whole=whole), *layers, size=size))


@pytest.mark.parametrize("size", ["wide", "half", "third"])
@pytest.mark.parametrize("count", [1, 4, 500])
def test_long_and_many_names_fit(size, count):
    names = Axis(LONG, tuple(f"{LONG[: 3 + 9 * (n % 7)]} {n}" for n in range(count)))
    groups = [plot.Points([n], [n], tone=n, label=name) for n, name in enumerate(names.categories[:30])]
    assert_legible(drawn(names, Axis(LONG), *groups, size=size))


NAMES = [
    f"Household income in the year before {place} the survey was taken" for place in ("1", "2", "2 or 3", "X")
]


@pytest.mark.parametrize("size", ["third", "half", "wide"])
def test_long_names_that_differ_in_the_middle_stay_different(size):
    names = [name.replace(" ", "_") * 2 for name in NAMES]
    lines = tuple(plot.Line((0, 1), (0, 1), label=name) for name in names)
    figures = {
        "ticks": [Plot(Axis(categories=tuple(names)), Axis(ticks=False), (), size)],
        "legend": [Plot(Axis(ticks=False), Axis(ticks=False), lines[:3], size)],
        "titles": [Plot(Axis(name, ticks=False), Axis(ticks=False), (), size) for name in names],
    }
    for plots in figures.values():
        svgs = draw_panels(plots)
        labels = [
            "".join(text.itertext())
            for svg in svgs
            for text in ElementTree.fromstring(svg).iterfind("{*}text")
        ]
        assert len(set(labels)) == len(labels) >= 3
        assert all("…" in label for label in labels)
        for svg in svgs:
            assert_legible(ElementTree.fromstring(svg))


@given(
    st.lists(st.text("ab", min_size=30, max_size=60), min_size=2, max_size=4, unique=True),
    st.integers(60, 110),
)
def test_shortened_names_fit_and_differ(middles, room):
    names = [f"{'start' * 4}{middle}{'end' * 5}" for middle in middles]
    short = [lettering.shortened(name, room, among=names) for name in names]
    assert max(map(lettering.width, short)) <= room
    assert len(set(short)) == len(names)


def test_empty_layers_leave_only_the_axes():
    layers = scatter([], []), plot.Line([], []), plot.Band([], [], []), plot.Flagged([], []), boxes([], [], 0)
    assert len(drawn(Axis(), Axis(), *layers).findall("{*}path")) == 1


def test_limits_clip():
    x = np.linspace(-50, 50, 3000)
    layers = scatter(x, x), plot.Line(x, x**3), plot.Band(x, x - 9, x + 9), plot.Rule(y=40)
    assert_legible(drawn(Axis(limits=(0, 1)), Axis(limits=(0, 1)), *layers))


def test_a_figure_is_self_contained_and_ignores_the_users_settings():
    figure = Plot(Axis("x"), Axis("y"), (scatter([1, 2], [3, 4]), plot.Line([1, 2], [3, 4], dashed=True)))
    [svg] = draw_panels([figure])
    assert not re.search(r" id=|<style|href|url\(| width=", svg)
    with matplotlib.rc_context(
        {
            "text.usetex": True,
            "axes.autolimit_mode": "round_numbers",
            "path.simplify_threshold": 1.0,
            "_internal.classic_mode": True,
        }
    ):
        assert draw_panels([Plot(Axis(), Axis(), ()), figure])[1] == svg


def test_long_data_is_light_and_keeps_a_lone_outlier():
    x, y = np.random.default_rng(0).normal(size=(2, 300_000))
    x[0], y[0], y[1] = 9, 9, np.nan
    cloud = scatter(x, y)
    assert cloud.counts.sum() == len(x) - 1
    svg = drawn(Axis(limits=(-10, 10)), Axis(limits=(-10, 10)), cloud)
    [(x_alone, y_alone), _] = corners(drawn(*[Axis(limits=(-10, 10))] * 2, scatter([9], [9]))[0])
    assert np.abs(corners(svg[0]) - (x_alone, y_alone)).sum(axis=1).min() <= 2
    assert len(ElementTree.tostring(svg)) < 30_000


def test_boxes_match_numpys_quartiles_and_keep_the_extremes():
    random = np.random.default_rng(0)
    y, codes = random.standard_t(2, 9_001), random.choice([-1, 0, 2], 9_001)
    summaries = boxes(y, codes, 3).summaries
    assert [box.position for box in summaries] == [0, 2]
    for box in summaries:
        group = y[codes == box.position]
        lower, median, upper = np.quantile(group, [0.25, 0.5, 0.75])
        inside = group[(group >= 2.5 * lower - 1.5 * upper) & (group <= 2.5 * upper - 1.5 * lower)]
        assert (box.lower_quartile, box.median, box.upper_quartile) == pytest.approx((lower, median, upper))
        assert (box.low, box.high) == (inside.min(), inside.max())
        assert (box.outliers.min(), box.outliers.max()) == (group.min(), group.max())
