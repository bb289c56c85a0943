\name{hullfire-formulas}
\alias{hullfire-formulas}
\title{Formulas and data}
\description{
Formulas are written as for \code{\link{lm}}. An analysis without a criterion, such as
\code{\link{pca}}, takes one without a left side.
}
\section{Terms}{
A dot stands for every other usable variable. Unlike in \code{lm}, it passes over identifiers, text,
dates and the variables that have another role, and says so.

Products and powers, such as \code{a:b} in \code{a * b} or \code{I(x^2)} beside \code{x}, earn a
weight only for what they add to their lower-order terms. Their coefficients are those of \code{lm}.
A product in \code{controls} or \code{force} brings its lower-order terms there too. One that lacks
them in the formula, or stands in \code{blocks}, is an ordinary predictor: its results depend on where
its variables' zero lies, and a warning says so.

Terms such as \code{log(x)}, \code{scale(x)}, \code{factor(x)} and \code{poly(x, 2)} are computed in
R, and again for new data with the original centres, knots and levels. A term of several columns is
one predictor in analyses that have \code{blocks}; elsewhere each column is a predictor. Other
arguments name a term as the formula prints it: \code{controls = "log(age)"}.

These are refused: \code{- 1}, \code{offset()}, random effects, a criterion of several columns, and
\code{missing_codes} together with terms that R computes.
}
\section{Columns}{
\tabular{ll}{
Numeric, logical, \code{difftime} \tab Numbers \cr
Factor \tab Categories, against the first level or by the factor's \code{\link{contrasts}} \cr
Ordered factor \tab Likewise, without polynomial contrasts; ratings where numbers are needed \cr
haven's labelled \tab Numbers; user-missing values are missing \cr
Character \tab Categories if named in \code{categorical}, scores with \code{answer_order} \cr
Matrix \tab A variable for each column \cr
Dates and times \tab Never analysed
}
Unlike in \code{lm}, incomplete cases are used, by maximum likelihood. \code{na.action = na.omit}
drops them.
}
\section{Other data}{
Imputed data can be mice's \code{mids}, Amelia's result, or a list of data frames. They are analysed
as one sample, with pooled estimates.

A design from \code{svydesign} gives its weights, and the clusters and strata of its first stage.
The intervals are not narrowed for a finite population or for calibration. Designs with replicate
weights are refused.
}
\examples{
fit <- fire(log(Ozone) ~ poly(Temp, 2) + Wind + factor(Month), data = airquality,
            subset = Day > 1, holdout = 0, resamples = 2000)
tidy(fit, table = "weights")
}
