# The engine's process. It starts on first use and serves this R session until that ends. Data
# travel through pipes only, and the engine stops by itself when R's end of them closes.

# By the id of R's process. A fork, as mclapply() makes, must leave its parent's engine alone.
engines <- new.env()

# What a pipe takes at once.
pipe_bytes <- 2^16

# Returns the reply's `bytes`, or else the engine's last words as `complaint`.
run_subprocess <- function(message, outputs) {
  engine <- waiting_engine()
  answered <- FALSE
  # After an interrupt, the engine would still be at work on this request.
  on.exit(if (!answered) stop_engine(outputs))
  if (is.null(engine) || !is.null(announce(engine, message)$complaint)) {
    stop_engine()
    engine <- start_engine()
    greeting <- announce(engine, message)
    if (!is.null(greeting$complaint)) {
      return(greeting)
    }
  }
  send(engine$process, message)
  reply <- receive_line(engine$process)
  answered <- is.null(reply$complaint)
  if (answered) list(bytes = jsonlite::base64_dec(reply$line)) else reply
}

# A link in the last place stays: a virtual environment's Python is one.
absolute <- function(paths) {
  file.path(normalizePath(dirname(paths), mustWork = FALSE), basename(paths))
}

own_key <- function() {
  as.character(Sys.getpid())
}

waiting_engine <- function() {
  engine <- engines[[own_key()]]
  if (identical(engine$settings, engine_settings())) engine
}

# With other settings, another engine takes over.
engine_settings <- function() {
  list(getOption("hullfire.python"), Sys.getenv("HULLFIRE_THREADS"))
}

# Says how long the request is. An engine that is there answers at once.
announce <- function(engine, message) {
  dir.create(engine$scratch, showWarnings = FALSE, recursive = TRUE)
  send(engine$process, charToRaw(sprintf("%.0f\n", length(message))))
  receive_line(engine$process)
}

# An engine that has gone breaks the pipe. Whoever reads next finds out why.
send <- function(process, bytes) {
  stream <- rawConnection(bytes)
  on.exit(close(stream))
  rest <- raw()
  while (length(rest) || length(rest <- readBin(stream, "raw", pipe_bytes))) {
    before <- length(rest)
    rest <- tryCatch(process$write_input(rest), error = function(error) NULL)
    if (is.null(rest)) {
      return(invisible())
    }
    if (length(rest) == before) {
      Sys.sleep(1e-5)
    }
  }
}

# Shows the engine's progress meanwhile. If the engine ends first, returns its `complaint`.
receive_line <- function(process) {
  chunks <- list()
  complaint <- ""
  show <- progress_line()
  on.exit(show(""))
  while (process$is_incomplete_output() || process$is_incomplete_error()) {
    process$poll_io(200)
    for (line in Filter(nzchar, trimws(process$read_error_lines()))) {
      if (startsWith(line, "progress: ")) {
        show(sub("progress: ", "", line))
      } else if (startsWith(line, "notice: ")) {
        show("")
        inform(sub("notice: ", "", line))
      } else {
        complaint <- line
      }
      # R's own windows on Windows and macOS hold output back until the prompt returns.
      utils::flush.console()
    }
    while (nzchar(chunk <- process$read_output())) {
      chunks[[length(chunks) + 1]] <- chunk
      if (endsWith(chunk, "\n")) {
        return(list(line = paste(chunks, collapse = "")))
      }
    }
  }
  list(complaint = complaint)
}

progress_line <- function() {
  shown <- ""
  function(text) {
    if (getOption("hullfire.progress", interactive()) && text != shown) {
      cat("\r", strrep(" ", nchar(shown)), "\r", text, sep = "", file = stderr())
      shown <<- text
    }
  }
}

# Whatever an engine that is killed leaves behind is in its scratch folder, or is named after that.
stop_engine <- function(outputs = character()) {
  engine <- engines[[own_key()]]
  if (is.null(engine)) {
    return(invisible())
  }
  rm(list = own_key(), envir = engines)
  engine$process$kill()
  folders <- unique(dirname(normalizePath(outputs, mustWork = FALSE)))
  pattern <- paste0("^[.]hullfire-", basename(engine$scratch))
  traces <- c(engine$scratch, dir(folders, pattern, all.files = TRUE, full.names = TRUE))
  # On Windows, a Python behind a launcher holds its files for a moment after the kill.
  for (pause in c(0, 0.1, 0.5, 1)) {
    Sys.sleep(pause)
    if (unlink(traces, recursive = TRUE, expand = FALSE) == 0) break
  }
}

.onUnload <- function(libpath) {
  stop_engine()
}

start_engine <- function() {
  record <- system.file("engine.json", package = "hullfire")
  recorded <- if (nzchar(record)) jsonlite::read_json(record)
  chosen <- getOption("hullfire.python")
  python <- path.expand(chosen %||% recorded$python %||% "")
  if (!file.exists(python) || dir.exists(python)) {
    abort(
      "The hullfire engine was not found", if (nzchar(python)) paste(" at", python), ". ",
      reinstall,
      class = "hullfire_engine_error"
    )
  }
  words <- c(
    if (is.null(chosen)) unlist(recorded$starter), absolute(python),
    "-E", "-P", "-X", "utf8", "-m", "hullfire.job", "--session", "--progress"
  )
  scratch <- tempfile("job", tempdir(check = TRUE))
  environment <- c(
    "current",
    # R's own library path can make Python load the system's libpython in place of its own.
    LD_LIBRARY_PATH = recorded$library_path %||% "",
    # The engine holds BLAS to one thread, so starting more is wasted time.
    OPENBLAS_NUM_THREADS = "1",
    TMPDIR = scratch, TEMP = scratch, TMP = scratch, HULLFIRE_DRAFT_TAG = basename(scratch)
  )
  load_processx()
  process <- tryCatch(
    keeping_seed(processx::process$new(
      words[1], words[-1],
      stdin = "|", stdout = "|", stderr = "|", env = environment, encoding = "UTF-8",
      # Windows cannot remove a folder that a process works in.
      wd = R.home(),
      # A fork's garbage collection must not kill it.
      cleanup = FALSE,
      # A detached launcher of a virtual environment would give its Python a console window.
      windows_detached_process = FALSE, windows_hide_window = TRUE
    )),
    error = function(error) {
      abort(failure(paste("cannot start", python)), class = "hullfire_engine_error")
    }
  )
  engines[[own_key()]] <- list(process = process, scratch = scratch, settings = engine_settings())
}

# Unless processx is loaded this way, parallel no longer learns that its forks have ended.
load_processx <- function() {
  if (!nzchar(Sys.getenv("PROCESSX_NOTIFY_OLD_SIGCHLD"))) {
    Sys.setenv(PROCESSX_NOTIFY_OLD_SIGCHLD = "true")
    on.exit(Sys.unsetenv("PROCESSX_NOTIFY_OLD_SIGCHLD"))
  }
  loadNamespace("processx")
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
