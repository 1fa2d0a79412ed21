"""ROC analysis, from a table of test results to a finished study report."""

from importlib import import_module
from typing import TYPE_CHECKING

from rocanalysis.errors import InputError as InputError

__version__ = "0.1.0"

if TYPE_CHECKING:
    from rocanalysis.api.areas import *  # noqa: F403
    from rocanalysis.api.compare import *  # noqa: F403
    from rocanalysis.api.curves import *  # noqa: F403
    from rocanalysis.api.cutoffs import *  # noqa: F403
    from rocanalysis.api.models import *  # noqa: F403
    from rocanalysis.api.planning import *  # noqa: F403
    from rocanalysis.api.simulation import *  # noqa: F403
    from rocanalysis.api.study import *  # noqa: F403

# Each is imported on first use, so that `import rocanalysis` and the command line start at once.
_PUBLIC = {
    "areas": ("auc", "average_precision", "partial_auc", "roc_point"),
    "compare": (
        "adjust_p_values",
        "compare_auc",
        "compare_binary_tests",
        "compare_curves",
        "compare_partial_auc",
        "compare_roc_point",
        "curve_crossing",
        "joint_auc_test",
    ),
    "curves": ("band", "binormal", "ordinal_binormal", "roc_curve"),
    "cutoffs": ("cutoff", "grey_zone", "two_by_two", "two_sided_cutoffs"),
    "models": ("adjusted_roc", "calibration", "decision_curve", "logistic_score", "precision_recall", "validate_score"),
    "planning": (
        "sample_size_accuracy",
        "sample_size_auc",
        "sample_size_auc_width",
        "sample_size_comparison",
        "sample_size_equivalence",
        "sample_size_noninferiority",
    ),
    "simulation": ("simulate",),
    "study": ("analyze",),
}
_MODULES = {name: module for module, names in _PUBLIC.items() for name in names}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'rocanalysis' has no attribute {name!r}")
    return getattr(import_module(f"rocanalysis.api.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return ["InputError", "__version__", *_MODULES]
