# Rolling CKLS by R's gmm, each fit started from the last. Arguments: a file of doubles, the window, the number of refits.
suppressMessages({library(gmm); library(jsonlite)})
args <- commandArgs(TRUE)
window <- as.integer(args[2])
refits <- as.integer(args[3])
rates <- readBin(args[1], "double", window + refits + 1)
rows <- cbind(head(rates, -1), diff(rates) * sqrt(252))

# Moves are scaled to a year's variance, so that the optimiser sees moments of about unit size.
moments <- function(p, data) {
  x <- data[, 1]
  e <- data[, 2] - p[2] * (p[1] - x) / sqrt(252)
  v <- e^2 - p[3]^2 * x^(2 * p[4])
  cbind(e, e * (x - 5), v, v * (x - 5))
}
refit <- function(from, start) coef(gmm(moments, rows[from + 1:window, ], start, vcov = "MDS", optfct = "nlminb"))

params <- refit(0, c(5, 0.5, 0.13, 1.2))
samples <- numeric(refits)
for (step in 1:refits) {
  began <- Sys.time()
  params <- refit(step, params)
  samples[step] <- 1e6 * as.numeric(Sys.time() - began, units = "secs")
}
cat(toJSON(list(params = unname(params), samples = samples), digits = I(10)))
