# From the arguments of an analysis to its result.

# The body of every analysis of cases. `frame` is the function's environment.
analyse_cases <- function(analysis, frame, call, caller) {
  kinds <- option_kinds[[analysis]]
  formula <- frame$formula
  data <- frame$data
  # The data may come first, as they do in a pipe.
  if (!is.null(formula) && !inherits(formula, "formula") && !is.character(formula)) {
    formula <- frame$data
    data <- frame$formula
    names(call)[names(call) %in% c("formula", "data")] <- c("data", if (length(formula)) "formula")
  }
  options <- given_options(analysis, kinds, frame, call, data)
  formula <- as_formula(formula, analysis, kinds, caller)
  data <- as_frame(data %||% formula_data(formula, analysis))
  if (inherits(data, "grouped_df") && is.null(options[["by"]])) {
    inform(
      "The groups of group_by() are analysed together, as in lm().",
      if ("by" %in% names(kinds)) " To compare them, name them in by."
    )
  }
  scope <- if (is.null(formula)) caller else environment(formula)
  rows <- subset_rows(substitute(subset, frame), data, scope)
  job <- list(analysis = analysis, options = options, formula = formula)
  if (!is.null(rows)) {
    job$filter <- utils::tail(make.unique(c(names(data), "subset")), 1)
    job$columns <- stats::setNames(list(rows), job$filter)
  }
  if (is.null(formula)) {
    return(finished(run_job(job, data, kinds), job, data, call))
  }
  analyse_formula(read_formula(formula, data, options, rows), job, data, kinds, call)
}

analyse_formula <- function(model, job, data, kinds, call) {
  main <- if ("predictors" %in% names(kinds)) "predictors" else "variables"
  for (role in intersect(c("criterion", main), names(job$options))) {
    abort(role, " cannot be combined with a formula. Give one of them.", option = role)
  }
  job$columns <- c(model$columns, job$columns)
  job$design <- model$design
  job$spelled <- list(criterion = "formula", predictors = "formula", variables = "formula")
  job$options <- with_terms(job$options, model$terms, kinds)
  job$options$criterion <- model$criterion
  columns <- unlist(model$terms, use.names = FALSE)
  if (!model$dot || length(columns) == 1) {
    job$options[[main]] <- columns
    return(finished(run_job(job, data, kinds), job, data, call))
  }

  # A dot leaves the choice to the engine, which passes over identifiers, text and dates.
  named <- c(columns, unlist(job$options[c("criterion", "controls", "force", "blocks")]))
  others <- setdiff(c(names(as_columns(data)), names(job$columns)), named)
  job$options$exclude <- union(job$options$exclude, others)
  reply <- run_job(job, data, kinds)
  chosen <- unlist(reply$options[[main]])
  explicit <- setdiff(unlist(model$terms[model$explicit]), job$options$exclude)
  if (!all(explicit %in% chosen)) {
    job$options[[main]] <- union(intersect(columns, c(chosen, explicit)), chosen)
    reply <- run_job(job, data, kinds)
  }
  kept <- c(unlist(reply$variables), job$options$exclude)
  if (!all(columns %in% kept)) {
    inform(
      "The dot in the formula passed over ", toString(setdiff(columns, kept), 200),
      ". To use a variable anyway, name it in the formula."
    )
  }
  finished(reply, job, data, call)
}

finished <- function(reply, job, data, call) {
  result <- new_result(reply, job, data, call)
  warn(result$warnings)
  result
}

as_formula <- function(formula, analysis, kinds, caller) {
  if (is.null(formula)) {
    return(NULL)
  }
  sides <- if ("criterion" %in% names(kinds)) 3 else 2
  formula <- tryCatch(stats::as.formula(formula, caller), error = function(error) NULL)
  if (length(formula) != sides) {
    example <- if (sides == 3) "y ~ a + b" else "~ a + b"
    abort(
      analysis, "() takes a formula such as ", example, ", a data frame, or both.",
      option = "formula"
    )
  }
  formula
}

# Without data, the variables are those where the formula was written, as in lm().
formula_data <- function(formula, analysis) {
  if (is.null(formula) || "." %in% all.vars(formula)) {
    abort(analysis, "() needs data: a data frame.", option = "data")
  }
  first <- attr(in_formula(stats::terms(formula)), "variables")[[2]]
  data.frame(row.names = seq_len(NROW(in_formula(eval(first, environment(formula))))))
}

# One flag per row, or NULL for all rows.
subset_rows <- function(expression, data, scope) {
  used <- intersect(names(data), all.vars(expression))
  chosen <- tryCatch(
    eval(expression, lapply(as.list(data)[used], without_user_missing), scope),
    error = function(error) {
      abort("Cannot use subset: ", conditionMessage(error), option = "subset")
    }
  )
  if (is.null(chosen)) {
    return(NULL)
  }
  if (is.logical(chosen) && length(chosen) %in% c(1, nrow(data))) {
    return(rep_len(chosen %in% TRUE, nrow(data)))
  }
  rows <- if (is.character(chosen)) {
    match(chosen, row.names(data))
  } else if (is.numeric(chosen) && !anyNA(chosen) && (all(chosen >= 0) || all(chosen <= 0))) {
    seq_len(nrow(data))[chosen]
  }
  if (is.null(rows) || anyNA(rows) || anyDuplicated(rows)) {
    abort(
      "subset must be a condition with one value for each row, or numbers or names of rows, ",
      "each given once.",
      option = "subset"
    )
  }
  seq_len(nrow(data)) %in% rows
}

# A term of several columns, such as poly(x, 2), becomes a block where the analysis has blocks.
with_terms <- function(options, terms, kinds) {
  wide <- terms[lengths(terms) > 1]
  spread <- function(names) {
    unlist(lapply(names, function(name) if (name %in% names(wide)) wide[[name]] else name))
  }
  for (option in intersect(names(options), names(kinds)[kinds == "variables"])) {
    options[[option]] <- spread(options[[option]])
  }
  if (length(wide) && "blocks" %in% names(kinds)) {
    own <- !names(wide) %in% c(unlist(options$blocks)) &
      !vapply(wide, function(columns) any(columns %in% options$exclude), NA)
    options$blocks <- c(lapply(options$blocks, spread), wide[own])
  }
  options
}
