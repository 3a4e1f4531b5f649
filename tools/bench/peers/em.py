# Normal mixtures by scikit-learn. Arguments: a file of doubles, components, window, refits, tolerance.
# With refits, the window slides and each fit starts from the last; with none, one cold fit is timed.
import json
import sys
import time

import numpy as np
from sklearn.mixture import GaussianMixture

values = np.fromfile(sys.argv[1]).reshape(-1, 1)
components, window, refits = map(int, sys.argv[2:5])

samples = []
for _ in range(3):
    model = GaussianMixture(
        components, covariance_type="spherical", tol=float(sys.argv[5]), reg_covar=0, max_iter=10_000,
        warm_start=True, random_state=0,
    )
    started = time.perf_counter()
    model.fit(values[:window])
    if refits:
        started = time.perf_counter()
    for first in range(1, refits + 1):
        model.fit(values[first : first + window])
    samples.append(1e3 * (time.perf_counter() - started) / max(refits, 1))
print(json.dumps({"logLikelihood": window * model.score(values[refits : refits + window]), "samples": samples}))
