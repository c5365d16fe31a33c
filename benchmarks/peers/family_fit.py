"""One model's table and intervals by statsmodels: family_fit.py DATA.csv KIND"""

import sys

import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

table, terms = pd.read_csv(sys.argv[1]), "x1 + x2 + x3 + x4 + x5"
fits = {
    "weighted": lambda: smf.wls(f"y ~ {terms}", table, weights=table["w"]).fit(),
    "HC3": lambda: smf.ols(f"y ~ {terms}", table).fit(cov_type="HC3"),
    "clustered": lambda: smf.ols(f"y ~ {terms}", table).fit("pinv", "cluster", {"groups": table["group"]}),
    "logistic": lambda: smf.glm(f"passed ~ {terms}", table, family=sm.families.Binomial()).fit(),
    "poisson": lambda: smf.glm(f"count ~ {terms}", table, family=sm.families.Poisson()).fit(),
}
print(fits[sys.argv[2]]().summary())
