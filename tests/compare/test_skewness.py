import numpy as np
from scipy import stats

from rocanalysis.stats.compare.score import Share, score_difference


def test_allowing_for_skewness_keeps_a_one_sided_test_near_its_level():
    """Exact sizes, by summing over every outcome of 10 and 30 subjects with the same true share."""

    def size(skewed):
        statistics = [
            [
                score_difference(Share.binomial(i / 10, 10), Share.binomial(j / 30, 30), 0, 0, skewed=skewed).statistic(
                    0
                )
                for j in range(31)
            ]
            for i in range(11)
        ]
        rejected = np.array(statistics) < stats.norm.ppf(0.05)
        return max(
            stats.binom.pmf(range(11), 10, share) @ rejected @ stats.binom.pmf(range(31), 30, share)
            for share in np.arange(0.5, 1, 0.02)
        )

    assert size(skewed=False) > 0.08
    assert 0.03 < size(skewed=True) < 0.06
