# Writes r_values.json: Rscript r_values.R
library(infer)
library(sandwich)

draws <- function(seed) {
  set.seed(seed)
  list(
    seed = seed,
    among_7 = sample(7, 12, replace = TRUE),
    order_9 = sample(9),
    order_1 = I(sample(1)),
    among_64 = sample(64, 12, replace = TRUE),
    among_32769 = sample(32769, 12, replace = TRUE),
    among_100000 = sample(100000, 12, replace = TRUE),
    end_of_order_70000 = tail(sample(70000), 12),
    signs = sample(c(-1, 1), 12, replace = TRUE)
  )
}

set.seed(3)
d <- data.frame(x = round(rnorm(30), 2), z = round(runif(30), 2))
d$y <- round(1 + 0.3 * d$x + d$z + rexp(30), 2)
f <- y ~ x * z
estimates <- function(fits, term) fits$estimate[fits$term == term]
shuffled <- function(...) {
  set.seed(12345)
  estimates(d |> specify(f) |> hypothesize(null = "independence") |> generate(40, "permute", ...) |> fit(), "x")
}
set.seed(12345)
cases <- estimates(d |> specify(f) |> generate(40, "bootstrap") |> fit(), "x")

# BCa and studentized limits from their definitions, by refitting.
slope <- function(rows) {
  m <- lm(f, d[rows, ])
  c(coef(m)[["x"]], sqrt(vcovHC(m, "HC1")["x", "x"]))
}
set.seed(7)
star <- replicate(500, slope(sample(30, replace = TRUE)))
hat <- slope(1:30)
jack <- sapply(1:30, function(i) slope(-i)[1])
a <- sum((mean(jack) - jack)^3) / (6 * sum((mean(jack) - jack)^2)^1.5)
z0 <- qnorm(mean(star[1, ] < hat[1]))
z <- z0 + qnorm(c(0.05, 0.95))
limits <- list(
  percentile = quantile(star[1, ], c(0.05, 0.95)),
  basic = 2 * hat[1] - quantile(star[1, ], c(0.95, 0.05)),
  bca = quantile(star[1, ], pnorm(z0 + z / (1 - a * z))),
  studentized = hat[1] - hat[2] * quantile((star[1, ] - hat[1]) / star[2, ], c(0.95, 0.05))
)

jsonlite::write_json(
  list(
    draws = lapply(c(12345, -7, 2147483647), draws), data = as.list(d), cases = cases,
    shuffle = shuffled(variables = x), shuffle_response = shuffled(), limits_90 = limits
  ),
  "r_values.json", digits = NA, auto_unbox = TRUE
)
