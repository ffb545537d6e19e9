# Written by `python -m covey._options`, from the option table.
from dataclasses import KW_ONLY, dataclass
from typing import Any

@dataclass(eq=False, repr=False)
class KMeansParameters:
    n_clusters: int = 8
    _: KW_ONLY
    scale: str = "none"
    metric: str = "sqeuclidean"
    init: Any = "auto"
    n_init: int | str = "auto"
    max_seconds: float | None = None
    n_trials: int | str = "auto"
    rounds: int = 5
    oversampling: float = 2.0
    n_subsamples: int = 10
    sample_fraction: float = 0.1
    n_candidates: int | str = "auto"
    online_phase: bool = False
    max_iter: int = 300
    tol: float = 0.0001
    empty_action: str = "relocate"
    train_rows: int | None = None
    random_state: Any = None
    device: str = "auto"
    n_jobs: int | None = None
    memory_limit: int | str | None = None
    algorithm: str = "lloyd"
    copy_x: bool = True
    verbose: int = 0

@dataclass(eq=False, repr=False)
class MiniBatchKMeansParameters:
    n_clusters: int = 8
    _: KW_ONLY
    scale: str = "none"
    metric: str = "sqeuclidean"
    init: Any = "auto"
    n_init: int | str = "auto"
    max_seconds: float | None = None
    batch_size: int = 4096
    max_iter: int = 100
    patience: int = 10
    train_rows: int | None = None
    random_state: Any = None
    device: str = "auto"
    n_jobs: int | None = None
    memory_limit: int | str | None = None
    verbose: int = 0

@dataclass(eq=False, repr=False)
class RoughKMeansParameters:
    n_clusters: int = 8
    _: KW_ONLY
    scale: str = "none"
    metric: str = "sqeuclidean"
    init: Any = "auto"
    n_init: int | str = "auto"
    max_seconds: float | None = None
    max_iter: int = 300
    tol: float = 0.0001
    threshold: float = 1.2
    lower_weight: float = 0.7
    density_weighted: bool = False
    bandwidth: float | str = "auto"
    density_sample: int = 4096
    train_rows: int | None = None
    random_state: Any = None
    device: str = "auto"
    n_jobs: int | None = None
    memory_limit: int | str | None = None
    verbose: int = 0

@dataclass(eq=False, repr=False)
class BalancedKMeansParameters:
    n_clusters: int = 8
    _: KW_ONLY
    scale: str = "none"
    metric: str = "sqeuclidean"
    init: Any = "auto"
    n_init: int | str = "auto"
    max_seconds: float | None = None
    max_iter: int = 300
    tol: float = 0.0001
    size_min: int | None = None
    size_max: int | None = None
    train_rows: int | None = None
    random_state: Any = None
    device: str = "auto"
    n_jobs: int | None = None
    memory_limit: int | str | None = None
    verbose: int = 0

@dataclass(eq=False, repr=False)
class RivalLearningParameters:
    n_clusters: int = 8
    _: KW_ONLY
    scale: str = "none"
    metric: str = "sqeuclidean"
    init: Any = "auto"
    max_seconds: float | None = None
    learning_rate: float = 0.05
    rival_rate: float = 0.005
    epochs: int = 50
    min_share: float = 0.01
    train_rows: int | None = None
    random_state: Any = None
    device: str = "auto"
    n_jobs: int | None = None
    memory_limit: int | str | None = None
    verbose: int = 0

@dataclass(eq=False, repr=False)
class EnsembleClusteringParameters:
    n_clusters: int | None = 8
    _: KW_ONLY
    scale: str = "none"
    metric: str = "sqeuclidean"
    max_seconds: float | None = None
    member_k: str = "auto"
    n_members: int | None = None
    train_rows: int | None = None
    random_state: Any = None
    device: str = "auto"
    n_jobs: int | None = None
    memory_limit: int | str | None = None
    merge_threshold: float | None = None
    certainty_threshold: float | None = None
    population: int | None = None
    n_neighbors: int | None = None
    n_parents: int | None = None
    max_iter: int | None = None
    algorithm: str = "cspa"
    members: Any = None
    verbose: int = 0

@dataclass(eq=False, repr=False)
class FuzzyCMeansParameters:
    n_clusters: int = 8
    _: KW_ONLY
    scale: str = "none"
    metric: str = "sqeuclidean"
    init: Any = "auto"
    n_init: int | str = "auto"
    max_seconds: float | None = None
    max_iter: int = 300
    tol: float = 1e-06
    fuzziness: float | str = "auto"
    train_rows: int | None = None
    random_state: Any = None
    device: str = "auto"
    n_jobs: int | None = None
    memory_limit: int | str | None = None
    variant: str | None = None
    prior_update: str | None = None
    exponent: float | None = None
    population: int | None = None
    m_membership: float | str | None = None
    m_center: float | str | None = None
    m_objective: float | str | None = None
    algorithm: str = "fcm"
    verbose: int = 0

@dataclass(eq=False, repr=False)
class KMedoidsParameters:
    n_clusters: int = 8
    _: KW_ONLY
    scale: str = "none"
    metric: str = "euclidean"
    init: Any = "auto"
    n_init: int | str = "auto"
    max_seconds: float | None = None
    max_iter: int = 300
    variant: str | None = None
    train_rows: int | None = None
    random_state: Any = None
    device: str = "auto"
    n_jobs: int | None = None
    memory_limit: int | str | None = None
    n_samples: int | None = None
    sample_size: int | str | None = None
    algorithm: str = "pam"
    verbose: int = 0

@dataclass(eq=False, repr=False)
class GlobalKMeansParameters:
    n_clusters: int = 8
    _: KW_ONLY
    scale: str = "none"
    metric: str = "sqeuclidean"
    max_seconds: float | None = None
    n_candidates: int | str = "auto"
    max_iter: int = 300
    tol: float = 0.0001
    train_rows: int | None = None
    random_state: Any = None
    device: str = "auto"
    n_jobs: int | None = None
    memory_limit: int | str | None = None
    algorithm: str = "global-kmeans"
    verbose: int = 0

@dataclass(eq=False, repr=False)
class KModesParameters:
    n_clusters: int = 8
    _: KW_ONLY
    scale: str = "none"
    init: Any = "auto"
    n_init: int | str | None = None
    max_iter: int | None = None
    max_seconds: float | None = None
    empty_action: str | None = None
    train_rows: int | None = None
    random_state: Any = None
    device: str = "auto"
    n_jobs: int | None = None
    memory_limit: int | str | None = None
    tol: float | None = None
    fuzziness: float | str | None = None
    centroids: str | None = None
    population: int | None = None
    crossover_rate: float | None = None
    mutation_rate: float | None = None
    algorithm: str = "kmodes"
    verbose: int = 0

@dataclass(eq=False, repr=False)
class KPrototypesParameters:
    n_clusters: int = 8
    _: KW_ONLY
    scale: str = "none"
    init: Any = "auto"
    n_init: int | str = "auto"
    max_iter: int = 300
    max_seconds: float | None = None
    tol: float = 0.0001
    empty_action: str = "relocate"
    gamma: float | None = None
    train_rows: int | None = None
    random_state: Any = None
    device: str = "auto"
    n_jobs: int | None = None
    memory_limit: int | str | None = None
    categorical: Any = None
    verbose: int = 0

@dataclass(eq=False, repr=False)
class PopulationClusteringParameters:
    n_clusters: int = 8
    _: KW_ONLY
    scale: str = "none"
    metric: str = "sqeuclidean"
    init: Any = "auto"
    n_init: int | str | None = None
    max_seconds: float | None = None
    max_evaluations: int | None = None
    max_iter: int | None = None
    fitness: str | None = None
    fuzziness: float | str | None = None
    population: int | None = None
    patience: int | None = None
    local_steps: int | None = None
    polish: bool | None = None
    align: bool | None = None
    inertia: float | None = None
    inertia_end: float | None = None
    c1: float | None = None
    c2: float | None = None
    v_max: float | None = None
    train_rows: int | None = None
    random_state: Any = None
    device: str = "auto"
    n_jobs: int | None = None
    memory_limit: int | str | None = None
    mode: str | None = None
    pso_iter: int | None = None
    strategy: str | None = None
    scale_factor: float | None = None
    crossover_rate: float | None = None
    f_min: float | None = None
    f_max: float | None = None
    cr_min: float | None = None
    cr_max: float | None = None
    memeplexes: int | None = None
    local_iter: int | None = None
    step_max: float | None = None
    mutation_rate: float | None = None
    elites: int | None = None
    ants: int | None = None
    locality: float | None = None
    evaporation: float | None = None
    temperature: float | None = None
    cooling: float | None = None
    similarity: float | None = None
    mutation_scale: float | None = None
    newcomers: float | None = None
    complex_size: int | None = None
    reflection: float | None = None
    memory_rate: float | None = None
    pitch_rate: float | None = None
    pitch_width: float | None = None
    limit: int | None = None
    visual: float | None = None
    crowding: float | None = None
    tries: int | None = None
    step: float | None = None
    offspring: int | None = None
    crossover: str | None = None
    summary_rows: int | str | None = None
    tol: float | None = None
    breathing_depth: int | None = None
    algorithm: str = "pso"
    verbose: int = 0
