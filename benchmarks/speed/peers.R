# Usage: Rscript peers.R FILE TASK. Prints the seconds that pROC takes, reading the file apart, and its answer.
suppressMessages(library(pROC))
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
ill <- table$status == "case"
curve_of <- function(column) {
  roc(controls = table[[column]][!ill], cases = table[[column]][ill], direction = "<")
}
task <- switch(arguments[2],
  auc = function() ci.auc(curve_of("m0"))[1],
  paired = function() roc.test(curve_of("m0"), curve_of("m1"), paired = TRUE)$statistic,
  bootstrap = function() ci.auc(curve_of("m0"), method = "bootstrap", boot.n = 2000)[1]
)
times <- numeric()
while (sum(times) < 3 && length(times) < 5) times <- c(times, system.time(answer <- task())[["elapsed"]])
cat(median(times), format(answer, digits = 15))
