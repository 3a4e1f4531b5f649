# Density and the kernel means of a move and its square, by KernSmooth.
# Usage: curves.R LEVELS.f64 JOB_JSON. Prints the last window's curves and milliseconds per window.
suppressMessages({library(KernSmooth); library(jsonlite)})
args <- commandArgs(TRUE)
levels <- readBin(args[1], "double", file.size(args[1]) / 8)
job <- fromJSON(args[2])
moves <- diff(levels)

fit <- function(x, d) {
  smooth <- function(y) locpoly(x, y, degree = 0, bandwidth = job$bandwidth, gridsize = job$bins, range.x = job$extent)
  curves <- list(bkde(x, bandwidth = job$bandwidth, gridsize = job$bins, range.x = job$extent), smooth(d), smooth(d * d))
  lapply(curves, function(curve) approx(curve$x, curve$y, job$points, ties = "ordered")$y)
}

# Cutting a window out copies it in R, which is no part of the fit and is not timed.
samples <- sapply(0:job$repeats, function(repetition) {
  seconds <- 0
  for (end in length(moves) - job$refits + seq_len(job$refits)) {
    rows <- (end - job$window + 1):end
    x <- levels[rows]; d <- moves[rows]
    started <- Sys.time()
    curves <<- fit(x, d)
    seconds <- seconds + as.numeric(Sys.time() - started, units = "secs")
  }
  1e3 * seconds / job$refits
})
cat(toJSON(list(KernSmooth = list(curves = curves, samples = samples[-1])), digits = NA))
