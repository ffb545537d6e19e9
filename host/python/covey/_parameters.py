"""Made as the package is imported. _parameters.pyi spells them out for editors."""

from covey._options import parameter_class

KMeansParameters = parameter_class("KMeans")
MiniBatchKMeansParameters = parameter_class("MiniBatchKMeans")
FuzzyCMeansParameters = parameter_class("FuzzyCMeans")
KMedoidsParameters = parameter_class("KMedoids")
GlobalKMeansParameters = parameter_class("GlobalKMeans")
KModesParameters = parameter_class("KModes")
KPrototypesParameters = parameter_class("KPrototypes")
PopulationClusteringParameters = parameter_class("PopulationClustering")
RoughKMeansParameters = parameter_class("RoughKMeans")
BalancedKMeansParameters = parameter_class("BalancedKMeans")
RivalLearningParameters = parameter_class("RivalLearning")
EnsembleClusteringParameters = parameter_class("EnsembleClustering")
