"""cvxcovariance's combined iterated EWMA, with the half-lives and the window of its README.

Reads rows of moves as JSON on standard input. Writes, for each row, the covariance forecast from the rows before it,
or null during the warm-up.
"""

import json
import sys

import pandas as pd
from cvx.covariance.combination import from_ewmas

moves = pd.DataFrame(json.load(sys.stdin), dtype=float)
forecasts = [None] * (len(moves) + 1)
experts = from_ewmas(moves, [(10, 21), (21, 63), (63, 125)], min_periods_vola=20, min_periods_cov=20 + 3 * moves.shape[1])
for result in experts.solve(window=10):
    if result is not None:
        forecasts[result.time + 1] = result.covariance.to_numpy().tolist()
json.dump(forecasts[:-1], sys.stdout, allow_nan=False)
