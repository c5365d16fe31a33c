"""A drawer's second process: answers each pickled call on its input with the call's value."""

import gc
import pickle
import sys


def main() -> None:
    gc.disable()  # imports make no garbage, and looking for it is a tenth of their time
    from statspec.report.figures.layout import draw_panels
    from statspec.report.figures.plot import Axis, Line, Plot

    draw_panels([Plot(Axis("x"), Axis("y"), (Line((0, 1), (0, 1)),))])  # loads the fonts
    if "pdf" in sys.argv:
        from statspec.report.pdf import pdf_obstacle, to_pdf

        if not pdf_obstacle():
            to_pdf("<table><td>1")  # WeasyPrint loads much of what it needs only as it first prints
    gc.freeze()
    gc.set_threshold(1_000_000)  # or the reply would wait for a search through all of a PDF's layout
    gc.enable()
    while True:  # until the input closes and raises EOFError, which nobody hears
        work, arguments = pickle.load(sys.stdin.buffer)
        sys.stdout.buffer.write(pickle.dumps(work(*arguments)))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
