"""Backtests GARCH with monthly refits on each column of an H.15 download: backtest.py FILE WINDOW.

The model is the study's own script, run in this process so that arch is imported once. Prints, for each column, the
number of days scored, the exceptions of the 1% and 99% quantiles, and the quantile loss in basis points.
"""

import contextlib
import io
import json
import runpy
import sys
from pathlib import Path

import numpy as np
import pandas as pd

MODEL = str(Path(__file__).parents[2] / "studies/garch/garch.py")
PROBABILITIES = np.array([0.01, 0.025, 0.05, 0.25, 0.5, 0.75, 0.95, 0.975, 0.99])
file, window = sys.argv[1], int(sys.argv[2])


def backtest(rates):
    moves = 100 * rates.diff()[rates.index.diff() <= pd.Timedelta(days=10)]
    months = moves.index.month.to_numpy()
    refits = [at for at in range(window, len(moves)) if at == window or months[at] != months[at - 1]]
    task = {"moves": moves.tolist(), "refits": refits, "window": window, "probabilities": PROBABILITIES.tolist()}
    sys.stdin = io.StringIO(json.dumps(task))
    with contextlib.redirect_stdout(io.StringIO()):
        forecasts = runpy.run_path(MODEL)["forecasts"]
    fitted = [at for at, quantiles in enumerate(forecasts) if quantiles]
    misses = moves.to_numpy()[fitted, None] - np.array([forecasts[at] for at in fitted])
    return {
        "days": len(moves) - window,
        "exceptions": [int((misses[:, 0] < 0).sum()), int((misses[:, -1] > 0).sum())],
        "loss": (misses * (PROBABILITIES - (misses < 0))).mean(),
    }


table = pd.read_csv(file, skiprows=5, index_col=0, parse_dates=True, na_values="ND")
json.dump([backtest(table[column].dropna()) for column in table], sys.stdout)
