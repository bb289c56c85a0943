# CHull on a table, on two vectors or on a list of fitted models.

analyse_models <- function(analysis, frame, call, caller) {
  data <- frame$data
  options <- given_options("hull", option_kinds[[analysis]], frame, call, data)
  if (is.numeric(data) && is.null(dim(data)) && is.null(options$complexity)) {
    options$complexity <- data
    data <- NULL
  }
  if (is.list(data) && !is.data.frame(data) && !all(vapply(data, is.atomic, NA))) {
    data <- likelihood_table(data)
    # Log-likelihoods have no natural zero, so a percentage of them would be arbitrary.
    fixed <- list(complexity = "df", fit = "logLik", bound = "upper", min_gain_percent = 0)
    options <- utils::modifyList(fixed, options)
  } else if (is.null(data)) {
    data <- vector_table(options$complexity, options[["fit"]])
    options$complexity <- "complexity"
    options$fit <- setdiff(names(data), c("complexity", "label"))
  }
  data <- as_frame(data)
  if (!is.null(frame$labels)) {
    if (length(frame$labels) != nrow(data) || !is.null(options$label_column)) {
      abort(
        "labels needs one name for each of the ", nrow(data), " models, and no label_column.",
        option = "labels"
      )
    }
    data$label <- as.character(frame$labels)
    options$label_column <- "label"
  }
  job <- list(analysis = analysis, options = options)
  if (is.character(attr(data, "row.names")) && !any(vapply(data, is_worded, NA))) {
    job$columns <- list(`row name` = row.names(data))
  }
  finished(run_job(job, data), job, data, call)
}

is_worded <- function(x) {
  is.character(x) || is.factor(x)
}

vector_table <- function(complexity, fit) {
  if (!is.numeric(complexity) || !(is.numeric(fit) || is.list(fit))) {
    abort("hull() needs a table, a list of fitted models, or numbers as complexity and fit.")
  }
  fits <- if (is.list(fit) || !is.null(colnames(fit))) as.list(as_frame(fit, "fit"))
  columns <- c(list(complexity = complexity), fits %||% as_columns(list(fit = fit)))
  columns$label <- names(complexity) %||% if (is.null(fits)) names(fit)
  as_frame(lapply(columns, unname), "complexity and fit")
}

likelihood_table <- function(models) {
  if (is.object(models)) {
    abort("hull() compares several fitted models. Give them as a list: hull(list(m1, m2, m3)).")
  }
  labels <- names(models) %||% character(length(models))
  labels[!nzchar(labels)] <- paste0("model", which(!nzchar(labels)))
  likelihoods <- Map(log_likelihood, models, labels)
  require_same(
    unlist(Map(case_count, models, likelihoods)), labels, "numbers of cases",
    "Fit them all to the same complete cases."
  )
  require_same(
    vapply(models, response_name, ""), labels, "responses",
    "If their likelihoods are comparable all the same, give complexity and fit as numbers."
  )
  require_same(
    vapply(models, restricted_to, ""), labels, "REML likelihoods",
    "Refit them by maximum likelihood: REML = FALSE in lmer(), method = \"ML\" in lme()."
  )
  data.frame(
    label = labels,
    df = vapply(likelihoods, function(value) as.double(attr(value, "df")), 0),
    logLik = vapply(likelihoods, as.double, 0),
    row.names = NULL
  )
}

# The generics of stats4 reach S4 methods, such as lavaan's, as well as S3 methods.
log_likelihood <- function(model, label) {
  value <- tryCatch(stats4::logLik(model), error = function(error) NULL)
  if (length(value) != 1 || !is.finite(value) || length(attr(value, "df")) != 1) {
    abort(
      label, " (of class ", class(model)[1], ") has no log-likelihood with degrees of freedom. ",
      "Leave it out, or give complexity and fit as numbers."
    )
  }
  value
}

case_count <- function(model, likelihood) {
  count <- tryCatch(stats4::nobs(model), error = function(error) attr(likelihood, "nobs"))
  as.double(count %||% NA)
}

response_name <- function(model) {
  formula <- tryCatch(stats::formula(model), error = function(error) NULL)
  if (length(formula) == 3) deparse1(formula[[2]]) else NA_character_
}

# A REML likelihood is that of the residuals, so it depends on the fixed effects.
restricted_to <- function(model) {
  restricted <- if (inherits(model, "merMod")) {
    lme4::isREML(model)
  } else if (inherits(model, c("lme", "gls"))) {
    model$method == "REML"
  } else {
    inherits(model, "glmmTMB") && model$modelInfo$REML
  }
  if (!restricted) {
    return("none")
  }
  covariance <- stats::vcov(model)
  paste("for", toString(sort(colnames(if (is.list(covariance)) covariance[[1]] else covariance))))
}

require_same <- function(values, labels, what, cure) {
  known <- which(!is.na(values))
  other <- known[values[known] != values[known[1]]]
  if (length(other)) {
    pair <- c(known[1], other[1])
    abort(
      "The models have different ", what, " (",
      paste(labels[pair], values[pair], sep = ": ", collapse = "; "),
      "), so their fit cannot be compared. ", cure
    )
  }
}
