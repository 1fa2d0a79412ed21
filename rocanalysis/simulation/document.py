"""A simulation's report: the summary, each scenario's figures and tables, and the methods."""

from collections.abc import Iterator, Mapping, Sequence

from rocanalysis.config.simulation import Simulation
from rocanalysis.report.document import Block, Details, Document, Facts, Figure, Paragraph, References, Section
from rocanalysis.report.numbers import MEASURE, PROPORTION, given, level
from rocanalysis.report.references import cite
from rocanalysis.report.text import Code, Text, joined
from rocanalysis.simulation import figures
from rocanalysis.simulation.summary import summary_section
from rocanalysis.simulation.tables import findings_tables
from rocanalysis.simulation.view import STATISTICS, ScenarioView, population_text
from rocanalysis.words import counted

CURVE_ERROR = (
    "A curve’s error in one sample is the root mean square distance between the true ROC point and its estimate, "
    "taken with each of the sample’s values as the cut-off."
)
_SCALES = {
    "auto": "after a Box–Cox transform, fitted to both classes, in each sample whose values are all above zero",
    "none": "on the marker’s own scale",
    "log": "on the log scale",
    "boxcox": "after a Box–Cox transform, fitted to both classes of each sample",
    "boxcox_mean": "after a Box–Cox transform with the mean of the two classes’ own lambdas",
}


def simulation_document(name: str, views: Sequence[ScenarioView], versions: Mapping[str, str]) -> Document:
    simulation = views[0].simulation
    sections = [
        summary_section(views),
        *(Section("scenario", view.label, [_introduction(view), *_parts(view)]) for view in views),
        Section("methods", "Methods", [Paragraph(joined(_methods(simulation))), References()]),
        provenance_section(["Every finding is in ", Code("simulation.csv"), " in full precision."], versions),
    ]
    return Document(simulation.title or name, sections, subtitle="Simulation study")


def provenance_section(files: Text, versions: Mapping[str, str]) -> Section:
    software = ", ".join(f"{name} {version}" for name, version in versions.items())
    settings: Text = [Code("manifest.json"), " holds the settings."]
    return Section("provenance", "Provenance", [Facts([("Files", [files, " ", settings]), ("Software", software)])])


def _introduction(view: ScenarioView) -> Paragraph:
    scenario, simulation = view.scenario, view.simulation
    transform = scenario.transform
    scale = (
        _SCALES[transform] if isinstance(transform, str) else f"after a Box–Cox transform with λ = {given(transform)}"
    )
    sentences = [
        f"Negatives: {population_text(scenario.negatives)}. Positives: {population_text(scenario.positives)}.",
        f"{scenario.direction.capitalize()} values point to a positive. Normal models are fitted {scale}.",
        f"The figures are for samples in which {level(simulation.prevalences[0])} are positive; the tables have "
        "every design." * (len(simulation.prevalences) > 1),
    ]
    return Paragraph(joined(sentences))


def _parts(view: ScenarioView) -> Iterator[Section]:
    measures, true = view.simulation.measures, view.truth.values
    if "curve" in measures:
        yield Section("curve", "The whole curve", _curve(view))
    if "auc" in measures:
        yield Section("auc", "AUC", _estimates(view, "auc", "AUC", PROPORTION(true["auc"])))
    if "sensitivity" in measures:
        title = f"Sensitivity at {level(view.simulation.at_specificity)} specificity"
        blocks = _estimates(view, "sensitivity", "sensitivity", PROPORTION(true["sensitivity"]))
        yield Section("sensitivity", title, blocks)
    if "cutoff" in measures:
        achieved = "Mean true index at the cut-off that was chosen", "youden_achieved", "mean"
        blocks = _estimates(view, "youden", "Youden index", PROPORTION(true["youden"]), achieved)
        if "cutoff" in true:
            blocks += _estimates(view, "cutoff", "cut-off", MEASURE(true["cutoff"]))
        else:
            blocks.append(Paragraph("No cut-off truly beats chance, so there is none to estimate."))
        yield Section("cutoff", "Youden’s index and cut-off", blocks)
    if "bands" in measures:
        yield Section("bands", f"{level(view.simulation.confidence)} confidence bands", _bands(view))


def _curve(view: ScenarioView) -> list[Block]:
    caption = f"Error of the estimated curve: its mean (left) and standard deviation (right). {figures.ERROR_BARS}"
    parts = [(STATISTICS[name], "curve_error", name) for name in ("mean", "sd")]
    tables = findings_tables(view, f"{view.label}: error of the estimated curve.", parts)
    return [
        Figure(f"{view.name} curve error", figures.curve_errors(view), caption, "page"),
        Details("The numbers", tables),
        *_galleries(view, view.simulation.estimators, "Curves estimated from the first samples"),
    ]


def _estimates(view: ScenarioView, quantity: str, noun: str, truth: str, *more: tuple[str, str, str]) -> list[Block]:
    caption = f"The estimated {noun}, whose true value is {truth}: its mean (left) and its error (right). "
    parts = [*((STATISTICS[name], quantity, name) for name in ("mean", "rmse")), *more]
    plot = figures.mean_and_error(view, quantity, noun)
    return [
        Figure(f"{view.name} {quantity}", plot, caption + figures.ERROR_BARS, "page"),
        Details("The numbers", findings_tables(view, f"{view.label}: the estimated {noun} (truth {truth}).", parts)),
    ]


def _bands(view: ScenarioView) -> list[Block]:
    caption = (
        "How often a band holds the whole true curve (left), and its mean width (right). Pointwise limits promise "
        f"their level only at one point at a time. {figures.ERROR_BARS}"
    )
    parts = [
        ("Whole true curve inside", "coverage", "mean"),
        ("One point inside, on average", "coverage_pointwise", "mean"),
        ("Mean width", "width", "mean"),
    ]
    return [
        Figure(f"{view.name} coverage", figures.coverage_and_width(view), caption, "page"),
        Details("The numbers", findings_tables(view, f"{view.label}: coverage and width of the bands.", parts)),
        *_galleries(view, view.simulation.bands, "Bands from the first samples"),
    ]


def _galleries(view: ScenarioView, methods: Sequence[str], title: str) -> list[Block]:
    """Three methods to a figure, so that each fits a page. They take much paper, so they stay on the screen."""
    designs, caption = view.simulation.shown, f"{title}, by the numbers of negatives and positives."
    plots = [
        figures.gallery(view, methods[first : first + 3], designs, 2 if len(designs) == 2 else 3)
        for first in range(0, len(methods), 3)
    ]
    return [Details(title, [Figure(f"{view.name} samples", plot, caption, "page") for plot in plots], printed=False)]


def _methods(simulation: Simulation) -> Iterator[Text]:
    measures = simulation.measures
    yield [
        f"For each scenario and design, {counted(simulation.replicates, 'independent sample')} of fixed class sizes "
        f"were drawn (PCG64 generator, seed {simulation.seed}). Every method was applied to the same samples, by the "
        "code that analyses real studies; the methods are described by Kutálek",
        cite("kutalek2010"),
        ".",
    ]
    if "curve" in measures:
        yield CURVE_ERROR
    if "cutoff" in measures:
        yield ["The cut-off is the one that maximises the estimate of Youden’s index", cite("youden1950"), "."]
        yield "Samples in which no cut-off beats chance count for the index but not for the cut-off."
    if "bands" in measures:
        yield "A band covers if the true curve lies inside it at every false positive rate from 0.01 to 0.99, in"
        yield "steps of 0.01. Its width is the mean over those rates."
    yield ["Each result has its Monte Carlo standard error", cite("morris2019"), ","]
    yield "found by the delta method for standard deviations and root mean square errors."
