"""One marker's section: its curve and areas, its cut-offs, and the other estimators."""

from rocanalysis.report.document import Block, Columns, Paragraph, Section
from rocanalysis.report.marker_view import MarkerView, marker_views
from rocanalysis.report.numbers import has_estimate
from rocanalysis.report.sections import areas, cutoffs, estimators, findings, thresholds
from rocanalysis.report.sections.curves import marker_roc
from rocanalysis.report.text import joined


def marker_section(marker: MarkerView) -> Section:
    if not has_estimate(marker.auc):
        return Section("marker", marker.label, [Paragraph(findings.auc_finding(marker))])
    # The summary of a single marker has already given its AUC and its curve.
    single = marker.view.single
    curve = None if single or marker.info.scale == "binary" else marker_roc(marker)
    figures = [*filter(None, [curve]), *thresholds.threshold_figures(marker, alone=curve is None)]
    earlier = marker_views(marker.view)[: marker.view.markers.index(marker.name)]
    said = {findings.auc_meaning(each) for each in earlier if has_estimate(each.auc)}
    meaning = "" if findings.auc_meaning(marker) in said else findings.auc_meaning(marker)
    blocks: list[Block] = [] if single else [Paragraph(joined([findings.auc_finding(marker), meaning]))]
    blocks.append(areas.areas_table(marker))
    blocks += figures if len(figures) < 2 else [Columns(figures)]
    blocks += [*cutoffs.cutoffs_section(marker), *cutoffs.indeterminate_section(marker)]
    blocks += estimators.estimator_details(marker)
    return Section("marker", marker.label, blocks)
