small <- function(...) hull(1:4, c(100, 40, 30, 25), bound = "lower", ...)

test_that("R's random numbers are left alone", {
  set.seed(7)
  before <- .Random.seed
  small()
  expect_identical(.Random.seed, before)
  rm(".Random.seed", envir = globalenv())
  small()
  expect_false(exists(".Random.seed", globalenv()))
})

test_that("errors and warnings are classed and use R's spelling", {
  error <- expect_error(
    fire(mpg ~ wt, mtcars, holdout = 0, second_opinion = TRUE), "with holdout = 0",
    class = "hullfire_error"
  )
  expect_equal(error$option, "second_opinion")
  warning <- tryCatch(hull(1:4, 1:4, bound = "lower"), hullfire_warning = identity)
  expect_match(conditionMessage(warning), "bound = \"upper\"")
})

test_that("no argument is ignored", {
  expect_refusal(fire(mpg ~ wt, mtcars, weights = hp), "Did you mean weight?")
  expect_refusal(fire(mpg ~ wt, mtcars, weight = hp), "in quotes")
  expect_refusal(fire(mpg ~ wt, mtcars, 0.3), "without a name")
  expect_refusal(pca(mtcars, by = "cyl"), "does not support the argument by")
  expect_refusal(fire(mpg ~ wt, mtcars, seed = NA), "seed must be")
  expect_refusal(fire(mpg ~ wt, mtcars, reliability = c(wt = 0.8, wt = 0.9)), "name of its own")
})

test_that("a missing or broken engine is met with what to run", {
  for (python in c(tempfile(), file.path(R.home("bin"), "Rscript"))) {
    withr::local_options(hullfire.python = python)
    expect_error(small(), "hullfire r install", class = "hullfire_engine_error")
  }
})

test_that("an engine of another version is met with what to run", {
  replies <- c("hullfire-job 1\n{\"hullfire\": \"0.0.1\"}\n", "hullfire-job 2\n{}\n")
  for (reply in replies) {
    withr::local_options(hullfire.engine = function(message) charToRaw(reply))
    expect_error(small(), "version.*hullfire r install", class = "hullfire_engine_error")
  }
})

test_that("no copy of the data is left behind", {
  before <- dir(tempdir())
  small()
  expect_refusal(small(min_gain_percent = -1), "min_gain_percent")
  expect_equal(dir(tempdir()), before)
})
