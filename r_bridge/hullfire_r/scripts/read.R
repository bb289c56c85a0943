# Read a data frame from an .rds or .RData file. The value is a message in base 64.

if (!requireNamespace("jsonlite", quietly = TRUE)) {
  refuse("Reading R's files needs the R package jsonlite. Run: hullfire r install")
}
for (part in c("conditions.R", "message.R", "dataset.R")) {
  source(file.path(setting("package"), "R", part), local = TRUE)
}

path <- setting("path")
name <- basename(path)
single <- endsWith(tolower(path), ".rds")
objects <- new.env()
tryCatch(
  suppressWarnings(if (single) objects[[name]] <- readRDS(path) else load(path, objects)),
  error = function(error) {
    refuse(
      "Cannot read ", name, ": ", conditionMessage(error), ". It is damaged, or was not written ",
      "by ", if (single) "saveRDS()" else "save()", ". Save it again from R."
    )
  }
)

tables <- Filter(function(x) is.data.frame(x) || is.matrix(x), as.list(objects, sorted = TRUE))
if (length(tables) == 0) {
  refuse(name, " holds no data frame. Save one from R.")
}
chosen <- if (single || (length(tables) == 1 && !nzchar(setting("sheet")))) {
  names(tables)
} else {
  intersect(setting("sheet"), names(tables))
}
header <- list(tables = I(names(tables)))
if (length(chosen)) {
  header$sheet <- if (!single) chosen
  header$dataset <- as_dataset(as_columns(as_frame(tables[[chosen]])))
}
jsonlite::base64_enc(encode(header))
