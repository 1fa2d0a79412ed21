formats: [html, pdf]
thesis: true

studies:
  ckbb:
    title: CK-BB as a predictor of lasting sequelae after head injury
    data: data/ckbb.csv
    outcome: outcome
    positive: sequelae
    markers:
      ckbb: {label: CK-BB}
    partial_auc: {fpr: [[0, 0.2]]}

  ct_ratings:
    title: A reader's five-point rating of CT images
    data: data/hanley_mcneil.csv
    outcome: status
    positive: abnormal
    count: patients
    markers:
      rating:
        label: CT rating
        levels: [definitely normal, probably normal, questionable, probably abnormal, definitely abnormal]

  breast_cancer:
    title: Nuclear features of fine-needle aspirates in breast cancer
    data: data/wdbc.csv
    outcome: diagnosis
    positive: malignant
    markers:
      worst_radius: {label: Worst radius}
      mean_concave_points: {label: Mean concave points}
      mean_texture: {label: Mean texture}
    equivalence: {margin: 0.05}
