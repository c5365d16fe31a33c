# Writes reference.json. From the repository's root: Rscript tests/models/reference.R
suppressMessages({library(car); library(sandwich); library(lmtest)})

d <- na.omit(read.csv("analyses/examples/data/penguins.csv"))
d <- d[seq(1, nrow(d), by = 3), ]
d <- with(d, data.frame(
  mass = body_mass_g, flipper = flipper_length_mm, depth = bill_depth_mm, bill = bill_length_mm,
  species, sex, male = as.numeric(sex == "male"), count = body_mass_g %/% 25 %% 7,
  visits = year - 2006, site = paste(island, year)
))
tight <- glm.control(epsilon = 1e-13, maxit = 100)
# glm's weights lag one step behind its estimate; starting again from there removes the lag.
settled <- function(m) eval(bquote(update(m, start = .(unname(coef(m))))))
models <- list(
  ordinary = lm(mass ~ flipper + species * sex, d),
  weighted = lm(mass ~ flipper + species * sex, d, weights = 1 / depth^2, offset = 10 * bill),
  no_intercept = lm(mass ~ 0 + flipper + depth + bill, d),
  logistic = settled(glm(male ~ depth + bill + species, binomial, d, control = tight)),
  weighted_logistic = settled(glm(male ~ depth * bill, binomial, d, weights = visits, control = tight)),
  poisson = settled(glm(count ~ flipper + species * sex, poisson, d, offset = log(visits), control = tight))
)

exact_profile <- function(m, j, side) {
  X <- model.matrix(m)
  base <- if (is.null(m$offset)) 0 else m$offset
  excess <- function(b) {
    refit <- glm.fit(X[, -j], m$y, m$prior.weights, offset = base + b * X[, j], family = family(m), control = tight)
    refit$deviance - deviance(m) - qchisq(0.95, 1)
  }
  near <- suppressMessages(confint(m, j))[side]
  uniroot(excess, near + c(-0.02, 0.02) * sqrt(vcov(m)[j, j]), tol = 1e-12)$root
}

describe <- function(m) {
  is_glm <- inherits(m, "glm")
  s <- summary(m)
  terms <- attr(terms(m), "term.labels")
  V <- c(sapply(paste0("HC", 0:3), function(k) vcovHC(m, k), simplify = FALSE),
         list(cluster = vcovCL(m, d$site, type = "HC1")))
  m$call$start <- NULL
  small <- update(m, paste(". ~", attr(terms(m), "intercept"), "+", terms[1]))
  if (is_glm) small <- settled(small)
  robust_anova <- if (is_glm) Anova(m, vcov. = V$HC3, test.statistic = "Wald") else Anova(m, vcov. = V$HC3)
  first <- 1:5
  out <- list(
    names = names(coef(m)), coefficients = unname(coef(s)), aic = AIC(m), bic = BIC(m), deviance = deviance(m),
    std_errors = lapply(V, function(v) sqrt(diag(v))),
    residuals = quantile(if (is_glm) residuals(m) else weighted.residuals(m)),
    influence = unname(cbind(hatvalues(m), influence(m)$sigma, cooks.distance(m), rstandard(m))[first, ]),
    vif = as.matrix(suppressWarnings(suppressMessages(vif(m))))[, 1],
    alone = unname(tail(coef(summary(small)), 1)[, 1:2]),
    alone_hc3 = tail(sqrt(diag(vcovHC(small))), 1),
    robust_anova = robust_anova[terms, if (is_glm) "Chisq" else "F"],
    clustered_nested = waldtest(small, m, vcov = V$cluster, test = "F")$F[2]
  )
  if (is_glm) {
    p <- predict(m, d[first, ], se.fit = TRUE)
    c(out, list(
      ci = outer(seq_along(coef(m)), 1:2, Vectorize(function(j, side) exact_profile(m, j, side))),
      null_deviance = m$null.deviance, df_null = m$df.null, pearson = sum(residuals(m, "pearson")^2),
      anova1 = unname(as.matrix(anova(m, test = "Chisq")[-1, c(1, 2, 2, 5)])),
      anova2 = unname(as.matrix(Anova(m)[, c(2, 1, 1, 3)])),
      nested = unlist(anova(small, m, test = "Chisq")[2, 4:5]),
      predict = unname(family(m)$linkinv(p$fit + outer(p$se.fit, qnorm(c(0.5, 0.05, 0.95))))),
      curvature = anova(m, update(m, sprintf(". ~ . + I(%s^2)", terms[1])), test = "Rao")$Rao[2]
    ))
  } else {
    w <- if (is.null(weights(m))) rep(1, nrow(d)) else weights(m)
    e <- weighted.residuals(m)
    X <- model.matrix(m)
    excess <- e^2 - mean(e^2)  # as bptest has it, but on the weighted residuals
    c(out, list(
      ci = unname(confint(m)), sigma = s$sigma, r_squared = c(s$r.squared, s$adj.r.squared), f = s$fstatistic,
      anova1 = unname(as.matrix(anova(m)[terms, c(1, 2, 4, 5)])),
      anova2 = unname(as.matrix(Anova(m)[terms, c(2, 1, 3, 4)])),
      nested = unlist(anova(small, m)[2, 5:6]),
      predict = unname(predict(m, d[first, ], interval = "confidence", level = 0.9)),
      pi = unname(predict(m, d[first, ], interval = "prediction", level = 0.9, weights = w[first])[, 2:3]),
      loo = sqrt(weighted.mean((residuals(m) / (1 - hatvalues(m)))^2, w)),
      breusch_pagan = c(nrow(d) * sum(lm.fit(X, excess)$fitted.values^2) / sum(excess^2), ncol(X) - 1),
      correlations = unname(cov.wt(X[, tail(seq_len(ncol(X)), 3)], w, cor = TRUE)$cor),
      curvature = coef(summary(update(m, . ~ . + I(flipper^2))))["I(flipper^2)", 3:4]
    ))
  }
}

m <- models$ordinary
samples <- lapply(c(3:7, 11, 12, 111), function(n) head(d$mass, n))
reference <- c(lapply(models, describe), list(checks = list(
  bptest = unlist(bptest(m)[c("statistic", "p.value")]),
  durbin_watson = dwtest(m)$statistic,
  tukey = residualPlots(m, plot = FALSE)["Tukey test", ],
  greater = pt((coef(m)[2] - 10) / sqrt(vcov(m)[2, 2]), m$df.residual, lower.tail = FALSE),
  hypothesis = unlist(linearHypothesis(m, "speciesGentoo = 2 * flipper + 1")[2, 5:6]),
  shapiro = t(sapply(samples, function(x) unname(c(length(x), unlist(shapiro.test(x)[1:2]))))),
  qq = lapply(c(8, 12), function(n) sort(qqnorm(head(d$mass, n), plot.it = FALSE)$x)),
  auc = with(d, wilcox.test(depth[male == 1], depth[male == 0], exact = FALSE)$statistic / sum(male) / sum(1 - male))
)))
jsonlite::write_json(reference, "tests/models/reference.json", digits = I(12), auto_unbox = TRUE, pretty = TRUE)
