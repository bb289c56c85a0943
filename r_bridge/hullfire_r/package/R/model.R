# The model that a result ended with, in lm()'s terms: its formula, its frame and its weights.

# All candidates, with the dot written out. NULL if the analysis had no formula.
candidate_formula <- function(x) {
  given <- x$job[["formula"]]
  if (is.null(given)) {
    return(NULL)
  }
  recoded <- names(x$job[["design"]]$contrasts)
  used <- c(all.vars(given), x$options[["predictors"]], x$options[["variables"]], recoded)
  stats::formula(stats::terms(given, data = x$data[intersect(names(x$data), used)]))
}

# A new formula changes the candidates, not the selection among them.
update.hullfire <- function(object, ...) {
  call <- match.call()
  call[[1]] <- quote(stats::update)
  candidates <- candidate_formula(object)
  if (is.null(candidates) && any(c("", "formula.") %in% dot_names(...))) {
    abort("This result was computed without a formula. Change its options in place of that.")
  }
  call$object <- list(call = object$call, formula = candidates)
  eval(call, parent.frame())
}

formula.hullfire <- function(x, ...) {
  if (is.null(x$options[["predictors"]] %||% x$options[["variables"]])) {
    abort("This result compares models, so it has no formula.")
  }
  candidates <- candidate_formula(x)
  kept <- kept_names(x)
  refuse_recoded(x, kept)
  terms <- if (!is.null(candidates)) kept_formula_terms(x, candidates, kept)
  by_option <- setdiff(kept, c(unlist(lapply(terms, `[[`, "columns")), names(terms)))
  calls <- c(lapply(terms, `[[`, "call"), lapply(by_option, term_call, x))
  right <- Reduce(function(left, term) call("+", left, term), unname(calls)) %||% 1

  equation <- x$tables[["equation"]]
  categorical <- c(x$options[["categorical"]], equation$variable[!is.na(equation$level)])
  categorical <- intersect(categorical, names(Filter(is.numeric, x$data)))
  factors <- lapply(stats::setNames(nm = categorical), function(name) call("factor", as.name(name)))
  right <- do.call(substitute, list(right, factors))
  criterion <- x$options[["criterion"]]
  left <- if (length(candidates) == 3) candidates[[2]] else lapply(criterion, as.name)
  scope <- if (is.null(candidates)) parent.frame() else environment(candidates)
  stats::as.formula(as.call(c(as.name("~"), left, right)), scope)
}

# With a variable that the engine made or recoded, lm() would fit another model to the same data.
refuse_recoded <- function(x, kept) {
  criterion <- x$options[["criterion"]]
  if (is.null(criterion)) {
    return(invisible())
  }
  ordering <- if (length(x$job$options[["answer_order"]])) "answer_order" else "numeric"
  recoded <- list(
    if (!is.null(x$options[["event"]])) criterion,
    intersect(c(criterion, kept), names(x$options[["scales"]])),
    scored_variables(x, criterion, kept)
  )
  names(recoded) <- c("event", "scales", ordering)
  option <- names(Filter(length, recoded))[1]
  if (!is.na(option)) {
    abort(
      "No formula gives this model from the data as they are, because hullfire computed the ",
      "values of ", toString(recoded[[option]], 200), " (see ", option, "). Compute them in the ",
      "data and run the analysis again, or use coef() and predict().",
      option = option
    )
  }
}

# The factors and texts that the engine took as numbers.
scored_variables <- function(x, criterion, kept) {
  has_order <- length(x$job$options[["answer_order"]]) > 0
  equation <- x$tables[["equation"]]
  if (!is.null(equation)) {
    scored <- intersect(kept, equation$variable[is.na(equation$level)])
  } else if (has_order) {
    scored <- setdiff(kept, x$options[["categorical"]])
  } else {
    scored <- intersect(kept, x$options[["numeric"]])
  }
  if (has_order || !identical(x$options[["model"]], "logistic")) {
    scored <- c(criterion, scored)
  }
  intersect(scored, names(Filter(is_worded, job_columns(x$job, x$data))))
}

# What the engine calls the variables and products of the final model.
kept_names <- function(x) {
  if (is.null(x$options[["criterion"]])) {
    return(x$options[["variables"]])
  }
  terms <- x$tables[["weights"]] %||% x$tables[["equation"]]
  names <- as.character(if (is.null(x$tables[["weights"]])) terms$variable else terms$term)
  if (!is.null(terms[["group"]])) {
    groups <- x$tables$groups$group[x$tables$groups$analysed]
    if (length(unique(split(names, factor(terms$group, groups)))) > 1) {
      abort("The groups ended with different models. Analyse one group, with subset.")
    }
  }
  members <- lapply(names[!is.na(names)], function(name) x$options[["blocks"]][[name]] %||% name)
  unique(as.character(unlist(members)))
}

# For each of the formula's terms in the final model, its `call` and the engine's `columns`.
kept_formula_terms <- function(x, candidates, kept) {
  parsed <- parse_formula(candidates, x$data)
  terms <- lapply(stats::setNames(nm = names(parsed$terms)), function(name) {
    variables <- unname(parsed$calls[names(parsed$terms[[name]])])
    own <- if (is.matrix(x$data[[name]])) names(as_columns(x$data[name])) else name
    list(
      call = Reduce(function(left, right) call(":", left, right), variables),
      columns = x$job[["products"]][[name]] %||% x$job[["design"]]$columns[[name]] %||% own
    )
  })
  Filter(function(term) any(term$columns %in% kept), terms)
}

# A variable, or a product such as x^2:z, as a formula writes it.
term_call <- function(name, x) {
  if (name %in% c(x$options[["predictors"]], x$options[["variables"]])) {
    return(as.name(name))
  }
  factors <- lapply(strsplit(strsplit(name, ":")[[1]], "^", fixed = TRUE), function(parts) {
    variable <- as.name(parts[1])
    if (length(parts) == 1) variable else call("I", call("^", variable, as.double(parts[2])))
  })
  Reduce(function(left, right) call(":", left, right), factors)
}

model.frame.hullfire <- function(formula, ...) {
  refuse_dots(dot_names(...), "model.frame")
  x <- upgraded(formula)
  data <- x$data
  data[] <- lapply(data, without_user_missing)
  final <- stats::formula(x)
  frame <- in_formula(stats::model.frame(final, data, na.action = stats::na.pass))
  weight <- x$options[["weight"]]
  if (!is.null(weight)) {
    frame[["(weights)"]] <- job_columns(x$job, data)[[weight]]
  }
  frame[used_rows(x, frame), , drop = FALSE]
}

weights.hullfire <- function(object, ...) {
  weight <- object$options[["weight"]]
  if (is.null(weight)) {
    return(NULL)
  }
  columns <- lapply(job_columns(object$job, object$data), without_user_missing)
  analysed <- unlist(object$options[c("criterion", "predictors", "variables", "weight")])
  columns[[weight]][used_rows(object, list2DF(columns[intersect(analysed, names(columns))]))]
}

used_rows <- function(x, frame) {
  if (identical(x$tables[["completeness"]]$treatment, "imputed")) {
    abort("The results are pooled over imputed copies, so no one set of rows gave them.")
  }
  rows <- rows_in_subset(x$job, x$data)
  if (sum(rows) == nobs(x)) {
    return(rows)
  }
  cases <- x$tables[["cases"]]
  values <- cases[setdiff(names(cases), c("row", "group"))]
  if (length(values) && nrow(values) == nrow(frame)) {
    return(rowSums(!is.na(values)) > 0)
  }
  rows <- rows & stats::complete.cases(frame)
  if (sum(rows) != nobs(x)) {
    abort("This result does not record which rows were used. Choose them with subset.")
  }
  rows
}
