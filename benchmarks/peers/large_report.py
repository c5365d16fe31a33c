"""A fit, VIFs, influence and residual plots of a long file: large_report.py DATA.csv OUT.png"""

import sys

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from statsmodels.formula.api import ols

table = pd.read_csv(sys.argv[1])
names = [name for name in table if name != "y"]
fit = ols(f"y ~ {' + '.join(names)}", table).fit()
print(fit.summary())
print(np.linalg.inv(np.corrcoef(table[names], rowvar=False)).diagonal())

measures = fit.get_influence()
clouds = [(fit.fittedvalues, fit.resid), (measures.cooks_distance[0],), (measures.hat_matrix_diag,)]
clouds += [(table[name], fit.resid) for name in names]
figure = Figure(figsize=(15, 12))
first, *others = figure.subplots(5, 5).flat
first.hist(fit.resid, 50)
for axes, cloud in zip(others, clouds, strict=False):
    axes.plot(*cloud, ",")
figure.savefig(sys.argv[2])
