# The arguments of an analysis as options. The engine checks them and holds the defaults.

# `frame` is the function's environment.
given_options <- function(caller, kinds, frame, call, data) {
  dots <- eval(quote(dot_names(...)), frame)
  refuse_namesake(dots, caller)
  refuse_dots(dots, caller, names(frame))
  value_of <- function(name) {
    value <- tryCatch(frame[[name]], error = identity)
    naming <- startsWith(kinds[[name]], "variable")
    if (naming) {
      value <- variable_names(value, eval(call("substitute", as.name(name)), frame), data)
    }
    if (inherits(value, "error")) {
      cure <- if (naming) " Give names of columns in the data, in quotes."
      cure <- if (kinds[[name]] == "text") " Put it in quotes." else cure
      abort("Cannot use ", name, ": ", conditionMessage(value), ".", cure, option = name)
    }
    if (is.factor(value)) as.character(value) else value
  }
  given <- intersect(names(kinds), names(call))
  Filter(Negate(is.null), lapply(stats::setNames(nm = given), value_of))
}

# Names come as text, as a formula, bare as in lm(weights = w), or as the column itself: data$w.
variable_names <- function(value, expression, data) {
  columns <- if (is.list(data)) names(data) else colnames(data)
  last <- utils::tail(all.vars(expression), 1)
  if (is.list(data) && isTRUE(last %in% columns) && identical(value, data[[last]])) {
    return(last)
  }
  # Text wins over a bare name.
  if (is.character(value) || is.null(value)) {
    return(value)
  }
  if (inherits(value, "formula")) {
    return(tryCatch(
      vapply(as.list(attr(stats::terms(value), "variables"))[-1], variable_name, ""),
      error = identity
    ))
  }
  combined <- is.call(expression) && identical(expression[[1]], quote(c))
  parts <- if (combined) as.list(expression)[-1] else list(expression)
  bare <- all(vapply(parts, is.name, NA)) && all(all.vars(expression) %in% columns)
  if (bare) {
    return(all.vars(expression))
  }
  if (is.data.frame(data) && is.numeric(value)) simpleError("it holds numbers") else value
}

# psych has a pca(), car a subsets() and mixOmics a pls(). The package loaded last masks the rest.
refuse_namesake <- function(dots, caller) {
  if (length(dots) == 0) {
    return(invisible())
  }
  for (place in grep("^package:", utils::find(caller, mode = "function"), value = TRUE)) {
    if (dots[1] %in% names(formals(get(caller, place)))) {
      package <- sub("package:", "", place)
      abort(
        "hullfire's ", caller, "() has no argument ", dots[1], ". For the function of ", package,
        ", write ", package, "::", caller, "().",
        option = dots[1]
      )
    }
  }
}
