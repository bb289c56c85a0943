# Values for each case: from the whole-sample equation, or scores and clusters.

case_names <- list(
  .fitted = "predicted", .resid = "residual", .hat = "leverage", .cooksd = "cook",
  .std.resid = "sresid", .cluster = "cluster", .lower = "lower", .upper = "upper"
)

fitted.hullfire <- function(object, ...) {
  refuse_dots(dot_names(...), "fitted")
  case_values(object, "predicted")
}

residuals.hullfire <- function(object, type = "response", ...) {
  refuse_dots(dot_names(...), "residuals")
  columns <- c(response = "residual", standardized = "zresid", studentized = "sresid")
  case_values(object, columns[[one_of(type, names(columns), "type")]])
}

case_values <- function(x, column) {
  cases <- x$tables[["cases"]]
  if (length(cases[[column]]) == 0 || all(is.na(cases[["predicted"]]))) {
    abort("This result has no such values for its cases. summary() shows what it has.")
  }
  stats::setNames(cases[[column]], row.names(x$data))[shown_rows(x, cases[["predicted"]])]
}

# As after lm(): the cases that have a value, or with na.exclude all cases of the subset.
shown_rows <- function(x, values) {
  if (identical(x$job$na_action, "na.exclude")) rows_in_subset(x$job, x$data) else !is.na(values)
}

predict.hullfire <- function(object, newdata = NULL, type = "response", interval = "none",
                             level = NULL, ...) {
  refuse_dots(dot_names(...), "predict")
  asked <- prediction_options(object, type, interval, level)
  if (!is.null(newdata)) {
    cases <- new_cases(object, as_frame(newdata, "newdata"), asked)
  } else if (!is.null(object$tables[["scoring"]]) && asked$interval == "none") {
    cases <- own_scores(object)
  } else if (asked$link || asked$interval != "none") {
    cases <- own_predictions(object, asked)
  } else {
    return(fitted(object))
  }
  if (identical(names(cases), "predicted")) {
    return(stats::setNames(cases$predicted, row.names(cases)))
  }
  if (!is.null(cases[["cluster"]])) {
    return(cases)
  }
  lm_columns <- list(fit = "predicted", lwr = "lower", upr = "upper")
  as.matrix(renamed(cases, lm_columns), rownames.force = TRUE)
}

prediction_options <- function(x, type, interval, level) {
  list(
    link = one_of(type, c("response", "link"), "type") == "link",
    interval = one_of(interval, c("none", "confidence", "prediction"), "interval"),
    level = option_value(level %||% held_level(upgraded(x)), "level")
  )
}

own_scores <- function(x) {
  cases <- x$tables[["cases"]]
  if (NROW(cases) == 0) {
    abort("This result has no cases of its own. Give newdata.", option = "newdata")
  }
  scores <- cases[intersect(c("cluster", names(x$tables$scoring)), setdiff(names(cases), "group"))]
  row.names(scores) <- row.names(x$data)
  scores[shown_rows(x, scores[[1]]), , drop = FALSE]
}

own_predictions <- function(x, asked) {
  names <- names(fitted(x))
  rows <- match(names, row.names(x$data))
  part <- function(column) {
    values <- column[rows]
    # Base R drops the labels of a part.
    lost <- setdiff(names(attributes(column)), c(names(attributes(values)), "names"))
    attributes(values)[lost] <- attributes(column)[lost]
    values
  }
  apply_tables(x, lapply(job_columns(x$job, x$data), part), asked, names)
}

new_cases <- function(x, newdata, asked) {
  model <- x$tables[["equation"]] %||% x$tables[["scoring"]]
  if (NROW(model) == 0) {
    abort("This result has no equation to predict or score with. summary() shows what it has.")
  }
  columns <- as_columns(newdata)
  wanted <- intersect(c(model$variable, x$options[["by"]]), names(job_columns(x$job, x$data)))
  if (!is.null(x$job[["design"]])) {
    computed <- design_columns(x$job[["design"]], newdata, wanted)
    columns <- c(columns[!names(columns) %in% names(computed)], computed)
  }
  absent <- setdiff(wanted, names(columns))
  if (length(absent)) {
    abort("newdata lacks ", toString(absent, 200), ". Add every variable of the equation.")
  }
  if (length(x$options[["scales"]]) == 0) {
    # The first column gives the number of rows when the equation is only an intercept.
    columns <- columns[names(columns) %in% c(names(columns)[1], wanted)]
  }
  apply_tables(x, columns, asked, row.names(newdata))
}

apply_tables <- function(x, columns, asked, row_names) {
  # As the engine completed them from the analysed data, such as with the range of a scale's items.
  options <- Filter(length, x$options)
  as_header <- function(column) if (is.numeric(column)) doubles(column) else I(column)
  tables <- x$tables[intersect(tables_for_new_cases, names(x$tables))]
  reply <- ask_engine(list(
    analysis = x$job$analysis,
    options = options_header(options, x$job$analysis),
    dataset = as_dataset(columns),
    tables = lapply(tables, lapply, as_header),
    prediction = asked,
    spelling = spelling
  ))
  cases <- list2DF(reply$cases)
  row.names(cases) <- row_names
  cases
}

augment.hullfire <- function(x, data = NULL, newdata = NULL, interval = "none", ...) {
  refuse_dots(dot_names(...), "augment")
  asked <- prediction_options(x, "response", interval, NULL)
  if (!is.null(newdata)) {
    data <- as_frame(newdata, "newdata")
    return(with_case_columns(data, new_cases(x, data, asked)))
  }
  data <- as_frame(data %||% x$data)
  if (nrow(data) != nrow(x$data)) {
    abort("data must have the ", nrow(x$data), " rows that were analysed. Else use newdata.")
  }
  cases <- x$tables[["cases"]]
  added <- cases[setdiff(names(cases), c("row", "observed"))] %||% saved_values(x)
  if (length(added) == 0 || NROW(added[[1]]) == 0) {
    abort("This result has no values for its cases. summary() shows what it has.")
  }
  if (asked$interval != "none") {
    limits <- own_predictions(x, asked)
    added[c("lower", "upper")] <- limits[match(row.names(x$data), row.names(limits)), -1]
  }
  with_case_columns(data, added)
}

saved_values <- function(x) {
  flags <- function(values) if (setequal(levels(values), c("No", "Yes"))) values == "Yes"
  saved <- lapply(x$saved, function(values) flags(values) %||% values)
  stats::setNames(saved, sub("^hf_", "", names(saved)))
}

with_case_columns <- function(data, added) {
  added <- renamed(added, case_names)
  if (!is.null(added[[".cluster"]])) {
    added$.cluster <- factor(added$.cluster)
  }
  data[sub("^\\.?", ".", names(added))] <- as.list(added)
  data
}
