# Chapter 10 of the thesis as an ordinary config. `rocanalysis run` on this file gives each block its own report.
simulations:
  curves:
    title: Point estimates of the ROC curve (Tables 6, 11 and 12)
    measures: curve
    sizes: [20, 40, 100, 200, 800]
    prevalences: [0.5, 0.75, 0.25]
    replicates: 500
    scenarios:
      near: &near
        label: N(0, 1) against N(1, 1)
        negatives: {distribution: normal, mean: 0, sd: 1}
        positives: {distribution: normal, mean: 1, sd: 1}
        transform: none
      far: &far
        label: N(0, 1) against N(3, 1)
        negatives: {distribution: normal, mean: 0, sd: 1}
        positives: {distribution: normal, mean: 3, sd: 1}
        transform: none
      # Table 12 fits this scenario, and neither of the two readings of its caption that follow.
      inferred:
        label: Exponential, means 3 and 1
        negatives: {distribution: exponential, mean: 3}
        positives: {distribution: exponential, mean: 1}
        transform: boxcox_mean
      caption_rates:
        label: Exponential, rates 0.5 and 1
        negatives: {distribution: exponential, mean: 2}
        positives: {distribution: exponential, mean: 1}
        transform: boxcox_mean
      caption_means:
        label: Exponential, means 0.5 and 1
        negatives: {distribution: exponential, mean: 0.5}
        positives: {distribution: exponential, mean: 1}
        transform: boxcox_mean

  bands:
    title: Coverage of the bands (Table 7)
    measures: bands
    bands: [thesis_pointwise, thesis_working_hotelling, thesis_joint_region, pointwise, working_hotelling, joint_region]
    sizes: [20, 40, 100, 200, 800]
    replicates: 2000  # The thesis has 100, too few to tell 90% from 95%.
    scenarios: {near: *near}

  cutoffs:
    title: Youden's index and its cut-off (Tables 8 and 9)
    measures: cutoff
    sizes: [20, 40, 100, 200, 800]
    replicates: 500
    scenarios: {near: *near}

  # The thesis says that the kernel estimate misses the curve's steep start, but gives no figures.
  start:
    title: The kernel estimate at the start of the curve
    measures: sensitivity
    at_specificity: 0.95
    estimators: kernel
    sizes: [20, 100, 800]
    replicates: 500
    scenarios: {near: *near, far: *far}
