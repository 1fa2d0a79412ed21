"""The literature that reports cite."""

from rocanalysis.report.text import Cite, Reference

_LIBRARY = {
    "benjamini1995": "Benjamini Y, Hochberg Y. Controlling the false discovery rate: a practical and powerful approach "
    "to multiple testing. J R Stat Soc Series B 1995;57:289–300.",
    "bossuyt2015": "Bossuyt PM, Reitsma JB, Bruns DE, et al. STARD 2015: an updated list of essential items for "
    "reporting diagnostic accuracy studies. BMJ 2015;351:h5527.",
    "box1964": "Box GEP, Cox DR. An analysis of transformations. J R Stat Soc Series B 1964;26:211–252.",
    "brown2001": "Brown LD, Cai TT, DasGupta A. Interval estimation for a binomial proportion. Stat Sci "
    "2001;16:101–133.",
    "campbell1994": "Campbell G. Advances in statistical methodology for the evaluation of diagnostic and laboratory "
    "tests. Stat Med 1994;13:499–508.",
    "cordeiro1983": "Cordeiro GM. Improved likelihood ratio statistics for generalized linear models. J R Stat Soc "
    "Series B 1983;45:404–413.",
    "delong1988": "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more correlated receiver "
    "operating characteristic curves: a nonparametric approach. Biometrics 1988;44:837–845.",
    "donner2012": "Donner A, Zou GY. Closed-form confidence intervals for functions of the normal mean and standard "
    "deviation. Stat Methods Med Res 2012;21:347–359.",
    "dorfman1969": "Dorfman DD, Alf E. Maximum-likelihood estimation of parameters of signal-detection theory and "
    "determination of confidence intervals: rating-method data. J Math Psychol 1969;6:487–496.",
    "efron1983": "Efron B. Estimating the error rate of a prediction rule: improvement on cross-validation. J Am Stat "
    "Assoc 1983;78:316–331.",
    "firth1993": "Firth D. Bias reduction of maximum likelihood estimates. Biometrika 1993;80:27–38.",
    "gart1990": "Gart JJ, Nam JM. Approximate interval estimation of the difference in binomial parameters: correction "
    "for skewness and extension to multiple tables. Biometrics 1990;46:637–643.",
    "hanley1982": "Hanley JA, McNeil BJ. The meaning and use of the area under a receiver operating characteristic "
    "(ROC) curve. Radiology 1982;143:29–36.",
    "heinze2002": "Heinze G, Schemper M. A solution to the problem of separation in logistic regression. Stat Med "
    "2002;21:2409–2419.",
    "holm1979": "Holm S. A simple sequentially rejective multiple test procedure. Scand J Stat 1979;6:65–70.",
    "janes2009": "Janes H, Pepe MS. Adjusting for covariate effects on classification accuracy using the "
    "covariate-adjusted receiver operating characteristic curve. Biometrika 2009;96:371–382.",
    "kutalek2010": "Kutálek D. Statistical analysis of ROC curves [master's thesis, in Czech]. Brno University of "
    "Technology; 2010.",
    "ledell2015": "LeDell E, Petersen M, van der Laan M. Computationally efficient confidence intervals for "
    "cross-validated area under the ROC curve estimates. Electron J Stat 2015;9:1583–1607.",
    "ma1993": "Ma G, Hall WJ. Confidence bands for receiver operating characteristic curves. Med Decis Making "
    "1993;13:191–197.",
    "mancl2001": "Mancl LA, DeRouen TA. A covariance estimator for GEE with improved small-sample properties. "
    "Biometrics 2001;57:126–134.",
    "mcclish1989": "McClish DK. Analyzing a portion of the ROC curve. Med Decis Making 1989;9:190–195.",
    "mcnemar1947": "McNemar Q. Note on the sampling error of the difference between correlated proportions or "
    "percentages. Psychometrika 1947;12:153–157.",
    "metz1984": "Metz CE, Wang PL, Kronman HB. A new approach for testing the significance of differences between ROC "
    "curves measured from correlated data. In: Deconinck F, editor. Information Processing in Medical Imaging. The "
    "Hague: Nijhoff; 1984. p. 432–445.",
    "miettinen1985": "Miettinen O, Nurminen M. Comparative analysis of two rates. Stat Med 1985;4:213–226.",
    "morris2019": "Morris TP, White IR, Crowther MJ. Using simulation studies to evaluate statistical methods. Stat "
    "Med 2019;38:2074–2102.",
    "newcombe2006": "Newcombe RG. Confidence intervals for an effect size measure based on the Mann–Whitney statistic. "
    "Part 2: asymptotic methods and evaluation. Stat Med 2006;25:559–573.",
    "obuchowski1997": "Obuchowski NA. Nonparametric analysis of clustered ROC curve data. Biometrics 1997;53:567–578.",
    "royston1993": "Royston P. A pocket-calculator algorithm for the Shapiro–Francia test for non-normality: an "
    "application to medicine. Stat Med 1993;12:181–184.",
    "rubin1981": "Rubin DB. The Bayesian bootstrap. Ann Stat 1981;9:130–134.",
    "schuirmann1987": "Schuirmann DJ. A comparison of the two one-sided tests procedure and the power approach for "
    "assessing the equivalence of average bioavailability. J Pharmacokinet Biopharm 1987;15:657–680.",
    "tango1998": "Tango T. Equivalence test and confidence interval for the difference in proportions for the "
    "paired-sample design. Stat Med 1998;17:891–908.",
    "thiele2021": "Thiele C, Hirschfeld G. cutpointr: improved estimation and validation of optimal cutpoints in R. J "
    "Stat Softw 2021;98(11):1–27.",
    "vancalster2019": "Van Calster B, McLernon DJ, van Smeden M, Wynants L, Steyerberg EW. Calibration: the Achilles "
    "heel of predictive analytics. BMC Med 2019;17:230.",
    "venkatraman1996": "Venkatraman ES, Begg CB. A distribution-free procedure for comparing receiver operating "
    "characteristic curves from a paired experiment. Biometrika 1996;83:835–848.",
    "venkatraman2000": "Venkatraman ES. A permutation test to compare receiver operating characteristic curves. "
    "Biometrics 2000;56:1134–1138.",
    "vickers2006": "Vickers AJ, Elkin EB. Decision curve analysis: a novel method for evaluating prediction models. "
    "Med Decis Making 2006;26:565–574.",
    "weerahandi1993": "Weerahandi S. Generalized confidence intervals. J Am Stat Assoc 1993;88:899–905.",
    "wilson1927": "Wilson EB. Probable inference, the law of succession, and statistical inference. J Am Stat Assoc "
    "1927;22:209–212.",
    "youden1950": "Youden WJ. Index for rating diagnostic tests. Cancer 1950;3:32–35.",
    "zou2008": "Zou GY, Donner A. Construction of confidence limits about effect measures: a general approach. Stat "
    "Med 2008;27:1693–1702.",
}


def cite(*keys: str) -> Cite:
    """A citation of these entries. It brings its own leading space."""
    return Cite(tuple(Reference(_LIBRARY[key]) for key in keys))
