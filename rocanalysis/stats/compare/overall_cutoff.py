"""How a cut-off that was chosen in the whole sample performs in one subgroup."""

import math
from dataclasses import replace

import numpy as np

from rocanalysis.stats.accuracy import Table, measures
from rocanalysis.stats.compare.binary import MEASURES, Verdicts, unpaired_difference
from rocanalysis.stats.compare.difference import Difference, Tested, Withheld
from rocanalysis.stats.estimate import Estimates
from rocanalysis.stats.spanned import widened

_NOT_VALIDATED = "the cut-off was chosen on these data and could not be validated"


def difference_at_chosen_cutoff(first: Verdicts, second: Verdicts, optimism: tuple[float, float]) -> Difference:
    """The choice flatters most the subgroup with most subjects near the cut-off, which tilts one-sided tests.

    Which one that is is unknown, so the whole sample's `optimism` counts as a further error of the difference.
    """
    found, tilt = unpaired_difference(first, second), optimism[first.status]
    if not isinstance(found, Tested):
        return found
    if math.isnan(tilt):
        return Withheld.because(_NOT_VALIDATED, found.estimate)
    return replace(
        found,
        variance=lambda null: found.variance(null) + tilt**2,
        no_margins="a margin needs a cut-off fixed in advance",
    )


def measures_with_optimism(table: Table, optimism: tuple[float, float], confidence: float) -> Estimates:
    """The subgroup helped to choose the cut-off, which flatters specificity and sensitivity by `optimism`.

    So the limits stretch to hold those of rates that are lower by that much. A class may be empty.
    """
    found = measures(table, confidence)
    if math.isnan(sum(optimism)):
        flattered = {name: each for name, each in found.items() if each.interval and name != "prevalence"}
        return Estimates(found | {name: each.without_interval(_NOT_VALIDATED) for name, each in flattered.items()})
    specificity, sensitivity = np.nan_to_num(np.subtract([found[name].estimate for name in MEASURES], optimism))
    expected = measures(table.with_rates(*np.clip([1 - specificity, sensitivity], 0, 1)), confidence)
    return widened(found, [found, expected], "out_of_bag")
