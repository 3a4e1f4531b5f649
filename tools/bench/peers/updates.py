"""River's running statistics, one row at a time, on the doubles in the file named. Prints answers and ns a row."""

import json
import sys
import time
from array import array

from river import stats

rates = array("d")
with open(sys.argv[1], "rb") as file:
    rates.frombytes(file.read())
rates = rates.tolist()
rows = [(level, following - level) for level, following in zip(rates, rates[1:])]


def moments():
    kurtosis = stats.Kurtosis()
    update = kurtosis.update
    for rate in rates:
        update(rate)
    return kurtosis.get()


def ar1():
    covariance, variance = stats.Cov(), stats.Var()
    update_covariance, update_variance = covariance.update, variance.update
    for level, move in rows:
        update_covariance(level, move)
        update_variance(level)
    return covariance.get() / variance.get()


def measure(work):
    answer, samples = work(), []
    for _ in range(5):
        start = time.perf_counter_ns()
        work()
        samples.append((time.perf_counter_ns() - start) / len(rates))
    return {"answer": answer, "samples": samples}


print(json.dumps({"moments": measure(moments), "ar1": measure(ar1)}))
