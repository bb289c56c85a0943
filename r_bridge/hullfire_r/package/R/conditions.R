# Errors, warnings and messages, each with a class that callers can catch.

abort <- function(..., option = NULL, class = NULL, call = NULL) {
  stop(errorCondition(
    paste0(...),
    option = option, class = c(class, "hullfire_error"), call = call
  ))
}

warn <- function(texts) {
  for (text in texts) {
    warning(warningCondition(text, class = "hullfire_warning"))
  }
}

inform <- function(...) {
  condition <- simpleMessage(paste0(..., "\n"))
  class(condition) <- c("hullfire_message", class(condition))
  message(condition)
}

# R would ignore what lands in the dots. `given` holds their names, "" where there is none.
refuse_dots <- function(given, caller, known = character()) {
  if (length(given) == 0) {
    return(invisible())
  }
  if (!nzchar(given[1])) {
    abort(caller, "() got an argument without a name. Name every option.")
  }
  distances <- utils::adist(given[1], known, ignore.case = TRUE)
  nearest <- known[distances <= nchar(given[1]) / 3 & distances == min(distances, Inf)]
  cure <- if (length(nearest)) paste0("Did you mean ", nearest[1], "?") else "Leave it out."
  abort(caller, "() does not support the argument ", given[1], ". ", cure, option = given[1])
}

dot_names <- function(...) {
  names(substitute(list(...)))[-1] %||% character(...length())
}

`%||%` <- function(x, y) {
  if (is.null(x)) y else x
}
