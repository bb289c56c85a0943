# A job is an analysis with its options and the columns that R added to the data. A result keeps
# its job, so that the engine can repeat it to write files.

run_job <- function(job, data, kinds = NULL) {
  ask_engine(job_request(job, data, kinds))
}

job_request <- function(job, data, kinds = NULL, outputs = character()) {
  columns <- c(as_columns(data), job$columns)
  if (!is.null(kinds)) {
    columns <- needed_columns(columns, job, kinds)
  }
  list(
    analysis = job$analysis,
    options = options_header(job$options, job$analysis),
    dataset = c(as_dataset(columns), list(filter = job$filter)),
    outputs = I(outputs),
    spelling = c(spelling, list(names = job$spelled)),
    text_width = text_width()
  )
}

text_width <- function() {
  min(max(getOption("width"), 60), 100)
}

# Only the named columns, unless the engine has to look at the others: to fill a role, to apply
# `where`, to suggest a name, or because so few rows may be a correlation matrix.
needed_columns <- function(columns, job, kinds) {
  options <- job$options
  named <- c(
    unlist(options[c(names(kinds)[startsWith(kinds, "variable")], "blocks")]),
    names(options$reliability), names(options$answer_order), job$filter
  )
  roles <- intersect(c("criterion", "predictors", "variables"), names(kinds))
  settled <- all(roles %in% names(options)) && is.null(options$where)
  # A printed matrix has up to three rows for each variable, and four of means and the like.
  long <- length(columns) && NROW(columns[[1]]) > 3 * length(columns) + 4
  if (settled && long && all(named %in% names(columns))) {
    return(columns[names(columns) %in% named])
  }
  columns
}

options_header <- function(options, analysis) {
  kinds <- option_kinds[[analysis]]
  header <- function(value, name) {
    keyed <- kinds[[name]] %in% c("number_per_variable", "named_lists")
    keys <- if (keyed) names(value)
    if (!all(nzchar(keys)) || anyDuplicated(keys)) {
      abort(name, " needs a name of its own for each value.", option = name)
    }
    if (is.null(keys)) {
      return(option_value(value, name))
    }
    lapply(as.list(value), function(item) {
      if (kinds[[name]] == "named_lists") I(as_text(item)) else option_value(item, name)
    })
  }
  Map(header, options, names(options))
}

option_value <- function(value, name) {
  value <- if (is.list(value)) unlist(value) %||% character() else value
  if (!is.atomic(value)) {
    abort(name, " cannot be of class ", class(value)[1], ". See its help.", option = name)
  }
  # JSON would write NA as null, which means the default.
  if (anyNA(value) || any(is.infinite(value))) {
    return(paste(value))
  }
  if (is.numeric(value)) exactly(value) else as.vector(value)
}
