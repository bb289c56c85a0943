chosen <- function(result) glance(result)$label
misfit <- c(100, 40, 30, 25)

test_that("tables, vectors and several fits are accepted", {
  table <- data.frame(k = 1:4, sse = misfit, row.names = letters[1:4])
  expect_equal(chosen(hull(table, bound = "lower")), "b")
  expect_equal(chosen(hull(table, complexity = "k", fit = "sse", bound = "lower")), "b")
  expect_equal(augment(hull(table, fit = sse, bound = "lower"))$.selected, 1:4 == 2)
  named <- hull(complexity = 1:4, fit = misfit, labels = LETTERS[1:4], bound = "lower")
  expect_equal(chosen(named), "B")
  several <- hull(1:4, cbind(early = misfit, late = c(100, 70, 40, 38)), bound = "lower")
  expect_equal(chosen(several), c("model2", "model3"))
  expect_refusal(hull(1:4, misfit[1:2], bound = "lower"), "differ in length")
  expect_refusal(hull(1:4, misfit), "bound must be given")
  expect_false("chull" %in% getNamespaceExports("hullfire"))
})

test_that("fitted models are compared by log-likelihood, without a minimum gain", {
  models <- lapply(setNames(1:5, letters[1:5]), function(k) lm(mpg ~ poly(hp, k), mtcars))
  result <- hull(models)
  expect_identical(result$tables$models$fit, unname(sapply(models, logLik)))
  expect_equal(result$tables$models$complexity, 3:7)
  expect_equal(result$options$min_gain_percent, 0)
  expect_equal(chosen(result), "b")
  expect_refusal(hull(models$a), "as a list")
  expect_refusal(hull(c(models, list(f = loess(mpg ~ hp, mtcars)))), "f (of class loess)")
})

test_that("likelihoods that cannot be compared are refused", {
  expect_refusal(
    hull(list(lm(Ozone ~ Wind, airquality), lm(Ozone ~ Wind + Solar.R, airquality))),
    "numbers of cases (model1: 116; model2: 111)"
  )
  expect_refusal(hull(list(lm(mpg ~ wt, mtcars), lm(log(mpg) ~ wt, mtcars))), "responses")
})

test_that("mixed models and lavaan work", {
  sleep <- lme4::sleepstudy
  formulas <- c(
    Reaction ~ 1 + (1 | Subject), Reaction ~ Days + (1 | Subject),
    Reaction ~ Days + (Days | Subject)
  )
  expect_equal(chosen(hull(lapply(formulas, lme4::lmer, sleep, REML = FALSE))), "model2")
  restricted <- lapply(formulas, lme4::lmer, sleep)
  expect_refusal(hull(restricted), "REML = FALSE")
  expect_equal(nobs(quietly(hull(restricted[2:3]))), 2)

  factors <- c("f =~ x1 + x2 + x3 + x4 + x5 + x6", "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6")
  fits <- lapply(factors, lavaan::cfa, lavaan::HolzingerSwineford1939)
  expect_equal(
    as.data.frame(quietly(hull(fits)))$fit,
    sapply(fits, function(fit) unclass(lavaan::fitMeasures(fit, "logl"))[[1]])
  )
})
