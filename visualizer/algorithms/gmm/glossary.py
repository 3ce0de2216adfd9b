"""The terms of the Gaussian mixture."""

from visualizer.algorithms.common.glossary import ITERATION_TERMS
from visualizer.core.messages import Message
from visualizer.model.glossary import GlossaryEntry

GLOSSARY = (
    *ITERATION_TERMS,
    GlossaryEntry(
        Message("Gaussian mixture"),
        Message(
            "A density that is a weighted sum of k Gaussian (normal) densities, its components. The weights sum to 1."
        ),
        Message("GMM, mixture of Gaussians"),
    ),
    GlossaryEntry(
        Message("Expectation–maximization"),
        Message(
            "The algorithm that fits a mixture. Its E-step computes the responsibilities. "
            "Its M-step uses them to update each component's weight, mean and covariance."
        ),
        Message("EM, E-step, M-step"),
    ),
    GlossaryEntry(
        Message("Responsibility"),
        Message("The probability that a point came from a component. The responsibilities of one point sum to 1."),
        Message("posterior probability, soft assignment, membership"),
    ),
    GlossaryEntry(
        Message("Log-likelihood"),
        Message("The sum of the logarithms of the mixture's density at the points. A higher value is a better fit."),
    ),
    GlossaryEntry(
        Message("Mahalanobis distance"),
        Message("The distance from a component's mean, measured in that component's standard deviations."),
    ),
    GlossaryEntry(
        Message("BIC"),
        Message("A score for choosing k: −2 × log-likelihood, plus ln n for each free parameter. Lower is better."),
        Message("Bayesian information criterion"),
    ),
    GlossaryEntry(
        Message("Collapsed component"),
        Message(
            "A component that has shrunk onto one point. "
            "Its variance approaches 0, so the log-likelihood is high although the fit is poor."
        ),
        Message("singularity"),
    ),
)
