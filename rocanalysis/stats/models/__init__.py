"""Methods that involve a regression: covariate adjustment, logistic scores and calibration."""
