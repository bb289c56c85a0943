# A result's tables in the shapes that R users know. Nothing is computed here.

# The table of estimates, where it is not `coefficients`.
main_tables <- c(
  chull = "models", pca = "loadings", rkm = "loadings",
  dominance = "weights", relative_weights = "weights"
)

# Each of broom's names goes to the first of these columns that a table has, unless that is empty.
term_names <- list(
  estimate = c("b", "difference", "weight"), std.error = "b_se", statistic = c("t", "z"),
  p.value = "p", conf.low = c("b_lower", "lower"), conf.high = c("b_upper", "upper")
)
model_names <- list(
  r.squared = "r2", adj.r.squared = "adjusted_r2", statistic = c("f", "chi2"), p.value = "p",
  df = "df1", df.residual = "df2", nobs = "n"
)

renamed <- function(table, vocabulary) {
  for (name in names(vocabulary)) {
    own <- intersect(vocabulary[[name]], names(table))
    own <- own[which.min(vapply(table[own], function(column) all(is.na(column)), NA))]
    names(table)[names(table) %in% own] <- name
  }
  table
}

table_of <- function(x, table) {
  if (is.null(table)) {
    main <- main_tables[x$job$analysis]
    return(x$tables[[if (is.na(main)) "coefficients" else main]] %||% data.frame())
  }
  if (!is.character(table) || length(table) != 1 || !table %in% names(x$tables)) {
    abort("table must be one of ", toString(names(x$tables)), ".", option = "table")
  }
  x$tables[[table]]
}

# data.frame() passes further arguments to every method, so the dots are left alone.
as.data.frame.hullfire <- function(x, row.names = NULL, optional = FALSE, ..., table = NULL) {
  as.data.frame(table_of(x, table), row.names = row.names, optional = optional)
}

tidy.hullfire <- function(x, conf.int = TRUE, conf.level = NULL, table = NULL, ...) {
  refuse_dots(dot_names(...), "tidy")
  check_level(conf.level, table, "conf.level")
  terms <- renamed(table_of(x, table), term_names)
  first <- intersect(c("group", "term", names(term_names)), names(terms))
  if ("term" %in% first) {
    terms <- terms[union(first, names(terms))]
  }
  if (conf.int) terms else terms[!grepl("^conf\\.|_(lower|upper)$", names(terms))]
}

check_level <- function(level, table, argument) {
  held <- if (identical(table, "selection")) 0.99 else 0.95
  if (!is.null(level) && !isTRUE(all.equal(level, held))) {
    abort("These intervals exist for ", argument, " = ", held, " only.", option = argument)
  }
}

glance.hullfire <- function(x, ...) {
  refuse_dots(dot_names(...), "glance")
  model <- x$tables[["model"]]
  if (is.null(model)) {
    model <- x$tables[["models"]]
    model <- model[model$selected, , drop = FALSE]
    if (x$job$analysis != "chull") {
      model$nobs <- rep(nobs(x), nrow(model))
    }
  } else if (!is.null(model[["sample"]])) {
    model <- model[model$sample != "estimation", , drop = FALSE]
  }
  row.names(model) <- NULL
  renamed(model, model_names)
}

coef.hullfire <- function(object, ...) {
  refuse_dots(dot_names(...), "coef")
  if (identical(unname(main_tables[object$job$analysis]), "loadings")) {
    loadings <- table_of(object, NULL)
    return(matrix_of(loadings, grep("[0-9]$", names(loadings), value = TRUE), loadings$variable))
  }
  terms <- estimates(object, "coef")
  if (is.null(terms[["group"]])) {
    return(stats::setNames(as.double(terms$estimate), terms$term))
  }
  in_order <- function(x) factor(x, unique(x))
  tapply(terms$estimate, list(in_order(terms$group), in_order(terms$term)), identity)
}

confint.hullfire <- function(object, parm, level = 0.95, ...) {
  refuse_dots(dot_names(...), "confint")
  check_level(level, NULL, "level")
  terms <- estimates(object, "confint")
  if (is.null(terms[["conf.low"]])) {
    abort("This result has no confidence intervals.")
  }
  if (!missing(parm)) {
    wanted <- if (is.character(parm)) parm else unique(terms$term)[parm]
    if (!all(wanted %in% terms$term)) {
      abort("parm must be among ", toString(unique(terms$term), 200), ".", option = "parm")
    }
    terms <- terms[order(match(terms$term, wanted), na.last = NA), ]
  }
  rows <- if (is.null(terms[["group"]])) terms$term else paste0(terms$group, ": ", terms$term)
  limits <- matrix_of(terms, c("conf.low", "conf.high"), rows)
  colnames(limits) <- c("2.5 %", "97.5 %")
  limits
}

estimates <- function(x, caller) {
  terms <- tidy(x)
  if (nrow(terms) && is.null(terms[["estimate"]])) {
    abort(caller, "() does not apply to this analysis. Use tidy().")
  }
  terms
}

matrix_of <- function(table, columns, rows) {
  values <- as.double(unlist(table[columns]))
  matrix(values, nrow(table), length(columns), dimnames = list(rows, columns))
}

nobs.hullfire <- function(object, ...) {
  steps <- object$tables[["accounting"]]
  count <- if (object$job$analysis == "chull") {
    length(unique(object$tables$models$id))
  } else if (NROW(steps)) {
    steps$n[steps$step == "used"]
  } else {
    (object$tables[["model"]] %||% object$tables[["sample"]])$n
  }
  as.integer(count)
}
