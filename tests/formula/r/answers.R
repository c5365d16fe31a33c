# Writes R's answers for the formula tests. Run it in this folder: Rscript answers.R [GENERATED] [OUTPUT]
arguments <- commandArgs(trailingOnly = TRUE)
generated <- if (length(arguments) > 0) as.integer(arguments[1]) else 60
output <- if (length(arguments) > 1) arguments[2] else "answers.json"

set.seed(1)
d <- expand.grid(a = c("lo", "mid", "top"), b = c("U", "v"), flag = c(FALSE, TRUE), copy = 1:4)[1:3]
n <- nrow(d)
d <- data.frame(
  y = round(rnorm(n, 10), 2), x = round(runif(n, 1, 20), 2), z = round(rnorm(n), 3), k = rep(1:4, each = n / 4),
  `body mass` = round(runif(n, 2e3, 6e3)), gap = replace(round(runif(n, -3, 3), 1), c(8, 30), NA),
  day = as.Date("2019-11-20") + sample(400, n), d, check.names = FALSE
)
d$b[17] <- NA
write.csv(d, "sample.csv", row.names = FALSE, quote = FALSE)

operands <- c(
  "x", "z", "a", "b", "flag", "x", "z", "a", "b", "`body mass`", "day", "log(x)", "I(x^2)", "poly(z,2)", "scale(x)",
  "factor(k)", "I(z>0)", "relevel(a,ref='top')", "poly(x,2,raw=T)", "sqrt(x+1)", "I(x/2-mean(z))"
)
side <- function(depth) {
  if (depth == 0 || runif(1) < 0.15) return(sample(operands, 1))
  shapes <- c("%s+%s", "%s+%s", "%s*%s", "%s:%s", "(%s)/%s", "(%s)*(%s)", "(%s):(%s)", "(%s+%s+k)^2", "%s %%in%% %s")
  sprintf(sample(shapes, 1), side(depth - 1), side(depth - 1))
}
random_formula <- function() {
  ending <- sample(c("", "", "", "-1", "+0", "-x", "-a", "-a:b", "+gap"), 1)
  paste0(sample(c("y", "log(y)"), 1), "~", side(sample(3, 1, prob = c(1, 3, 2))), ending)
}

# Sums that weight each row differently stand for a column's values, which keeps the file small.
digest <- function(m) I(unname(colSums(m * sqrt(seq_len(nrow(m))))))
design <- function(text) {
  frame <- model.frame(as.formula(text), d, drop.unused.levels = TRUE)
  m <- model.matrix(terms(frame), frame)
  list(
    formula = text, terms = I(labels(terms(frame))), names = I(colnames(m)), assign = I(attr(m, "assign")),
    rows = nrow(m), sums = digest(m), full_rank = qr(m)$rank == ncol(m)
  )
}
designs <- lapply(readLines("formulas.txt"), design)
wanted <- length(designs) + generated
while (length(designs) < wanted) {
  text <- random_formula()
  # R lets a variable drop rows even when all its terms are removed.
  if (grepl("-a:b", text) && !grepl("\\bb\\b.*-a:b", text)) next
  answer <- design(text)
  if (length(answer$names) %in% 1:30) designs <- c(designs, list(answer))
}

expression <- function(text) {
  value <- rep_len(eval(str2lang(text), d), n)
  list(
    expression = text, label = deparse1(str2lang(text)), levels = if (is.factor(value)) I(levels(value)),
    values = head(if (is.numeric(value) || is.logical(value)) as.vector(value) else as.character(value), 18)
  )
}
expressions <- lapply(readLines("expressions.txt"), expression)

lines <- function(items) {
  json <- sapply(items, jsonlite::toJSON, auto_unbox = TRUE, digits = I(13), null = "null", na = "null")
  paste(json, collapse = ",\n")
}
cat('{"designs": [\n', lines(designs), '\n], "expressions": [\n', lines(expressions), "\n]}\n", sep = "", file = output)
