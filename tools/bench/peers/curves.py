"""Density and the kernel means of a move and its square, by Python's binned estimators.

Usage: curves.py LEVELS.f64 JOB_JSON. Prints, by peer, the last window's curves and milliseconds per window.
"""
import json
import sys
import time

import numpy as np

levels = np.fromfile(sys.argv[1])
job = json.loads(sys.argv[2])
bandwidth, bins, points = job["bandwidth"], job["bins"], np.array(job["points"])
grid, spacing = np.linspace(*job["extent"], bins, retstep=True)


def at_points(grid, density, total, squares):
    density, total, squares = (np.interp(points, grid, each) for each in (density, total, squares))
    return density, total / density, squares / density


def numpy_binning():
    reach = int(5 * bandwidth / spacing)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) * spacing / bandwidth) ** 2) / np.sqrt(2 * np.pi) / bandwidth

    def fit(path, x, d):
        cell = (x * (1 / spacing) + (0.5 - grid[0] / spacing)).astype(np.intp)
        sums = (np.bincount(cell, weights, bins) for weights in (None, d, d * d))
        return at_points(grid, *(np.convolve(each / len(x), kernel, "same") for each in sums))

    return fit


def kdepy():
    from KDEpy import FFTKDE

    def smooth(x, weights):
        total = 1 if weights is None else weights.mean()
        return total * FFTKDE(bw=bandwidth).fit(x, weights).evaluate(grid)

    def fit(path, x, d):
        # Its weights must be positive, so the moves are lifted and the lift is taken off again.
        lift, density = -2 * d.min(), smooth(x, None)
        return at_points(grid, density, smooth(x, d + lift) - lift * density, smooth(x, d * d))

    return fit


def kramers_moyal():
    from kramersmoyal import km

    def gaussian(x, bw):  # its own gives NaN with current SciPy
        return np.exp(-0.5 * (x[:, 0] / bw) ** 2)

    def fit(path, x, d):
        (mass, first, second), (centres,) = km(path, bins=[bins], powers=2, kernel=gaussian, bw=bandwidth)
        density = mass / mass.sum() / (centres[1] - centres[0])
        return at_points(centres, density, first * density, 2 * second * density)

    return fit


results = {}
moves = np.diff(levels)
for name, prepare in {"NumPy binning": numpy_binning, "KDEpy": kdepy, "kramersmoyal": kramers_moyal}.items():
    try:
        fit = prepare()
    except ModuleNotFoundError:
        continue
    samples = []
    for repeat in range(job["repeats"] + 1):
        started = time.perf_counter()
        for end in range(len(moves) - job["refits"] + 1, len(moves) + 1):
            start = end - job["window"]
            curves = fit(levels[start : end + 1], levels[start:end], moves[start:end])
        samples.append(1e3 * (time.perf_counter() - started) / job["refits"])
    results[name] = {"curves": [each.tolist() for each in curves], "samples": samples[1:]}
print(json.dumps(results))
