"""Rolling CKLS by statsmodels, each fit started from the last. Arguments: a file of doubles, the window, the refits."""
import json
import sys
import time

import numpy as np
from statsmodels.sandbox.regression.gmm import GMM

window, refits = int(sys.argv[2]), int(sys.argv[3])
rates = np.fromfile(sys.argv[1])
# Moves are scaled to a year's variance, so that the optimiser sees moments of about unit size.
levels, moves = rates[:-1], np.diff(rates) * np.sqrt(252)


class Ckls(GMM):
    def momcond(self, params):
        alpha, beta, sigma, gamma = params
        x = self.exog[:, 0]
        e = self.endog - beta * (alpha - x) / np.sqrt(252)
        v = e**2 - sigma**2 * x ** (2 * gamma)
        return np.column_stack([e, e * (x - 5), v, v * (x - 5)])


def refit(first, start):
    rows = slice(first, first + window)
    model = Ckls(moves[rows], levels[rows, None], None, k_moms=4, k_params=4)
    # With as many moments as parameters, one step is the whole fit. The default gtol stops short of the root.
    fit = model.fit(start, maxiter=1, optim_method="bfgs", optim_args={"disp": 0, "gtol": 1e-7})
    return fit.params, fit.bse


params, _ = refit(0, np.array([5, 0.5, 0.13, 1.2]))
samples = []
for step in range(1, refits + 1):
    began = time.perf_counter()
    params, _ = refit(step, params)
    samples.append(1e6 * (time.perf_counter() - began))
print(json.dumps({"params": params.tolist(), "samples": samples}))
