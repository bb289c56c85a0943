# Data that are more than a data frame: survey designs, imputed copies and files.

is_survey_design <- function(data) {
  inherits(data, c("survey.design", "svyrep.design"))
}

survey_variables <- function(survey) {
  if (!inherits(survey, "survey.design2") || !is.data.frame(survey$variables)) {
    abort(
      "A design of class ", class(survey)[1], " is not supported. Give one that svydesign() made ",
      "from a data frame.",
      option = "design"
    )
  }
  survey$variables
}

# The design's weights, and the clusters and strata of its first stage.
with_survey_design <- function(job, survey, kinds) {
  twice <- intersect(c("weight", "weight_type", "cluster", "strata"), names(job$options))[1]
  if (!is.na(twice)) {
    abort("The design sets ", twice, ". To change it, do so in svydesign().", option = twice)
  }
  parts <- list(weight = 1 / unname(survey$prob))
  if (anyDuplicated(survey$cluster[[1]])) {
    parts$cluster <- match(survey$cluster[[1]], unique(survey$cluster[[1]]))
  }
  if (survey$has.strata) {
    parts$strata <- factor(survey$strata[[1]])
  }
  for (option in intersect(names(parts), names(kinds))) {
    job <- with_column(job, survey$variables, paste0("(", option, ")"), parts[[option]])
    job$options[[option]] <- last_column(job)
  }
  job$options$exclude <- union(job$options$exclude, unnamed_design_variables(job, survey))
  unused <- c(cluster = "clusters", strata = "strata")[setdiff(names(parts), names(kinds))]
  if (length(unused)) {
    job$warnings <- paste0(
      "The estimates use the design's weights. Its ", paste(unused, collapse = " and "),
      " change no estimate, but ", job$analysis, "() does not allow for them in its tests and ",
      "in its choice of a model."
    )
  }
  if (!is.null(survey$fpc$popsize) || !is.null(survey$postStrata)) {
    inform(
      "The intervals are not narrowed for the design's finite population or its calibration, so ",
      "they may be a little wider than those of the survey package."
    )
  }
  job
}

# Where the engine chooses the variables, it must pass over those that define the design.
unnamed_design_variables <- function(job, survey) {
  named <- c(all.vars(job$formula), unlist(job$options))
  chooses <- if (is.null(job$formula)) {
    !any(c("predictors", "variables") %in% names(job$options))
  } else {
    "." %in% named
  }
  defining <- unlist(lapply(unclass(survey)[c("cluster", "strata", "allprob")], names))
  if (chooses) setdiff(intersect(defining, names(survey$variables)), named)
}

# Imputed copies in the long format of mice. Other data stay as they are.
stacked_imputations <- function(data, formula) {
  if (inherits(data, "mids")) {
    # poly() refuses the gaps of the original data, which only serve to report how much is missing.
    return(mice::complete(data, "long", include = !"poly" %in% all.names(formula)))
  }
  if (inherits(data, c("amelia", "imputationList"))) {
    data <- data$imputations
  }
  frames <- if (is.list(data)) vapply(data, is.data.frame, NA)
  if (is.data.frame(data) || length(frames) == 0 || !all(frames)) {
    return(data)
  }
  first <- data[[1]]
  for (number in seq_along(data)) {
    copy <- data[[number]]
    if (!setequal(names(copy), names(first)) || !identical(row.names(copy), row.names(first))) {
      abort(
        "A list of data frames is taken as imputed copies of one dataset, but frames 1 and ",
        number, " differ in their rows or columns. Give each the same ones, in the same order.",
        option = "data"
      )
    }
  }
  # mice::complete(include = TRUE) names the original data 0.
  numbers <- seq_along(data) - identical(names(data)[1], "0")
  stacked <- do.call(rbind, c(unname(unclass(data)), make.row.names = FALSE))
  stacked$.imp <- rep(numbers, each = nrow(first))
  stacked$.id <- rep(seq_len(nrow(first)), length(data))
  stacked
}

data_file <- function(path, ...) {
  if (!is.character(path) || length(path) != 1 || !file.exists(path)) {
    abort("There is no file ", toString(path, 200), ". Check its name.", option = "path")
  }
  if (!all(nzchar(dot_names(...)))) {
    abort("data_file() got an argument without a name. Name every option.")
  }
  structure(list(path = normalizePath(path, "/"), options = list(...)), class = "hullfire_file")
}

refuse_with_file <- function(given) {
  argument <- intersect(c("formula", "subset", "weights", "na.action", "labels"), given)[1]
  if (!is.na(argument)) {
    abort(
      argument, " needs a data frame. With data_file(), use options such as predictors and where.",
      option = argument
    )
  }
}

analyse_file <- function(analysis, file, options, call) {
  file$checksum <- unname(tools::md5sum(file$path))
  job <- list(analysis = analysis, options = options, file = file)
  reply <- run_job(job, NULL)
  finished(reply, job, dataset_frame(reply$dataset), call)
}

file_header <- function(file) {
  if (!identical(file$checksum, unname(tools::md5sum(file$path)))) {
    abort(file$path, " has changed or moved since it was analysed. Run the analysis again.")
  }
  list(path = as_text(file$path), options = Map(option_value, file$options, names(file$options)))
}
