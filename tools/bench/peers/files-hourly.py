"""Ticks to hourly estimates over the last 1,440 minutes: moments, the AR(1) fit, vol, and kernel curves.

Driftline also gives intervals, three GMM fits and regimes, which this leaves out.
"""
import json
import sys

import numpy as np
import polars as pl

WINDOW = 1440
STEPS_PER_YEAR = 365 * 1440

minutes = (
    pl.scan_csv(sys.argv[1], schema={"time": pl.Datetime("ms", "UTC"), "symbol": pl.String, "rate": pl.Float64})
    .group_by("symbol", pl.col("time").dt.truncate("1m"))
    .agg(pl.col("rate").last())
    .sort("time")
    .collect()
)

estimates = []
for series in minutes.partition_by("symbol"):
    series = series.upsample("time", every="1m").fill_null(strategy="forward")
    rates = series["rate"].to_numpy()
    for end in np.flatnonzero(series["time"].dt.minute().to_numpy() == 59) + 1:
        window = rates[max(0, end - WINDOW) : end]
        level, move = window[:-1], np.diff(window)
        mean, sd = window.mean(), window.std(ddof=1)
        centred = level - level.mean()
        slope = centred @ move / (centred @ centred)
        grid = np.linspace(window.min(), window.max(), 41)
        bandwidth = 1.06 * sd * len(window) ** -0.2
        weights = np.exp(-0.5 * ((grid[:, None] - level) / bandwidth) ** 2)
        mass = weights.sum(axis=1)
        estimates.append(
            {
                "mean": mean,
                "sd": sd,
                "median": np.median(window),
                "alpha": level.mean() - move.mean() / slope,
                "vol": np.sqrt(move @ move / len(move) * STEPS_PER_YEAR),
                "density": (mass / (len(level) * bandwidth * np.sqrt(2 * np.pi))).tolist(),
                "drift": (weights @ move / mass * STEPS_PER_YEAR).tolist(),
                "volCurve": np.sqrt(weights @ move**2 / mass * STEPS_PER_YEAR).tolist(),
            }
        )
print(json.dumps(estimates))
