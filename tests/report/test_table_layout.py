import numpy as np
import pandas as pd
import pytest

from statspec.report.pdf import pdf_obstacle
from statspec.report.table_layout import Numeric, parts
from tests.workflow.helpers import run


def test_parts_repeat_the_first_column_and_keep_pairs_together():
    def headers(digits):
        pairs = [("name", ["x"]), None, *((header, Numeric(["1" * digits])) for header in "abcdef")]
        return [[column.header for column in part] for part in parts(pairs)]

    assert headers(5) == [["name", *"abcdef"]]
    assert headers(15) == [["name", *"abcd"], ["name", *"ef"]]


@pytest.mark.skipif(pdf_obstacle() is not None, reason="Pango is missing")
def test_no_table_or_equation_passes_the_margin():
    import weasyprint

    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(30, 3)) * [1e-12, 1e12, 1e8], columns=["tiny", "huge", "large"])
    frame["group"] = ["No formal qualification of any kind", "Upper_secondary" * 9] * 15
    question = {"id": "1", "explore": {"by": "group"}, "fit": True, "coefficients": True}
    analysis = run(frame, "tiny ~ .", confidence=[0.8, 0.9, 0.95, 0.99, 0.999], questions=[question])
    pages = [page._page_box for page in weasyprint.HTML(string=analysis.html).render().pages]
    excess = [
        box.position_x + box.width - page.content_box_x() - page.width
        for page in pages
        for box in page.descendants()
        if box.element_tag in ("table", "p")
    ]
    assert max(excess) < 1
