"""Filtered historical simulation on the arch package's zero-mean GARCH(1,1) with Student-t errors.

Reads {"moves", "refits", "window", "probabilities"} as JSON on standard input. At each index in "refits" it fits the
"window" moves before it. Writes, for each move, the quantiles forecast from the moves before it, or null before the
first fit and after one that did not converge.
"""

import json
import sys
import warnings

import numpy as np
from arch import arch_model

warnings.simplefilter("ignore")
task = json.load(sys.stdin)
moves = np.array(task["moves"])
forecasts = [None] * len(moves)
for start, end in zip(task["refits"], task["refits"][1:] + [len(moves)]):
    past = moves[start - task["window"] : start]
    fit = arch_model(past, mean="Zero", dist="t", rescale=False).fit(disp="off", show_warning=False)
    if fit.convergence_flag != 0:
        continue
    omega, alpha, beta = fit.params.iloc[:3]
    residuals = np.quantile(fit.std_resid, task["probabilities"])
    variance = fit.conditional_volatility[-1] ** 2
    for index in range(start, end):
        variance = omega + alpha * moves[index - 1] ** 2 + beta * variance
        forecasts[index] = (np.sqrt(variance) * residuals).tolist()
json.dump(forecasts, sys.stdout, allow_nan=False)
