"""statsmodels' batch fit of two zero-mean regimes that differ in variance.

Reads a JSON list of paths of moves on standard input. Writes, for each path, whether the wider regime's filtered
probability is over a half at each move.
"""

import json
import sys
import warnings

import numpy as np
from statsmodels.tsa.regime_switching.markov_regression import MarkovRegression

warnings.simplefilter("ignore")
states = []
for moves in json.load(sys.stdin):
    fit = MarkovRegression(np.array(moves), k_regimes=2, trend="n", switching_variance=True).fit(disp=False)
    wider = np.argmax(fit.params[-2:])
    states.append((fit.filtered_marginal_probabilities[:, wider] > 0.5).tolist())
json.dump(states, sys.stdout)
