# Read a data frame from an .rds or .RData file. The value is a message in base 64.

for (part in c("conditions.R", "message.R", "dataset.R")) {
  source(file.path(setting("package"), "R", part), local = TRUE)
}

path <- setting("path")
name <- basename(path)
damaged <- function(condition) {
  refuse(
    name, " is damaged or incomplete (", conditionMessage(condition), "). ",
    "Copy it again, or save it again from R."
  )
}

# Unpacked to the end, because readRDS() and load() stop short of the checksum.
unpacked <- function() {
  stream <- gzfile(path, "rb")
  on.exit(close(stream))
  bytes <- read_all(stream, as.double(setting("most_bytes")))
  if (length(bytes) == 0 && file.size(path) > 0) stop("it cannot be unpacked")
  bytes
}

# By its contents, since save(x, file = "x.rds") is a common slip. NULL if it is not R's.
contents <- function(bytes) {
  opens_with <- function(pattern) length(grepRaw(pattern, bytes[1:5])) > 0
  stream <- rawConnection(bytes)
  on.exit(close(stream))
  if (opens_with("^RD[ABX][23]")) {
    objects <- new.env()
    load(stream, objects)
    as.list(objects, all.names = TRUE, sorted = TRUE)
  } else if (opens_with("^[BX]\n|^A\r?\n[23]")) {
    object <- unserialize(stream)
    several <- is.list(object) && !is.object(object) && !is.null(names(object))
    if (several) object else list(object)
  }
}

bytes <- tryCatch(unpacked(), warning = damaged, error = damaged)
if (length(bytes) > as.double(setting("most_bytes"))) {
  refuse(name, " is too large when unpacked. Save only the data frame that you need, from R.")
}
# R warns about the packages that other objects in a workspace came from.
objects <- tryCatch(suppressWarnings(contents(bytes)), error = damaged)
tables <- Filter(function(x) is.data.frame(x) || is.matrix(x), objects)
header <- list(foreign = is.null(objects), tables = I(as.character(names(tables))))
chosen <- if (nzchar(setting("sheet"))) tables[header$tables == setting("sheet")] else tables
if (length(chosen) == 1) {
  header$dataset <- as_dataset(as_columns(as_frame(chosen[[1]])))
  header$sheet <- names(chosen)
}
message <- encode(header)
jsonlite::base64_enc(message)
