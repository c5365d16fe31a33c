"""A case bootstrap as a NumPy loop over the normal equations: bootstrap_loop.py DATA.csv REPS"""

import sys
import time

import numpy as np
import pandas as pd

table = pd.read_csv(sys.argv[1])
y = table.pop("y").to_numpy()
X = np.ascontiguousarray(np.column_stack([np.ones(len(y)), table]))
rng, reps = np.random.default_rng(0), int(sys.argv[2])

start = time.perf_counter()
for _ in range(reps):
    drawn = rng.integers(len(y), size=len(y))
    resample = X[drawn]
    np.linalg.solve(resample.T @ resample, resample.T @ y[drawn])
print((time.perf_counter() - start) / reps)
