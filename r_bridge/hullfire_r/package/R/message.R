# The job protocol's messages: a line that names it, a line of JSON, then binary doubles.

greeting <- "hullfire-job 1"

# Marks numbers that travel in binary.
doubles <- function(x) {
  structure(as.double(x), class = "hullfire_doubles")
}

# Numbers as JSON, since jsonlite rounds them. One number is a scalar.
exactly <- function(x) {
  digits <- toString(sprintf("%.17g", as.double(x)))
  structure(if (length(x) == 1) digits else paste0("[", digits, "]"), class = "json")
}

encode <- function(header) {
  # Python also uses this file without the package, to take data from R.
  if (!requireNamespace("jsonlite", quietly = TRUE)) {
    abort("Taking data from R needs the R package jsonlite. Run: hullfire r install")
  }
  blocks <- list()
  start <- 0
  reference <- function(x) {
    blocks[[length(blocks) + 1]] <<- writeBin(unclass(x), raw(), endian = "little")
    start <<- start + length(x)
    list(`$doubles` = exactly(c(start - length(x), length(x))), type = "number")
  }
  header <- rapply(header, reference, "hullfire_doubles", how = "replace")
  json <- jsonlite::toJSON(header, auto_unbox = TRUE, null = "null", json_verbatim = TRUE)
  do.call(c, c(list(charToRaw(paste0(greeting, "\n", json, "\n"))), blocks))
}

# The header as nested lists, with vectors in place of references. NULL if it is no such message.
decode <- function(bytes) {
  opening <- charToRaw(paste0(greeting, "\n"))
  if (!identical(bytes[seq_along(opening)], opening)) {
    return(NULL)
  }
  end <- grepRaw("\n", bytes, offset = length(opening) + 1, fixed = TRUE)
  stream <- rawConnection(bytes)
  on.exit(close(stream))
  readBin(stream, "raw", length(opening))
  header <- jsonlite::parse_json(rawToChar(readBin(stream, "raw", end - length(opening))))
  numbers <- readBin(stream, "double", (length(bytes) - end) / 8, endian = "little")
  numbers[is.nan(numbers)] <- NA
  resolved(header, numbers)
}

resolved <- function(item, numbers) {
  place <- item[["$doubles"]]
  if (is.list(place)) {
    values <- numbers[place[[1]] + seq_len(place[[2]])]
    return(switch(item$type, integer = as.integer(values), flag = as.logical(values), values))
  }
  nested <- vapply(item, is.list, NA)
  item[nested] <- lapply(item[nested], resolved, numbers)
  item
}

# A JSON array as a vector, with NA for null. An array of arrays stays a list.
as_column <- function(values) {
  if (!is.list(values)) {
    return(values)
  }
  if (any(vapply(values, is.list, NA))) {
    return(lapply(values, as_column))
  }
  values[lengths(values) == 0] <- NA
  if (all(is.na(values))) as.character(unlist(values)) else unlist(values)
}

# A connection's bytes. Reading stops soon after `most` of them.
read_all <- function(stream, most = Inf) {
  chunks <- list(raw())
  while (sum(lengths(chunks)) <= most && length(chunk <- readBin(stream, "raw", 2^20))) {
    chunks[[length(chunks) + 1]] <- chunk
  }
  do.call(c, chunks)
}
