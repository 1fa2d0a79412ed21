"""From results to figures, HTML, PDF, Word and the workbook. Computes no statistic."""
