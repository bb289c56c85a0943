# Send a request to the engine: a Python subprocess, or the Python that hosts this R session.

reinstall <- "In a terminal where the hullfire command works, run: hullfire r install"

# The reply's header. Whatever went wrong is raised as a condition.
ask_engine <- function(request) {
  hosted <- getOption("hullfire.engine")
  message <- encode(c(list(hullfire = package_version_text()), request))
  answer <- if (is.null(hosted)) {
    run_subprocess(message, as.character(request$outputs))
  } else {
    run_hosted(hosted, message)
  }
  reply <- decode(answer$bytes)
  if (length(answer$bytes) == 0) {
    abort(failure(answer$complaint), class = "hullfire_engine_error")
  }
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
  if (is.raw(answer)) list(bytes = answer) else list(bytes = raw(), complaint = answer)
}

# Whatever an engine that is killed leaves behind is in `scratch`, or is named after it.
run_subprocess <- function(message, outputs) {
  scratch <- tempfile("job", tempdir(check = TRUE))
  on.exit(remove_traces(scratch, outputs))
  dir.create(scratch)
  files <- file.path(scratch, c("request", "reply"))
  write_request(message, files[1])
  engine <- start_engine(files[1], files[2], scratch)
  on.exit(engine$kill(), add = TRUE, after = FALSE)
  reply <- file(files[2], "rb")
  on.exit(close(reply), add = TRUE, after = FALSE)
  # Open files outlive their names, except on Windows, so even a killed R leaves no data behind.
  unlink(files)
  complaint <- await_engine(engine)
  if (!identical(engine$get_exit_status(), 0L)) {
    return(list(bytes = raw(), complaint = complaint))
  }
  list(bytes = read_all(reply), complaint = complaint)
}

# On a full disk R only warns.
write_request <- function(message, path) {
  try(suppressWarnings(writeBin(message, path)), silent = TRUE)
  if (!isTRUE(file.size(path) == length(message))) {
    abort("Cannot write to R's temporary folder, ", tempdir(), ". Free some space there.")
  }
}

remove_traces <- function(scratch, outputs) {
  folders <- unique(dirname(normalizePath(outputs, mustWork = FALSE)))
  drafts <- dir(folders, paste0("^[.]hullfire-", basename(scratch)), TRUE, full.names = TRUE)
  # On Windows, a Python behind a launcher holds its files for a moment after the kill.
  for (pause in c(0, 0.1, 0.5, 1)) {
    Sys.sleep(pause)
    if (unlink(c(scratch, drafts), recursive = TRUE, expand = FALSE) == 0) break
  }
}

start_engine <- function(request, reply, scratch) {
  record <- system.file("engine.json", package = "hullfire")
  recorded <- if (nzchar(record)) jsonlite::read_json(record)
  python <- path.expand(getOption("hullfire.python") %||% recorded$python %||% "")
  if (!file.exists(python) || dir.exists(python)) {
    abort(
      "The hullfire engine was not found", if (nzchar(python)) paste(" at", python), ". ",
      reinstall,
      class = "hullfire_engine_error"
    )
  }
  environment <- unclass(Sys.getenv())
  # R's own library path can make Python load the system's libpython in place of its own.
  environment["LD_LIBRARY_PATH"] <- recorded$library_path %||% ""
  # The engine holds BLAS to one thread, so starting more is wasted time.
  environment["OPENBLAS_NUM_THREADS"] <- "1"
  environment[c("TMPDIR", "TEMP", "TMP")] <- scratch
  environment["HULLFIRE_DRAFT_TAG"] <- basename(scratch)
  tryCatch(
    keeping_seed(processx::process$new(
      python, c("-E", "-P", "-X", "utf8", "-m", "hullfire.job", "--progress"),
      stdin = request, stdout = reply, stderr = "|", env = environment,
      windows_hide_window = TRUE, encoding = "UTF-8"
    )),
    error = function(error) {
      abort(failure(paste("cannot start", python)), class = "hullfire_engine_error")
    }
  )
}

# processx draws a random name for each process.
keeping_seed <- function(work) {
  session <- globalenv()
  seed <- session$.Random.seed
  on.exit(
    if (is.null(seed)) {
      rm(list = intersect(".Random.seed", names(session)), envir = session)
    } else {
      session$.Random.seed <- seed
    }
  )
  work
}

# Shows the engine's progress. Returns the last other line that it wrote to standard error.
await_engine <- function(engine) {
  complaint <- ""
  shown <- ""
  show <- function(text) {
    if (getOption("hullfire.progress", interactive()) && text != shown) {
      cat("\r", strrep(" ", nchar(shown)), "\r", text, sep = "", file = stderr())
      shown <<- text
    }
  }
  on.exit(show(""))
  while (engine$is_incomplete_error()) {
    engine$poll_io(200)
    for (line in Filter(nzchar, trimws(engine$read_error_lines()))) {
      if (startsWith(line, "progress: ")) show(sub("progress: ", "", line)) else complaint <- line
    }
  }
  engine$wait()
  complaint
}
