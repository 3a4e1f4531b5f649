# A daily history to one estimate: moments, the AR(1) fit, vol and kernel curves. With "all", also what else Driftline
# gives by default: Vasicek, CIR and CKLS by GMM, and a mixture of the moves.
args <- commandArgs(trailingOnly = TRUE)
rate <- read.csv(args[1], colClasses = c("Date", "numeric"))[[2]]
step <- 1 / 365
level <- head(rate, -1)
move <- diff(rate)

line <- .lm.fit(cbind(1, level), move)$coefficients
alpha <- -line[1] / line[2]
vol <- sqrt(mean(move^2) / step)
bandwidth <- bw.nrd0(rate)
density <- KernSmooth::bkde(rate, bandwidth = bandwidth)
drift <- KernSmooth::locpoly(level, move / step, bandwidth = bandwidth)
variance <- KernSmooth::locpoly(level, move^2 / step, bandwidth = bandwidth)

if (args[2] == "all") {
  conditions <- function(gamma) {
    function(theta, data) {
      error <- data[, 2] - theta[2] * (theta[1] - data[, 1]) * step
      excess <- error^2 - theta[3]^2 * data[, 1]^(2 * if (is.na(gamma)) theta[4] else gamma) * step
      cbind(error, error * data[, 1], excess, excess * data[, 1])
    }
  }
  for (gamma in c(0, 0.5, NA)) {
    start <- c(alpha, -line[2] / step, vol / mean(rate)^(if (is.na(gamma)) 0.5 else gamma), if (is.na(gamma)) 0.5)
    fit <- gmm::gmm(conditions(gamma), cbind(level, move), start, vcov = "iid", optfct = "nlminb")
  }
  suppressPackageStartupMessages(library(mclust))
  regimes <- Mclust(move, G = 1:3, modelNames = "V", verbose = FALSE)
}
cat(sprintf("[%.15g, %.15g, %.15g, %.15g]\n", mean(rate), sd(rate), alpha, vol))
