# Writes reference.json. Run from this folder: Rscript reference.R
library(car); library(sandwich); library(lmtest); library(jsonlite)
example <- function(name) read.csv(paste0("../../analyses/examples/data/", name, ".csv"))
p <- example("penguins"); v <- example("doctor-visits"); h <- example("households"); f <- example("firms")
v$health <- factor(v$health, c("excellent", "good", "fair", "poor"))
tight <- glm.control(epsilon = 1e-14)
ends <- function(x) list(low = unname(x[1]), high = unname(x[2]))

full <- lm(body_mass_g ~ flipper_length_mm + species + sex, p)
crossed <- lm(body_mass_g ~ flipper_length_mm * species + sex, p)
small <- lm(body_mass_g ~ flipper_length_mm, full$model)
gentoo <- update(crossed, data = transform(p, species = relevel(factor(species), "Gentoo")))
logged <- lm(log(body_mass_g) ~ log(flipper_length_mm) + sex, p)
shifted <- lm(log(visits + 1) ~ disease, v)
curved <- lm(food ~ poly(income, 2), h[-c(59, 138), ])
weighted <- lm(food ~ income, h, weights = mean(income) / income)
logistic <- glm(factor(sex) ~ bill_depth_mm + species, binomial, p, control = tight)
counts <- glm(visits ~ disease + health, poisson, v, control = tight)
firms <- lm(invest ~ value + capital, f)
hc3 <- vcovHC(counts, "HC3")

write_json(list(
  gentoo_slope = ends(confint(gentoo)["flipper_length_mm", ]),
  species_at_zero = linearHypothesis(crossed, c("speciesChinstrap", "speciesGentoo"))$F[2],
  type_2 = Anova(crossed)$F[1:4],
  robust_f = linearHypothesis(full, c("speciesChinstrap", "speciesGentoo"), white.adjust = "hc3")$F[2],
  alone = unname(coef(summary(small))[2, 1:2]),
  nested_f = anova(small, full)$F[2], small_aic = AIC(small),
  leave_one_out = sqrt(mean((resid(full) / (1 - hatvalues(full)))^2)),
  per_tenth = ends(100 * (1.1^confint(logged)[2, ] - 1)),
  shifted = ends(expm1(predict(shifted, data.frame(disease = 10), interval = "prediction")[2:3])),
  curved = unname(coef(curved)),
  weighted = ends(predict(weighted, data.frame(income = 2000), interval = "prediction",
                          weights = mean(h$income) / 2000)[2:3]),
  drop_one = drop1(logistic, test = "LRT")$LRT[2:3],
  chance = unname(predict(logistic, data.frame(bill_depth_mm = 18, species = "Adelie"), type = "response")),
  rate_ratio = ends(exp(coefci(counts, vcov. = hc3, df = df.residual(counts))["healthpoor", ])),
  clustered_f = waldtest(firms, vcov = vcovCL(firms, ~firm, type = "HC1"))$F[2],
  mass_by_species = unname(tapply(p$body_mass_g, p$species, sd, na.rm = TRUE)),
  correlation = cor(p$body_mass_g, p$flipper_length_mm, use = "complete.obs")
), "reference.json", digits = NA, auto_unbox = TRUE, pretty = TRUE)
