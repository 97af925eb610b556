"""The exact solution of the paper's problem, as a sine series."""
import numpy as np


def exact(x1, x2, gamma, modes=1500):
    """State and control on the grid x1 × x2."""
    k = np.arange(1, modes + 1) * np.pi / 2
    eigenvalue = k[:, None] ** 2 + k**2
    target = 3 * np.outer((np.cos(k) - np.cos(2 * k)) / k, (1 - np.cos(2 * k)) / k)
    state = target / (1 + gamma * eigenvalue**2)
    s1, s2 = np.sin(np.outer(x1 + 1, k)), np.sin(np.outer(x2 + 1, k))
    return s1 @ state @ s2.T, s1 @ (eigenvalue * state) @ s2.T


def relative_error(values, truth):
    return np.linalg.norm(values - truth) / np.linalg.norm(truth)
