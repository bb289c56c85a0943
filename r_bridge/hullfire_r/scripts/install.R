# Install the package, and those that it imports where they are missing. The value is the news.

if (getRversion() < setting("oldest_r")) {
  refuse("hullfire needs R ", setting("oldest_r"), " or later, not ", getRversion(), ". Update R.")
}

# As in install.packages(): on Windows, file.access() can be wrong, such as on a network drive.
is_writable <- function(folder) {
  trial <- tempfile("trial", folder)
  on.exit(unlink(trial, recursive = TRUE))
  dir.create(trial, showWarnings = FALSE)
}

own <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]]
own <- path.expand(setdiff(own, "NULL"))
target <- setting("library")
if (!nzchar(target)) {
  # The package names this user's engine, so it stays out of the libraries that all users share.
  first <- .libPaths()[1]
  shared <- first %in% normalizePath(c(.Library, .Library.site), "/") || !is_writable(first)
  target <- if (shared && length(own)) own[1] else first
}
dir.create(target, recursive = TRUE, showWarnings = FALSE)
if (!is_writable(target)) {
  refuse("Cannot write to the R library ", target, ". Choose another with --library.")
}
target <- normalizePath(target, "/")
searched <- target %in% normalizePath(c(.libPaths(), own), "/", mustWork = FALSE)
.libPaths(c(target, .libPaths()))

imports <- read.dcf(file.path(setting("package"), "DESCRIPTION"), "Imports")
absent <- function() {
  names <- trimws(strsplit(imports, ",")[[1]])
  names[!vapply(names, requireNamespace, NA, quietly = TRUE)]
}
added <- absent()
if (length(added)) {
  if ("@CRAN@" %in% getOption("repos")) {
    utils::chooseCRANmirror(ind = 1, local.only = TRUE)
  }
  # Binaries need no compiler, even where the sources are newer.
  options(install.packages.compile.from.source = "never")
  try(utils::install.packages(added, target, quiet = TRUE))
}
if (length(absent())) {
  refuse(
    "hullfire needs R packages that could not be installed: ", toString(absent()), ". ",
    "In R, run install.packages(", deparse(absent()), "); on Debian or Ubuntu you can install ",
    paste0("r-cran-", absent(), collapse = " "), " instead. Then add hullfire to R again."
  )
}

Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
installed <- processx::run(
  file.path(R.home("bin"), "R"),
  c("CMD", "INSTALL", "--no-multiarch", paste0("--library=", target), setting("package")),
  error_on_status = FALSE, stderr_to_stdout = TRUE
)
if (installed$status != 0) {
  refuse("R could not install the package. Close R and try again. It said:\n", installed$stdout)
}

# One small job shows that R reaches the engine.
options(hullfire.engine = NULL, hullfire.python = NULL)
invisible(loadNamespace("hullfire", target)$hull(1:4, c(100, 40, 30, 25), bound = "lower"))

c(
  if (length(added)) paste0("Installed the R packages that it needs: ", toString(added), "."),
  paste0("Installed hullfire for R ", getRversion(), " in ", target, "."),
  paste0(
    "In a new R session, start with: ",
    if (!searched) paste0(".libPaths(c(", deparse(target), ", .libPaths())); "),
    "library(hullfire); ?hullfire"
  )
)
