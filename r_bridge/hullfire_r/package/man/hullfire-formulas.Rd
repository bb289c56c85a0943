\name{hullfire-formulas}
\alias{hullfire-formulas}
\title{Formulas and data}
\description{
Formulas are written as for \code{\link{lm}}. \code{\link{pca}} and \code{\link{rkm}} take one
without a left side.
}
\section{Terms}{
A dot stands for every other usable variable. Unlike in \code{lm}, it passes over identifiers, text,
dates and the variables in \code{weight}, \code{cluster} and \code{by}, and says so.

Terms such as \code{log(x)}, \code{I(x^2)}, \code{scale(x)}, \code{factor(x)}, \code{poly(x, 2)} and
\code{a:b} are computed in R, and again for new data with the original centres, knots and levels.
A term of several columns is one predictor in analyses that have \code{blocks}; elsewhere each
column is a predictor. Other arguments name a term as the formula prints it:
\code{controls = "log(age)"}.

These are refused: \code{- 1}, \code{offset()}, random effects, a criterion of several columns, and
\code{missing_codes} together with computed terms.
}
\section{Columns}{
\tabular{ll}{
Numeric, logical, \code{difftime} \tab Numbers \cr
Factor, ordered or not \tab Categories, against the first level; refused where numbers are needed \cr
haven's labelled \tab Numbers; user-missing values are missing \cr
Character \tab Categories if named in \code{categorical}, scores with \code{answer_order} \cr
Matrix \tab A variable for each column \cr
Dates and times \tab Never analysed
}
Rows with a missing value in a variable that is used are dropped, and the report counts them.
}
\examples{
fit <- fire(log(Ozone) ~ poly(Temp, 2) + Wind + factor(Month), data = airquality,
            subset = Day > 1, holdout = 0, resamples = 2000)
tidy(fit, table = "weights")
}
