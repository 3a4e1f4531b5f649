# Normal mixtures by mclust's own EM routines. Arguments: a file of doubles, components, window, refits, tolerance.
# With refits, the window slides and each fit starts from the last; with none, one cold fit is timed.
suppressMessages({library(mclust); library(jsonlite)})
args <- commandArgs(TRUE)
values <- readBin(args[1], "double", file.size(args[1]) / 8)
components <- as.integer(args[2]); window <- as.integer(args[3]); refits <- as.integer(args[4])

samples <- sapply(1:3, function(repetition) {
  x <- values[1:window]
  # mclust's tolerance is relative to the log-likelihood, which is about 2 a row here.
  control <- emControl(tol = as.numeric(args[5]) / 2)
  started <- Sys.time()
  fit <<- meV(x, unmap(findInterval(x, quantile(x, seq_len(components - 1) / components))), control = control)
  if (refits > 0) started <- Sys.time()
  for (first in seq_len(refits)) fit <<- emV(values[first + 1:window], fit$parameters, control = control)
  1e3 * as.numeric(Sys.time() - started, units = "secs") / max(refits, 1)
})
cat(toJSON(list(logLikelihood = fit$loglik, samples = samples), auto_unbox = TRUE, digits = NA))
