test_that("subsets finds the best model of each size, and predicts as lm does", {
  fit <- quietly(subsets(Fertility ~ ., swiss))
  best <- summary(leaps::regsubsets(Fertility ~ ., swiss))$rss
  models <- fit$tables$models
  expect_equal(as.vector(tapply(models$fit, models$complexity, min)), best)
  reference <- lm(reformulate(models$terms[[which(models$selected)]], "Fertility"), swiss)
  expect_equal(coef(fit), coef(reference))
  expect_equal(residuals(fit), residuals(reference))
  expect_equal(predict(fit, swiss[3:1, ]), predict(reference, swiss[3:1, ]))
})

test_that("pls predicts as the pls package does, from a matrix in a data frame", {
  spectra <- pls::gasoline
  fit <- quietly(pls(octane ~ NIR, spectra[1:50, ], components = 3, standardize = FALSE))
  reference <- pls::plsr(octane ~ NIR, 3, data = spectra[1:50, ])
  expect_equal(predict(fit, spectra[51:60, ]), drop(predict(reference, spectra[51:60, ], 3)))
})

test_that("pca has the loadings and scores of prcomp", {
  fit <- quietly(pca(~., USArrests, components = 2))
  reference <- prcomp(USArrests, scale. = TRUE)
  loadings <- t(t(reference$rotation) * reference$sdev)
  expect_equal(abs(coef(fit)[, "component2"]), abs(loadings[, 2]))
  expect_equal(abs(cor(augment(fit)$.component2, reference$x[, 2])), 1)
})

test_that("factors takes ordered factors as ratings, in the order of their levels", {
  words <- c("never", "rarely", "at times", "often")
  numbers <- as.data.frame(lapply(lavaan::HolzingerSwineford1939[7:12], cut, 4, labels = FALSE))
  ratings <- as.data.frame(lapply(numbers, function(codes) ordered(words[codes], words)))
  pearson <- quietly(factors(~., ratings, factors = 2, correlation = "pearson"))
  plain <- quietly(factors(numbers, factors = 2, correlation = "pearson"))
  expect_equal(coef(pearson), coef(plain))
  expect_equal(predict(pearson, droplevels(ratings[1:3, ])), predict(plain, numbers[1:3, ]))

  fit <- quietly(factors(ratings, factors = 2, correlation = "polychoric"))
  pairs <- fit$tables$correlations
  reference <- unclass(lavaan::lavCor(ratings))[cbind(pairs$variable, pairs$other)]
  expect_length(reference, choose(6, 2))
  expect_equal(pairs$correlation, reference, tolerance = 1e-4)
})

test_that("a new case's ordered factors are scored by the levels of the analysed data", {
  data <- transform(survey(), rating = ordered(cut(a + b, 4)))
  fit <- quietly(pls(y ~ a + w + rating, data))
  expect_equal(predict(fit, droplevels(data[2:3, ])), fitted(fit)[2:3])
})

test_that("a new case's reversed items are reversed within the range of the analysed data", {
  items <- transform(survey(), q1 = round(pnorm(a) * 4) + 1, q2 = round(pnorm(-y / 2) * 4) + 1)
  fit <- quietly(subsets(y ~ s + b + w, items, scales = list(s = c("q1", "-q2")), force = "s"))
  expect_equal(predict(fit, items[1:2, ]), fitted(fit)[1:2])
})

test_that("rkm adds each case's cluster", {
  fit <- quietly(rkm(iris, max_clusters = 3, clusters = 3, starts = 5))
  expect_equal(sort(as.vector(table(augment(fit)$.cluster))), c(38, 50, 62))
})

test_that("dominance averages what a predictor adds, and takes a factor as one", {
  fit <- quietly(dominance(Sepal.Length ~ Petal.Width + Species, iris, resamples = 200))
  r2 <- function(terms) summary(lm(reformulate(terms, "Sepal.Length"), iris))$r.squared
  added <- r2(c("Petal.Width", "Species")) - r2("Petal.Width")
  expect_equal(coef(fit)[["Species"]], (r2("Species") + added) / 2)
  expect_equal(dim(confint(fit)), c(2, 2))
})

test_that("every analysis is printed, tidied and plotted without a complaint", {
  data <- survey()
  fits <- quietly(list(
    fire(y ~ a + b + g, data, by = site, holdout = 0, resamples = 200),
    fire(y > 1 ~ a + b, data, model = "logistic", resamples = 200),
    hull(1:4, cbind(one = c(100, 40, 30, 25), two = c(9, 8, 3, 2)), bound = "lower"),
    subsets(Fertility ~ ., swiss), pls(Fertility ~ ., swiss), pca(USJudgeRatings),
    rkm(iris, max_clusters = 4, starts = 5), dominance(y ~ a + b + g, data, resamples = 0),
    relative_weights(y ~ a + b + g, data)
  ))
  # This device warns about every character that it cannot draw.
  withr::local_pdf(NULL)
  for (fit in fits) {
    expect_output(print(fit), fit$report$title, fixed = TRUE)
    expect_output(print(summary(fit)), "Conclusion")
    expect_gt(nrow(tidy(fit)), 0)
    expect_gt(nrow(glance(fit)), 0)
    expect_gt(nobs(fit), 0)
    expect_silent(plot(fit))
  }
  expect_equal(glance(fits[[2]])$statistic, fits[[2]]$tables$model$chi2[2])
  expect_match(fits[[1]]$figures$residuals_2$title, "south")
})
