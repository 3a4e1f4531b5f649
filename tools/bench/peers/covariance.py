"""Times cvxcovariance on rows of moves: covariance.py FILE COLUMNS.

The model is the study's own script, run in this process so that imports are not timed. Prints the microseconds that a
row takes, and the last forecast's standard deviations.
"""

import contextlib
import io
import json
import runpy
import sys
import time
from pathlib import Path

import cvx.covariance.combination  # noqa: F401
import numpy as np

MODEL = str(Path(__file__).parents[2] / "studies/baskets/combined-ewma.py")
moves = np.fromfile(sys.argv[1]).reshape(-1, int(sys.argv[2]))
sys.stdin = io.StringIO(json.dumps(moves.tolist()))
start = time.perf_counter()
with contextlib.redirect_stdout(io.StringIO()):
    forecasts = runpy.run_path(MODEL)["forecasts"]
elapsed = time.perf_counter() - start
json.dump({"step": 1e6 * elapsed / len(moves), "sds": np.sqrt(np.diag(forecasts[-1])).tolist()}, sys.stdout)
