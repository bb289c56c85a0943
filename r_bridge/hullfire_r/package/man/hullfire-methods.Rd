\name{hullfire-methods}
\alias{hullfire-methods}
\alias{print.hullfire}
\alias{summary.hullfire}
\alias{print.summary.hullfire}
\alias{plot.hullfire}
\alias{coef.hullfire}
\alias{confint.hullfire}
\alias{tidy.hullfire}
\alias{glance.hullfire}
\alias{as.data.frame.hullfire}
\alias{nobs.hullfire}
\alias{formula.hullfire}
\alias{predict.hullfire}
\alias{fitted.hullfire}
\alias{residuals.hullfire}
\alias{augment.hullfire}
\alias{tidy}
\alias{glance}
\alias{augment}
\title{Methods for results}
\description{
\code{print} shows the conclusion, \code{summary} the report and \code{plot} its figures.
\code{\link{update}} repeats an analysis with another formula or other options.

After \code{\link{fire}}, \code{coef}, \code{confint}, \code{tidy} and \code{glance} report the
\strong{prediction sample}, which took no part in the selection. \code{predict}, \code{fitted},
\code{residuals}, \code{augment} and \code{nobs} use the \strong{whole sample} and its equation,
\code{x$tables$equation}. With \code{holdout = 0} the two are the same cases.
}
\usage{
\method{print}{hullfire}(x, ...)
\method{summary}{hullfire}(object, ...)
\method{plot}{hullfire}(x, which = NULL, ask = NULL, ...)
\method{coef}{hullfire}(object, ...)
\method{confint}{hullfire}(object, parm, level = 0.95, ...)
\method{tidy}{hullfire}(x, conf.int = TRUE, conf.level = NULL, table = NULL, ...)
\method{glance}{hullfire}(x, ...)
\method{as.data.frame}{hullfire}(x, row.names = NULL, optional = FALSE, ..., table = NULL)
\method{nobs}{hullfire}(object, ...)
\method{formula}{hullfire}(x, ...)
\method{predict}{hullfire}(object, newdata = NULL, type = "response", ...)
\method{fitted}{hullfire}(object, ...)
\method{residuals}{hullfire}(object, type = "response", ...)
\method{augment}{hullfire}(x, data = NULL, newdata = NULL, ...)
}
\arguments{
\item{x, object}{A result.}
\item{which}{Numbers or names of figures, from \code{names(x$figures)}. Default: all.}
\item{ask}{Whether to wait before each new page. Default: on a screen that cannot hold all figures.}
\item{parm}{Names or numbers of terms. Default: all.}
\item{level, conf.level}{The level of the intervals that the result holds: 0.95, or 0.99 in the
table \code{selection}. Any other is refused.}
\item{conf.int}{Whether to include intervals.}
\item{table}{One of \code{names(x$tables)}. Default: the coefficients; the weights of
\code{dominance} and \code{relative_weights}; the loadings of \code{pca} and \code{rkm}; the models
of \code{hull}.}
\item{row.names, optional}{As in \code{\link{as.data.frame}}.}
\item{newdata}{A data frame with the variables of the equation.}
\item{type}{\code{"response"}: in the criterion's units, or probabilities for a logistic model.
Residuals can also be \code{"standardized"} or \code{"studentized"} as in SPSS; the latter are those
of \code{\link{rstandard}}.}
\item{data}{The rows that were analysed, perhaps with more columns.}
\item{...}{For \code{plot}: \code{main}, \code{xlab}, \code{xlim} and other arguments of
\code{\link{plot.default}}.}
}
\value{
\code{coef} returns a named vector of the default table's estimates; with \code{by}, a matrix with a
row per group; for \code{pca} and \code{rkm}, the matrix of loadings.

\code{fitted} and \code{residuals} have a value for each case that was used. \code{augment} keeps
every row of the data, with \code{NA} in those that were not.

\code{tidy}, \code{glance} and \code{augment} return data frames with broom's column names where
broom has one. \code{as.data.frame} keeps hullfire's.
}
\examples{
fit <- fire(mag ~ depth + stations, data = quakes, resamples = 2000)
coef(fit)
confint(fit)
glance(fit)
head(augment(fit))
predict(fit, data.frame(depth = 100, stations = 40))
}
