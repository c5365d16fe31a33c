# Writes the R files that the tests read. Run it in this folder: Rscript make.R
plots <- data.frame(
  y = c(3.1, 4.9, NA, 8.2),
  n = c(1L, NA, 3L, 4L),
  size = factor(c("small", "large", NA, "medium"), c("small", "medium", "large")),
  grade = ordered(c("B", "A", "B", "C"), c("C", "B", "A")),
  town = c("Málaga", "NA", NA, "León"),
  code = c("01", "10", "2", "01"),
  wet = c(TRUE, FALSE, NA, TRUE),
  day = as.Date(c("2024-01-31", NA, "1969-12-31", "2024-03-01")),
  time = as.POSIXct("2024-01-31 12:30:00", tz = "UTC"),
  row.names = c("north", "east", "south", "west")
)
plots$z <- scale(1:4)
plots$notes <- list(1, "a", NULL, 1:2)
plots$vote <- haven::labelled(c(2, 1, 2, NA), c(yes = 1, no = 2))
other <- data.frame(u = 1:3, v = c(2, 4, 7))
twin <- other
fit <- lm(v ~ u, other)
saveRDS(plots, "plots.rds", compress = "xz")
double <- function(x) 2 * x
save(plots, double, other, twin, fit, file = "several.RData", compress = "bzip2")
saveRDS(tibble::as_tibble(other), "tibble.rds", version = 2)
saveRDS(1:3, "vector.rds")
saveRDS(1:2e9, "sequence.rds")
