# Lint the assembled package and the scripts in the working directory.

linters <- lintr::linters_with_defaults(
  line_length_linter = lintr::line_length_linter(100),
  # The generics fix names such as conf.int, and lintr does not see that they are generics.
  object_name_linter = lintr::object_name_linter(c("snake_case", "dotted.case", "symbols")),
  # R CMD check finds undefined names, and the other two differ between versions of lintr.
  object_usage_linter = NULL,
  cyclocomp_linter = NULL,
  indentation_linter = NULL
) |> suppressWarnings()
lints <- lintr::lint_dir(".", linters = linters, exclusions = "script.R", parse_settings = FALSE)
print(lints)
stopifnot(length(lints) == 0)
