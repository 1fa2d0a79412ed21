"""The literature that reports cite. A module may also cite a `Reference` of its own."""

from rocanalysis.report.text import Cite, Reference

_LIBRARY = {
    "brown2001": "Brown LD, Cai TT, DasGupta A. Interval estimation for a binomial proportion. "
    "Stat Sci 2001;16:101–133.",
    "campbell1994": "Campbell G. Advances in statistical methodology for the evaluation of diagnostic and "
    "laboratory tests. Stat Med 1994;13:499–508.",
    "donner2012": "Donner A, Zou GY. Closed-form confidence intervals for functions of the normal mean and "
    "standard deviation. Stat Methods Med Res 2012;21:347–359.",
    "royston1993": "Royston P. A pocket-calculator algorithm for the Shapiro–Francia test for non-normality: "
    "an application to medicine. Stat Med 1993;12:181–184.",
    "thiele2021": "Thiele C, Hirschfeld G. cutpointr: improved estimation and validation of optimal "
    "cutpoints in R. J Stat Softw 2021;98(11):1–27.",
    "bossuyt2015": "Bossuyt PM, Reitsma JB, Bruns DE, et al. STARD 2015: an updated list of essential items "
    "for reporting diagnostic accuracy studies. BMJ 2015;351:h5527.",
    "box1964": "Box GEP, Cox DR. An analysis of transformations. J R Stat Soc Series B 1964;26:211–252.",
    "delong1988": "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more correlated "
    "receiver operating characteristic curves: a nonparametric approach. Biometrics 1988;44:837–845.",
    "dorfman1969": "Dorfman DD, Alf E. Maximum-likelihood estimation of parameters of signal-detection "
    "theory and determination of confidence intervals: rating-method data. J Math Psychol 1969;6:487–496.",
    "efron1983": "Efron B. Estimating the error rate of a prediction rule: improvement on cross-validation. "
    "J Am Stat Assoc 1983;78:316–331.",
    "hanley1982": "Hanley JA, McNeil BJ. The meaning and use of the area under a receiver operating "
    "characteristic (ROC) curve. Radiology 1982;143:29–36.",
    "kutalek2010": "Kutálek D. Statistical analysis of ROC curves [master's thesis, in Czech]. "
    "Brno University of Technology; 2010.",
    "ma1993": "Ma G, Hall WJ. Confidence bands for receiver operating characteristic curves. "
    "Med Decis Making 1993;13:191–197.",
    "mcclish1989": "McClish DK. Analyzing a portion of the ROC curve. Med Decis Making 1989;9:190–195.",
    "newcombe2006": "Newcombe RG. Confidence intervals for an effect size measure based on the Mann–Whitney "
    "statistic. Part 2: asymptotic methods and evaluation. Stat Med 2006;25:559–573.",
    "obuchowski1997": "Obuchowski NA. Nonparametric analysis of clustered ROC curve data. Biometrics 1997;53:567–578.",
    "rubin1981": "Rubin DB. The Bayesian bootstrap. Ann Stat 1981;9:130–134.",
    "weerahandi1993": "Weerahandi S. Generalized confidence intervals. J Am Stat Assoc 1993;88:899–905.",
    "wilson1927": "Wilson EB. Probable inference, the law of succession, and statistical inference. "
    "J Am Stat Assoc 1927;22:209–212.",
    "youden1950": "Youden WJ. Index for rating diagnostic tests. Cancer 1950;3:32–35.",
    "zou2008": "Zou GY, Donner A. Construction of confidence limits about effect measures: a general "
    "approach. Stat Med 2008;27:1693–1702.",
}


def cite(*sources: str | Reference) -> Cite:
    """A citation of the library's entries, by key, and of any others. It brings its own leading space."""
    return Cite(tuple(Reference(_LIBRARY[source]) if isinstance(source, str) else source for source in sources))
