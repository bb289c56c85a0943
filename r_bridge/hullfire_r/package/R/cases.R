# Values for each case, from the whole-sample equation.

case_names <- list(
  .fitted = "predicted", .resid = "residual", .hat = "leverage", .cooksd = "cook",
  .std.resid = "sresid", .cluster = "cluster"
)

fitted.hullfire <- function(object, ...) {
  refuse_dots(dot_names(...), "fitted")
  case_values(object, "predicted")
}

residuals.hullfire <- function(object, type = "response", ...) {
  refuse_dots(dot_names(...), "residuals")
  columns <- c(response = "residual", standardized = "zresid", studentized = "sresid")
  if (!isTRUE(type %in% names(columns))) {
    abort("type must be one of ", toString(names(columns)), ".", option = "type")
  }
  case_values(object, columns[[type]])
}

# Of the cases that were used, as after lm().
case_values <- function(x, column) {
  cases <- x$tables[["cases"]]
  if (length(cases[[column]]) == 0 || all(is.na(cases[["predicted"]]))) {
    abort("This result has no such values for its cases. summary() shows what it has.")
  }
  stats::setNames(cases[[column]], row.names(x$data))[!is.na(cases[["predicted"]])]
}

predict.hullfire <- function(object, newdata = NULL, type = "response", ...) {
  refuse_dots(dot_names(...), "predict")
  if (!identical(type, "response")) {
    abort("type must be \"response\".", option = "type")
  }
  if (is.null(newdata)) {
    return(fitted(object))
  }
  equation <- object$tables[["equation"]]
  if (NROW(equation) == 0) {
    abort("This result has no equation to predict with. summary() shows what it has.")
  }
  newdata <- as_frame(newdata, "newdata")
  job <- object$job
  wanted <- c(equation$variable, object$options[["by"]])
  columns <- as_columns(newdata)
  if (!is.null(job$design)) {
    computed <- design_columns(job$design, newdata, wanted)
    columns <- c(columns[!names(columns) %in% names(computed)], computed)
  }
  absent <- setdiff(wanted[!is.na(wanted)], names(columns))
  if (length(absent)) {
    abort("newdata lacks ", toString(absent, 200), ". Add every variable of the equation.")
  }
  # The first column gives the number of rows when the equation is only an intercept.
  columns <- columns[names(columns) %in% c(names(columns)[1], wanted)]
  options <- job$options
  unused <- setdiff(names(options[["answer_order"]]), c(names(columns), "*"))
  if (length(unused)) {
    options$answer_order <- as.list(options$answer_order)
    options$answer_order[unused] <- NULL
  }
  options[["by"]] <- object$options[["by"]]
  reply <- ask_engine(list(
    analysis = job$analysis,
    options = options_header(options, job$analysis),
    dataset = as_dataset(columns),
    equation = lapply(equation, function(x) if (is.numeric(x)) doubles(x) else I(x)),
    spelling = spelling
  ))
  stats::setNames(reply$predicted, row.names(newdata))
}

augment.hullfire <- function(x, data = NULL, newdata = NULL, ...) {
  refuse_dots(dot_names(...), "augment")
  if (!is.null(newdata)) {
    newdata <- as_frame(newdata, "newdata")
    newdata$.fitted <- unname(predict(x, newdata))
    return(newdata)
  }
  data <- as_frame(data %||% x$data)
  if (nrow(data) != nrow(x$data)) {
    abort("data must have the ", nrow(x$data), " rows that were analysed. Else use newdata.")
  }
  cases <- x$tables[["cases"]]
  added <- if (is.null(cases)) {
    flags <- function(values) if (setequal(levels(values), c("No", "Yes"))) values == "Yes"
    saved <- lapply(x$saved, function(values) flags(values) %||% values)
    stats::setNames(saved, sub("^hf_", "", names(saved)))
  } else {
    cases[setdiff(names(cases), c("row", "observed"))]
  }
  if (length(added) == 0 || NROW(added[[1]]) == 0) {
    abort("This result has no values for its cases. summary() shows what it has.")
  }
  added <- renamed(added, case_names)
  if (!is.null(added[[".cluster"]])) {
    added$.cluster <- factor(added$.cluster)
  }
  data[sub("^\\.?", ".", names(added))] <- added
  data
}
