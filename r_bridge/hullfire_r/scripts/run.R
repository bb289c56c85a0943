# Run one of the scripts beside this one, and print its value or its error for Python.

setting <- function(name) {
  Sys.getenv(paste0("HULLFIRE_", toupper(name)))
}

refuse <- function(...) {
  stop(..., call. = FALSE)
}

said <- tryCatch(
  c("<hullfire answer>", source(setting("script"), local = new.env())$value),
  error = function(error) c("<hullfire refusal>", conditionMessage(error))
)
writeLines(enc2utf8(said), useBytes = TRUE)
