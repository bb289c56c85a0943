# Send a request to the engine: a Python subprocess, or the Python that hosts this R session.

reinstall <- "Choose \"Add to SPSS or R\" in hullfire's window, or run: hullfire r install"

# The reply's header. Whatever went wrong is raised as a condition.
ask_engine <- function(request) {
  hosted <- getOption("hullfire.engine")
  message <- encode(c(list(hullfire = package_version_text()), request))
  answer <- if (is.null(hosted)) {
    run_subprocess(message, as.character(request$outputs))
  } else {
    run_hosted(hosted, message)
  }
  if (is.null(answer$bytes)) {
    abort(failure(answer$complaint), class = "hullfire_engine_error")
  }
  reply <- decode(answer$bytes)
  if (!identical(reply$hullfire, package_version_text())) {
    abort(
      "This is the R package of hullfire ", package_version_text(), ", but the engine is ",
      if (is.null(reply)) "of another version" else paste("version", reply$hullfire), ". ",
      reinstall, "\nThen restart R.",
      class = "hullfire_engine_error"
    )
  }
  if (!is.null(reply$error)) {
    abort(reply$error$message, option = reply$error$option)
  }
  reply
}

failure <- function(complaint) {
  if (nzchar(complaint)) {
    return(paste0("The hullfire engine failed (", complaint, "). ", reinstall))
  }
  paste(
    "The hullfire engine was stopped before it finished, perhaps for lack of memory.",
    "Try again, if need be on fewer cases or variables. If nothing runs:", reinstall
  )
}

package_version_text <- function() {
  getNamespaceVersion("hullfire")[[1]]
}

# Exceptions cannot cross from Python into R, so the bridge returns them: text, or NULL for Ctrl-C.
run_hosted <- function(engine, message) {
  answer <- engine(message)
  if (is.null(answer)) {
    signalCondition(structure(list(), class = c("interrupt", "condition")))
    invokeRestart("abort")
  }
  if (is.raw(answer)) list(bytes = answer) else list(complaint = answer)
}
