# Send a request to the engine: a Python subprocess, or the Python that hosts this R session.

reinstall <- "In a terminal where the hullfire command works, run: hullfire r install"

# The reply's header. Whatever went wrong is raised as a condition.
ask_engine <- function(request) {
  hosted <- getOption("hullfire.engine")
  message <- encode(c(list(hullfire = package_version_text()), request))
  answer <- if (is.null(hosted)) run_subprocess(message) else run_hosted(hosted, message)
  reply <- decode(answer$bytes)
  if (is.null(reply) && length(answer$bytes) == 0) {
    abort(
      "The hullfire engine stopped without an answer. ", answer$complaint,
      "\nIf it was moved, updated or removed: ", reinstall,
      class = "hullfire_engine_error"
    )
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

run_subprocess <- function(message) {
  files <- tempfile(c("request", "reply"), tempdir(check = TRUE))
  on.exit(unlink(files))
  writeBin(message, files[1])
  engine <- start_engine(files[1], files[2])
  reply <- file(files[2], "rb")
  on.exit(close(reply), add = TRUE, after = FALSE)
  on.exit(stop_engine(engine), add = TRUE, after = FALSE)
  # Open files outlive their names, except on Windows, so even a killed R leaves no data behind.
  unlink(files)
  complaint <- await_engine(engine)
  if (!identical(engine$get_exit_status(), 0L)) {
    return(list(bytes = raw(), complaint = complaint))
  }
  list(bytes = read_all(reply), complaint = complaint)
}

read_all <- function(stream) {
  chunks <- list(raw())
  while (length(chunk <- readBin(stream, "raw", 2^20))) {
    chunks[[length(chunks) + 1]] <- chunk
  }
  do.call(c, chunks)
}

start_engine <- function(request, reply) {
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
  keeping_seed(processx::process$new(
    python, c("-E", "-P", "-X", "utf8", "-m", "hullfire.job", "--progress"),
    stdin = request, stdout = reply, stderr = "|", env = environment,
    windows_hide_window = TRUE, encoding = "UTF-8"
  ))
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

# An interrupt comes first, so that the engine can remove unfinished outputs.
stop_engine <- function(engine) {
  if (engine$is_alive()) {
    engine$interrupt()
    engine$wait(1000)
    engine$kill()
  }
}
