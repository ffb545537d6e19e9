"""Finds the rows that lie between clusters, by their fuzzy memberships."""

import numpy as np

import covey

draws = np.random.default_rng(0)
x = np.concatenate([draws.normal(-3, 1, (200, 2)), draws.normal(3, 1, (200, 2))])

fcm = covey.FuzzyCMeans(n_clusters=2, fuzziness=2, random_state=0).fit(x)
print(f"partition coefficient: {fcm.partition_coefficient_:.2f}")

points = np.array([[-3.0, -3.0], [0.0, 0.0]])
for point, memberships in zip(points, fcm.predict_proba(points), strict=True):
    print(f"{point}: its largest membership is {memberships.max():.1f}")
