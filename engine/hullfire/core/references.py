"""The works that methods paragraphs cite."""

# By the citation that stands for each in a paragraph, in the order of a reference list.
_WORKS = {
    "Azen & Budescu, 2003": (
        "Azen, R., & Budescu, D. V. (2003). The dominance analysis approach for comparing "
        "predictors in multiple regression. Psychological Methods, 8, 129–148."
    ),
    "Azen & Traxel, 2009": (
        "Azen, R., & Traxel, N. (2009). Using dominance analysis to determine predictor "
        "importance in logistic regression. Journal of Educational and Behavioral Statistics, 34, "
        "319–347."
    ),
    "Biernacki et al., 2000": (
        "Biernacki, C., Celeux, G., & Govaert, G. (2000). Assessing a mixture model for "
        "clustering with the integrated completed likelihood. IEEE Transactions on Pattern "
        "Analysis and Machine Intelligence, 22, 719–725."
    ),
    "Braeken & van Assen, 2017": (
        "Braeken, J., & van Assen, M. A. L. M. (2017). An empirical Kaiser criterion. "
        "Psychological Methods, 22, 450–466."
    ),
    "Budescu, 1993": (
        "Budescu, D. V. (1993). Dominance analysis: A new approach to the problem of relative "
        "importance of predictors in multiple regression. Psychological Bulletin, 114, 542–551."
    ),
    "Caliński & Harabasz, 1974": (
        "Caliński, T., & Harabasz, J. (1974). A dendrite method for cluster analysis. "
        "Communications in Statistics, 3, 1–27."
    ),
    "Cohen, 1988": (
        "Cohen, J. (1988). Statistical power analysis for the behavioral sciences (2nd ed.). "
        "Erlbaum."
    ),
    "Cronbach, 1951": (
        "Cronbach, L. J. (1951). Coefficient alpha and the internal structure of tests. "
        "Psychometrika, 16, 297–334."
    ),
    "De Soete & Carroll, 1994": (
        "De Soete, G., & Carroll, J. D. (1994). K-means clustering in a low-dimensional Euclidean "
        "space. In E. Diday, Y. Lechevallier, M. Schader, P. Bertrand, & B. Burtschy (Eds.), New "
        "approaches in classification and data analysis (pp. 212–219). Springer."
    ),
    "Dempster et al., 1977": (
        "Dempster, A. P., Laird, N. M., & Rubin, D. B. (1977). Maximum likelihood from incomplete "
        "data via the EM algorithm. Journal of the Royal Statistical Society: Series B, 39, 1–38."
    ),
    "Efron & Tibshirani, 1993": (
        "Efron, B., & Tibshirani, R. J. (1993). An introduction to the bootstrap. Chapman & Hall."
    ),
    "Fox & Monette, 1992": (
        "Fox, J., & Monette, G. (1992). Generalized collinearity diagnostics. Journal of the "
        "American Statistical Association, 87, 178–183."
    ),
    "Fuller, 1987": "Fuller, W. A. (1987). Measurement error models. Wiley.",
    "Grömping, 2006": (
        "Grömping, U. (2006). Relative importance for linear regression in R: The package "
        "relaimpo. Journal of Statistical Software, 17(1), 1–27."
    ),
    "Hemerik et al., 2020": (
        "Hemerik, J., Goeman, J. J., & Finos, L. (2020). Robust testing in generalized linear "
        "models by sign flipping score contributions. Journal of the Royal Statistical Society: "
        "Series B, 82, 841–864."
    ),
    "Honaker & King, 2010": (
        "Honaker, J., & King, G. (2010). What to do about missing values in time-series "
        "cross-section data. American Journal of Political Science, 54, 561–581."
    ),
    "Horn, 1965": (
        "Horn, J. L. (1965). A rationale and test for the number of factors in factor analysis. "
        "Psychometrika, 30, 179–185."
    ),
    "Johnson, 2000": (
        "Johnson, J. W. (2000). A heuristic method for estimating the relative weight of "
        "predictor variables in multiple regression. Multivariate Behavioral Research, 35, 1–19."
    ),
    "Johnson, 2004": (
        "Johnson, J. W. (2004). Factors affecting relative weights: The influence of sampling and "
        "measurement error. Organizational Research Methods, 7, 283–299."
    ),
    "Kass & Raftery, 1995": (
        "Kass, R. E., & Raftery, A. E. (1995). Bayes factors. Journal of the American Statistical "
        "Association, 90, 773–795."
    ),
    "Kish, 1965": "Kish, L. (1965). Survey sampling. Wiley.",
    "LeBreton et al., 2013": (
        "LeBreton, J. M., Tonidandel, S., & Krasikova, D. V. (2013). Residualized relative "
        "importance analysis: A technique for the comprehensive decomposition of variance in "
        "higher order regression models. Organizational Research Methods, 16, 449–473."
    ),
    "Liang & Zeger, 1986": (
        "Liang, K.-Y., & Zeger, S. L. (1986). Longitudinal data analysis using generalized linear "
        "models. Biometrika, 73, 13–22."
    ),
    "Lorenzo-Seva & Ferrando, 2011": (
        "Lorenzo-Seva, U., & Ferrando, P. J. (2011). FIRE: An SPSS program for variable selection "
        "in multiple linear regression analysis via the relative importance of predictors. "
        "Behavior Research Methods, 43, 1–7."
    ),
    "Lorenzo-Seva et al., 2011": (
        "Lorenzo-Seva, U., Timmerman, M. E., & Kiers, H. A. L. (2011). The Hull method for "
        "selecting the number of common factors. Multivariate Behavioral Research, 46, 340–364."
    ),
    "McDonald, 1999": "McDonald, R. P. (1999). Test theory: A unified treatment. Erlbaum.",
    "Olsson, 1979": (
        "Olsson, U. (1979). Maximum likelihood estimation of the polychoric correlation "
        "coefficient. Psychometrika, 44, 443–460."
    ),
    "Rao & Wu, 1988": (
        "Rao, J. N. K., & Wu, C. F. J. (1988). Resampling inference with complex survey data. "
        "Journal of the American Statistical Association, 83, 231–241."
    ),
    "Rubin, 1987": "Rubin, D. B. (1987). Multiple imputation for nonresponse in surveys. Wiley.",
    "Schomaker & Heumann, 2018": (
        "Schomaker, M., & Heumann, C. (2018). Bootstrap inference when using multiple imputation. "
        "Statistics in Medicine, 37, 2252–2266."
    ),
    "Snee, 1977": (
        "Snee, R. D. (1977). Validation of regression models: Methods and examples. "
        "Technometrics, 19, 415–428."
    ),
    "Spearman, 1904": (
        "Spearman, C. (1904). The proof and measurement of association between two things. "
        "American Journal of Psychology, 15, 72–101."
    ),
    "Tonidandel & LeBreton, 2010": (
        "Tonidandel, S., & LeBreton, J. M. (2010). Determining the relative importance of "
        "predictors in logistic regression: An extension of relative weight analysis. "
        "Organizational Research Methods, 13, 767–781."
    ),
    "Tonidandel et al., 2009": (
        "Tonidandel, S., LeBreton, J. M., & Johnson, J. W. (2009). Determining the statistical "
        "significance of relative weights. Psychological Methods, 14, 387–399."
    ),
    "Velicer, 1976": (
        "Velicer, W. F. (1976). Determining the number of components from the matrix of partial "
        "correlations. Psychometrika, 41, 321–327."
    ),
    "Westfall & Young, 1993": (
        "Westfall, P. H., & Young, S. S. (1993). Resampling-based multiple testing: Examples and "
        "methods for p-value adjustment. Wiley."
    ),
    "White, 1980": (
        "White, H. (1980). A heteroskedasticity-consistent covariance matrix estimator and a "
        "direct test for heteroskedasticity. Econometrica, 48, 817–838."
    ),
    "Wilderjans et al., 2013": (
        "Wilderjans, T. F., Ceulemans, E., & Meers, K. (2013). CHull: A generic convex-hull-based "
        "model selection method. Behavior Research Methods, 45, 1–15."
    ),
    "Wold, 1966": (
        "Wold, H. (1966). Estimation of principal components and related models by iterative "
        "least squares. In P. R. Krishnaiah (Ed.), Multivariate analysis (pp. 391–420). Academic "
        "Press."
    ),
}


def cited(paragraph: str) -> tuple[str, ...]:
    """The works that a methods paragraph cites as "Johnson, 2000", in alphabetical order."""
    return tuple(work for citation, work in _WORKS.items() if citation in paragraph)
