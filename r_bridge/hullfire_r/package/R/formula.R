# Formulas as columns and roles. Terms that R computes are kept as a design, for new data.

# Returns `criterion`, `terms` (each with its column names), `explicit` (the terms that did not
# come from a dot), `dot`, `columns` (those that are not in the data) and `design`.
read_formula <- function(formula, data, options, rows) {
  parsed <- parse_formula(formula, data)
  design <- list(environment = environment(formula), calls = parsed$calls)
  plain <- vapply(parsed$calls, is.name, NA)
  # A name that is nowhere stays plain, and the engine suggests the one that was meant.
  for (name in setdiff(names(which(plain)), names(data))) {
    outside <- get0(name, design$environment)
    plain[[name]] <- is.null(outside) || is.function(outside)
  }
  crossed <- Filter(function(term) length(term) > 1, parsed$terms)
  needed <- !plain | names(plain) %in% unlist(lapply(crossed, names))
  design$calls <- design$calls[needed]
  design$computed <- names(plain)[!plain]
  design$interactions <- crossed

  values <- evaluate_variables(design, data)
  check_computed(design, values, options)
  design$calls <- Map(stats::makepredictcall, values, design$calls)
  design$levels <- lapply(Filter(is.factor, values), function(x) {
    levels(droplevels(x[rows %||% TRUE]))
  })
  computed <- computed_terms(design, values)
  design$columns <- lapply(computed, names)
  columns_of <- function(name) names(computed[[name]] %||% as_columns(data[name]))
  wide <- c(names(computed), names(data)[vapply(data, is.matrix, NA)])
  terms <- as.list(stats::setNames(nm = names(parsed$terms)))
  terms[intersect(names(terms), wide)] <- lapply(intersect(names(terms), wide), columns_of)
  if (length(parsed$criterion) && parsed$criterion %in% wide) {
    if (length(columns_of(parsed$criterion)) > 1) {
      abort("The criterion ", parsed$criterion, " has several columns. Analyse one at a time.")
    }
  }
  list(
    criterion = parsed$criterion, terms = terms, explicit = parsed$explicit, dot = parsed$dot,
    columns = do.call(c, unname(computed)), design = if (length(computed)) design
  )
}

# `terms` holds, for each term, its variables: 1 if coded by contrasts, 2 if by all levels.
parse_formula <- function(formula, data) {
  response <- if (length(formula) == 3) formula[[2]]
  criterion <- if (!is.null(response)) variable_name(response)
  right <- formula[[length(formula)]]
  if (identical(right, quote(.))) {
    # terms() takes time in proportion to the square of the number of columns.
    names <- setdiff(names(data), all.vars(response))
    calls <- stats::setNames(c(response, lapply(names, as.name)), c(criterion, names))
    terms <- lapply(stats::setNames(nm = names), function(name) stats::setNames(1, name))
    return(list(criterion = criterion, calls = calls, terms = terms, dot = TRUE))
  }
  parsed <- in_formula(stats::terms(formula, data = data))
  calls <- as.list(attr(parsed, "variables"))[-1]
  names(calls) <- vapply(calls, variable_name, "")
  check_formula(parsed, calls)
  factors <- attr(parsed, "factors")
  rownames(factors) <- names(calls)
  terms <- lapply(seq_len(ncol(factors)), function(term) {
    stats::setNames(factors[, term], names(calls))[factors[, term] > 0]
  })
  names(terms) <- vapply(terms, function(term) paste(names(term), collapse = ":"), "")
  from_dot <- setdiff(names(data), all.vars(right))
  list(
    criterion = criterion, calls = calls[unique(c(criterion, unlist(lapply(terms, names))))],
    terms = terms, explicit = setdiff(names(terms), from_dot), dot = "." %in% all.vars(right)
  )
}

variable_name <- function(call) {
  if (is.name(call)) as.character(call) else deparse1(call)
}

in_formula <- function(work, what = "the formula") {
  tryCatch(work, error = function(error) {
    abort("Cannot use ", what, ": ", conditionMessage(error), option = "formula")
  })
}

check_formula <- function(parsed, calls) {
  random <- Filter(function(call) is.call(call) && deparse1(call[[1]]) %in% c("|", "||"), calls)
  problem <- if (attr(parsed, "intercept") == 0) {
    "Every model has an intercept. Remove - 1 or + 0 from the formula."
  } else if (!is.null(attr(parsed, "offset"))) {
    "offset() is not supported. Remove it from the formula."
  } else if (length(random)) {
    paste0("Random effects such as (", names(random)[1], ") are not supported. Remove the term.")
  } else if (length(attr(parsed, "term.labels")) == 0) {
    "The formula has no terms after the ~. Name some variables, or use a dot for all."
  }
  if (!is.null(problem)) {
    abort(problem, option = "formula")
  }
}

evaluate_variables <- function(design, data) {
  used <- intersect(names(data), unlist(lapply(design$calls, all.vars)))
  scope <- lapply(as.list(data)[used], without_user_missing)
  evaluate <- function(call, name) {
    x <- in_formula(eval(call, scope, design$environment), name)
    if (is.function(x) || is.null(x)) {
      abort("There is no variable named '", name, "' in the data.", option = "formula")
    }
    if (NROW(x) != nrow(data)) {
      abort(
        name, " has ", NROW(x), " values, but the data have ", nrow(data), " rows. ",
        "Give one value for each row.",
        option = "formula"
      )
    }
    # A computed variable inherits these from its source, whose values it no longer has.
    if (is.call(call)) {
      attributes(x)[c("label", "labels", "na_values", "na_range")] <- NULL
    }
    without_user_missing(x)
  }
  Map(evaluate, design$calls, names(design$calls))
}

# The engine recodes after R has computed the terms, which would be too late for them.
check_computed <- function(design, values, options) {
  calls <- c(names(Filter(is.call, design$calls)), names(design$interactions))
  if (length(calls) && length(options$missing_codes)) {
    abort(
      "missing_codes cannot be combined with a computed term such as ", calls[1], ". ",
      "Set those codes to NA in the data first.",
      option = "missing_codes"
    )
  }
  for (name in unique(unlist(lapply(design$interactions, names)))) {
    recoded <- if (is.factor(values[[name]])) {
      length(options$answer_order) > 0
    } else {
      !(is.numeric(values[[name]]) || is.logical(values[[name]])) ||
        tolower(name) %in% tolower(options$categorical)
    }
    if (recoded) {
      abort(
        name, " is in an interaction, so it must be a number or a factor as it stands, without ",
        "categorical or answer_order. Recode it first, or write factor(", name, ").",
        option = "formula"
      )
    }
  }
}

# For each computed variable and each interaction, its named columns.
computed_terms <- function(design, values) {
  c(
    lapply(stats::setNames(nm = design$computed), function(name) as_columns(values[name])),
    lapply(design$interactions, interaction_columns, values, design$levels)
  )
}

interaction_columns <- function(term, values, levels) {
  coded <- function(name) {
    if (is.null(levels[[name]])) {
      return(lapply(as_columns(values[name]), as.double))
    }
    kept <- if (term[[name]] == 1) levels[[name]][-1] else levels[[name]]
    codes <- match(as.character(values[[name]]), levels[[name]])
    indicators <- lapply(match(kept, levels[[name]]), function(code) as.double(codes == code))
    if (length(kept) == 0) {
      abort(name, " is constant in the rows that are used. Leave it out.", option = "formula")
    }
    stats::setNames(indicators, paste0(name, kept))
  }
  cross <- function(left, right) {
    first <- rep(seq_along(left), length(right))
    second <- rep(seq_along(right), each = length(left))
    products <- Map(`*`, left[first], right[second])
    stats::setNames(products, paste(names(left)[first], names(right)[second], sep = ":"))
  }
  Reduce(cross, lapply(names(term), coded))
}

# The `wanted` columns for new data, with the centres, knots and levels of the analysed data.
design_columns <- function(design, data, wanted) {
  terms <- names(Filter(function(columns) any(columns %in% wanted), design$columns))
  design$computed <- intersect(design$computed, terms)
  design$interactions <- design$interactions[names(design$interactions) %in% terms]
  design$calls <- design$calls[union(design$computed, unlist(lapply(design$interactions, names)))]
  values <- evaluate_variables(design, data)
  for (name in unique(unlist(lapply(design$interactions, names)))) {
    x <- values[[name]]
    numeric <- is.null(design$levels[[name]])
    unknown <- if (!numeric) setdiff(as.character(x[!is.na(x)]), design$levels[[name]])
    if (length(unknown) || (numeric && !is.numeric(x) && !is.logical(x))) {
      abort(
        name, " has categories that the equation does not know: ", toString(unknown %||% x[1]),
        ". Recode them or make them missing."
      )
    }
  }
  do.call(c, unname(computed_terms(design, values)))
}
