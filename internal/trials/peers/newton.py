"""A prototype of the default method on the paper's problem, in JAX and LAPACK.

    python newton.py [--gamma 1e-3 | --gamma 1e-4..1] [--tolerance 1e-4] [--steps 300] ...

Prints the errors as it goes, then the seconds of training, compilation and judging excluded.
It is a peer to beat: the square and the jump at x1 = 0 are written in.
"""
import argparse
import time

import jax
import jax.numpy as jnp
import numpy as np
from exact import exact, relative_error
from jax.flatten_util import ravel_pytree
from scipy.linalg import cho_factor, cho_solve

jax.config.update("jax_enable_x64", True)
LAMBDA1 = np.pi**2 / 2


def layer_width(gamma):
    return (1 + (3 * gamma**0.25) ** -4) ** -0.25


def walls(x):
    return jnp.array([1 + x[0], 1 - x[0], 1 + x[1], 1 - x[1]])


def wedge(a, b):
    """Vanishes on both sides of the quadrant a, b > 0, has Laplacian -1 at its tip, and fades away."""
    r2 = a * a + b * b
    v = -(a * b * jnp.log(r2 / (1 + r2)) + (a * a - b * b) * jnp.arctan2(b, a)) / np.pi - b * b / 2
    return 4 * v * jnp.exp(-r2 / 2)


def distance(x, gamma):
    """Three functions that vanish on the boundary: smooth, singular at corners, singular where the jump ends."""
    w = layer_width(gamma)
    d = walls(x) / w
    t = jnp.tanh(d)
    corners = sum(wedge(d[i], d[j]) * t[1 - i] * t[5 - j] for i in (0, 1) for j in (2, 3))
    ends = sum(jnp.sign(x[0]) * wedge(jnp.abs(x[0]) / w, d[j]) * t[5 - j] for j in (2, 3)) * t[0] * t[1]
    return jnp.array([jnp.prod(t / jnp.tanh(1 / w)), corners, ends])


def features(x, gamma):
    w = layer_width(gamma)
    t = jnp.tanh(x[0] / w)
    parameter = [2 * jnp.log(gamma / LOW) / np.log(HIGH / LOW) - 1] if HIGH > LOW else []
    return jnp.array([*x, *jnp.exp(-walls(x) / w), t, t * jnp.abs(t), *parameter])


def jet(f, x, gamma):
    """Value, gradient and Laplacian of f in x."""
    hessian = jax.jacfwd(jax.jacfwd(f))(x, gamma)
    return f(x, gamma), jax.jacfwd(f)(x, gamma).T, jnp.trace(hessian, axis1=-2, axis2=-1)


def graded_points(n, gamma, rng):
    """One random point in each of n cells, the cells smaller in the layers; returns points and areas."""
    w = layer_width(gamma)
    centre, size = np.zeros((1, 2)), np.full((1, 2), 2.0)
    while len(centre) < n:
        gap = np.minimum(1 - abs(centre).max(1), abs(centre[:, 0])) - size.max(1) / 2
        share = size.prod(1) * (1 + 4 / np.sqrt(w) * np.exp(-1.5 * np.maximum(gap, 0) / w))
        split = np.argsort(-share * rng.uniform(1, 1.001, len(share)))[: min(len(share) // 8 + 1, n - len(share))]
        shift = np.eye(2)[size[split].argmax(1)] * size[split] / 4
        size[split] -= 2 * shift
        centre, size = np.r_[centre, centre[split] + shift], np.r_[size, size[split]]
        centre[split] -= shift
    return centre + size * rng.uniform(-0.5, 0.5, size.shape), size.prod(1)


@jax.jit
@jax.vmap
def constants(x, gamma):
    return jet(features, x, gamma), jet(distance, x, gamma), gamma, 3.0 * (x[0] >= 0)


def fields(theta, point):
    """(y, q) and their Laplacians, where q = p / sqrt(gamma)."""
    (z, dz, lap), (d, dd, dlap), gamma, _ = point
    for i, (w, b) in enumerate(unravel(theta)):
        if i:
            t = jnp.tanh(z)
            s = 1 - t * t
            z, dz, lap = t, s * dz, s * (lap - 2 * t * (dz * dz).sum(0))
        z, dz, lap = z @ w + b, dz @ w, lap @ w
    damping = 1 + gamma * LAMBDA1**2
    scale = jnp.array([1, jnp.sqrt(damping)]) / damping
    z, dz, lap = z.reshape(3, 2), dz.reshape(6, 2), lap.reshape(3, 2)
    return scale * (d @ z), scale * (d @ lap + 2 * dd.ravel() @ dz + dlap @ z)


def residual(theta, point, weight):
    (y, q), (lap_y, lap_q) = fields(theta, point)
    root, target = jnp.sqrt(point[2]), point[3]
    return weight * jnp.array([-root * lap_y - q, -root * lap_q + y - target])


@jax.jit
def residuals(theta, *data):
    return jax.vmap(residual, (None, 0, 0))(theta, *data).ravel()


@jax.jit
def jacobian(theta, *data):
    return jax.vmap(jax.jacrev(residual), (None, 0, 0))(theta, *data).reshape(-1, theta.size)


def step(theta, damping, data):
    """One Levenberg-Marquardt step with geodesic acceleration."""
    r, j = np.asarray(residuals(theta, *data)), np.asarray(jacobian(theta, *data))
    gram, gradient = j.T @ j, j.T @ r
    for _ in range(30):
        factor = cho_factor(gram + damping * np.eye(theta.size), check_finite=False)
        velocity = -cho_solve(factor, gradient)
        curvature = 200 * (np.asarray(residuals(theta + 0.1 * velocity, *data)) - r - 0.1 * (j @ velocity))
        acceleration = -cho_solve(factor, j.T @ curvature)
        trial = theta + velocity + acceleration / 2
        tame = np.linalg.norm(acceleration) <= 1.5 * np.linalg.norm(velocity)
        if tame and np.linalg.norm(residuals(trial, *data)) < np.linalg.norm(r):
            return trial, damping / 3
        damping *= 2
    return theta, damping


def training_data(n, rng):
    """Each of several strata of log(gamma) gets its own graded points, and each point its own gamma."""
    edges = np.geomspace(LOW / 1.5, HIGH * 1.5, 17) if HIGH > LOW else np.array([LOW, HIGH])
    strata = [graded_points(n // (len(edges) - 1), np.sqrt(a * b), rng) for a, b in zip(edges, edges[1:])]
    x, area = map(np.concatenate, zip(*strata))
    low = np.repeat(edges[:-1], len(strata[0][0]))
    return constants(x, low * (edges[1] / edges[0]) ** rng.random(len(x))), np.sqrt(area / area.sum())


def judge(gamma):
    ticks = np.linspace(-1, 1, 101)[1:] - 0.01
    grid = np.stack(np.meshgrid(ticks, ticks, indexing="ij"), -1).reshape(-1, 2)
    points, (state, control) = constants(grid, np.full(len(grid), gamma)), exact(ticks, ticks, gamma)

    def errors(theta):
        y, q = np.asarray(values(theta, points)).T
        return relative_error(y, state.ravel()), relative_error(q / np.sqrt(gamma), control.ravel())

    return errors


values = jax.jit(jax.vmap(lambda theta, point: fields(theta, point)[0], (None, 0)))

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("--gamma", default="1e-3")
parser.add_argument("--tolerance", type=float, default=1e-4)
parser.add_argument("--hidden", default="16,16")
parser.add_argument("--points", type=int, default=4096)
parser.add_argument("--steps", type=int, default=300)
parser.add_argument("--seed", type=int, default=1)
args = parser.parse_args()
LOW, HIGH = float(args.gamma.split("..")[0]), float(args.gamma.split("..")[-1])

rng = np.random.default_rng(args.seed)
sizes = [8 + (HIGH > LOW), *map(int, args.hidden.split(",")), 6]
theta, unravel = ravel_pytree([(rng.normal(0, np.sqrt(2 / (m + n)), (m, n)), np.zeros(n)) for m, n in zip(sizes, sizes[1:])])
theta, damping, data = np.asarray(theta), 0.1, training_data(args.points, rng)
judges = [judge(gamma) for gamma in np.geomspace(LOW, HIGH, 9 if HIGH > LOW else 1)]
step(theta, damping, data)

seconds = 0.0
for count in range(1, args.steps + 1):
    start = time.perf_counter()
    theta, damping = step(theta, damping, data)
    seconds += time.perf_counter() - start
    state, control = np.max([errors(theta) for errors in judges], 0) if count % 5 == 0 else (1, 1)
    done = max(state, control) <= args.tolerance
    if done or count % 25 == 0:
        print(f"step {count} state {state:.1e} control {control:.1e}", flush=True)
    if done:
        break
print(f"{seconds:.2f}" if done else f"missed the tolerance in {seconds:.2f}")
