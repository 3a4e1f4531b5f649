# Writes the seeded data and the values that packages/gmm's tests compare against, with R's gmm and sandwich.
# From the repository's root: Rscript tools/oracles/gmm.R > packages/gmm/src/oracle.json
suppressMessages({library(gmm); library(sandwich); library(jsonlite)})
set.seed(1)
tight <- list(reltol = 1e-15, maxit = 5000)
maximise <- function(f, start) {
  for (round in 1:3) start <- optim(start, function(p) -f(p), control = tight)$par
  list(params = start, se = sqrt(diag(solve(optimHess(start, function(p) -f(p))))), logLikelihood = f(start))
}
summarise <- function(fit) list(params = unname(coef(fit)), se = unname(sqrt(diag(vcov(fit)))),
                                j = as.numeric(specTest(fit)$test[1]))

# An exponential regression with three instruments and autocorrelated errors.
n <- 200
x <- round(as.numeric(arima.sim(list(ar = 0.6), n)) / 2, 3)
y <- round(exp(0.5 + 0.8 * x) + as.numeric(arima.sim(list(ar = 0.5), n)) * (0.4 + 0.2 * abs(x)), 3)
curved <- function(p, d) (d[, 2] - exp(p[1] + p[2] * d[, 1])) * cbind(1, d[, 1], d[, 1]^2)
fit <- function(type, ...) summarise(gmm(curved, cbind(x, y), c(0.5, 0.8), type = type, centeredVcov = FALSE,
                                         crit = 1e-9, control = tight, ...))
types <- c("two-step" = "twoStep", iterated = "iterative", cue = "cue")
white <- lapply(types, fit, vcov = "MDS")
hac <- lapply(types, fit, vcov = "HAC", kernel = "Bartlett", bw = 5, prewhite = 0)

# A Poisson regression with a shared effect in each cluster of five.
cluster <- rep(1:40, each = 5)
counts <- rpois(n, exp(0.3 + 0.5 * x + rnorm(40, sd = 0.5)[cluster]))
poisson <- glm(counts ~ x, family = poisson, control = list(epsilon = 1e-14))
errors <- function(v) unname(sqrt(diag(v)))
gee <- list(params = unname(coef(poisson)), white = errors(sandwich(poisson)),
            clustered = errors(vcovCL(poisson, cluster = cluster, type = "HC0", cadjust = FALSE)),
            hac = errors(NeweyWest(poisson, lag = 4, prewhite = FALSE)))

# Empirical likelihood for a mean theta and a variance theta squared.
draws <- round(rexp(120, 1 / 2), 3)
paired <- function(p, d) cbind(d - p[1], d^2 - 2 * p[1]^2)
ratio <- function(g) 2 * sum(log(1 - g %*% getLamb(g, type = "EL", tol_lam = 1e-13, tol_obj = 1e-15, method = "Wu")$lambda))
best <- optimize(function(p) ratio(paired(p, draws)), c(1.5, 2.6), tol = 1e-10)
end <- function(range) uniroot(function(p) ratio(paired(p, draws)) - best$objective - qchisq(0.95, 1), range, tol = 1e-10)$root
empirical <- list(param = best$minimum, statistic = best$objective,
                  low = end(best$minimum + c(-0.5, 0)), high = end(best$minimum + c(0, 0.5)))

# Normal values, of which large ones are seen more often.
values <- round(rnorm(400, 1, 1), 3)
observed <- values[runif(400) < plogis(-0.5 + 1.2 * values)]
lost <- 400 - length(observed)
parametric <- maximise(function(p) {
  seen <- function(v) plogis(p[1] + 1.2 * v) * dnorm(v, p[2], p[3])
  sum(log(seen(observed))) + lost * log(1 - integrate(seen, -Inf, Inf, rel.tol = 1e-12)$value)
}, c(-0.5, 1, 1))
auxiliary <- maximise(function(p) {
  response <- plogis(p[1] + p[2] * observed)
  sum(log(response)) + lost * log(1 - p[3]) - ratio(cbind(response - p[3], observed^2 - 2)) / 2
}, c(-0.5, 1.2, length(observed) / 400))

cat(toJSON(list(x = x, y = y, counts = counts, draws = draws, observed = observed, missing = lost, white = white, hac = hac,
                gee = gee, empirical = empirical, parametric = parametric, auxiliary = auxiliary),
           auto_unbox = TRUE, digits = I(9)), "\n")
