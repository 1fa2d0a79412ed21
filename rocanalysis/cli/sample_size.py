"""`rocanalysis sample-size`: each question is a public function, and each option one of its arguments."""

import argparse
import textwrap

import rocanalysis
from rocanalysis.cli.options import Subparsers

_REQUIRED = {
    "auc": "the AUC that you expect",
    "auc_a": "the expected AUC of the new test",
    "auc_b": "the expected AUC of the test that it is compared with",
    "margin": "the largest difference in AUC that does not matter",
    "width": "the interval's whole width, from limit to limit, such as 0.1",
    "sensitivity": "the sensitivity that you expect, such as 0.9",
    "specificity": "the specificity that you expect",
}
_OPTIONAL = {
    "null": "the AUC to be ruled out (default 0.5)",
    "correlation": "for two markers on the same subjects, their correlation within a class; leave out for two groups",
    "power": "default 0.8",
    "confidence": "one less the significance level (default 0.95)",
    "ratio": "negatives for each positive (default 1)",
    "sd_ratio": "the marker's SD in positives over that in negatives (default 1)",
    "prevalence": "the share of positives among consecutive subjects",
}
_DESIGN = ("confidence", "ratio", "sd_ratio")
_TWO_TESTS = ("auc_a", "auc_b", "correlation", "power", *_DESIGN)
_QUESTIONS = {
    "auc": ("show that one AUC differs from a null value", ("auc", "null", "power", *_DESIGN)),
    "auc-width": ("estimate one AUC with an interval of a given width", ("auc", "width", *_DESIGN)),
    "comparison": ("show that two AUCs differ", _TWO_TESTS),
    "noninferiority": ("show that a new test's AUC is not much lower", ("margin", *_TWO_TESTS)),
    "equivalence": ("show that two AUCs are alike", ("margin", *_TWO_TESTS)),
    "accuracy": (
        "estimate sensitivity and specificity with intervals of a given width",
        ("sensitivity", "specificity", "width", "prevalence", "confidence"),
    ),
}


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "sample-size",
        help="plan a study: how many subjects it needs",
        description="How many subjects a study needs, for the tests and intervals that its report will lead with.",
        epilog="Example: rocanalysis sample-size auc --auc 0.85 --null 0.7 --ratio 2",
    )
    questions = parser.add_subparsers(dest="question", metavar="QUESTION", required=True)
    for name, (aim, options) in _QUESTIONS.items():
        question = questions.add_parser(name, help=aim, description=f"The subjects needed to {aim}.")
        for option in options:
            flag, meaning = f"--{option.replace('_', '-')}", (_REQUIRED | _OPTIONAL)[option]
            question.add_argument(flag, type=float, required=option in _REQUIRED, metavar="X", help=meaning)
    parser.set_defaults(handler=_answer)


def _answer(arguments: argparse.Namespace) -> int:
    plan = getattr(rocanalysis, f"sample_size_{arguments.question.replace('-', '_')}")
    options = {option: getattr(arguments, option) for option in _QUESTIONS[arguments.question][1]}
    size = plan(**{option: value for option, value in options.items() if value is not None})
    print(textwrap.fill(size.statement, 100))
    return 0
