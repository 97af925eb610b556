"""Solve step-in-time with FEniCSx: Crank–Nicolson, conjugate gradients on the reduced problem, and one factorisation.

    python crank_nicolson.py TRUTH.csv [--tolerance 1e-3] [--orders 2 3] [--cell triangle] [--graded]

TRUTH.csv has x1,x2,t,weight,state,control, with the same points at each time, in turn. The script looks for the quickest order,
mesh and number of steps that meet the tolerance. It prints them and their error, then the CPU seconds for meshing, assembly
and solution. The search, imports and the compilation of forms are not counted.

The unknowns are the values in the middle of each step. They do not ring, so Rannacher's start would only add error.
"""
import argparse
import functools
import math
import sys
import time

import basix.ufl
import numpy as np
import scipy.sparse
import ufl
from dolfinx import fem, geometry, mesh
from mpi4py import MPI
from petsc4py import PETSc
from scipy.interpolate import CubicSpline

GAMMA, DURATION = 1e-3, 0.3

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("truth")
parser.add_argument("--tolerance", type=float, default=1e-3)
parser.add_argument("--orders", type=int, nargs="+", default=[8, 7, 6, 5, 4, 3])
parser.add_argument("--graded", action="store_true", help="shorter steps at both ends, which take a few more factorisations")
parser.add_argument("--cell", choices=["quadrilateral", "triangle"], default="quadrilateral")
args = parser.parse_args()
RATE = 2 if args.graded else 1.75  # of the error in the steps; the target's jump makes the control rough at the end


@functools.cache
def compiled(order):
    """The element, and the forms of mass, stiffness and the target."""
    domain = ufl.Mesh(basix.ufl.element("Lagrange", args.cell, 1, shape=(2,)))
    element = basix.ufl.element("Lagrange", args.cell, order)
    space = ufl.FunctionSpace(domain, element)
    y, v, dx = ufl.TrialFunction(space), ufl.TestFunction(space), ufl.dx(degree=2 * order)
    target = ufl.conditional(ufl.SpatialCoordinate(domain)[0] > 0.5, 1, 0)
    forms = y * v * dx, ufl.inner(ufl.grad(y), ufl.grad(v)) * dx, target * v * dx
    return element, [fem.compile_form(MPI.COMM_SELF, form) for form in forms]


def petsc(matrix):
    return PETSc.Mat().createAIJ(matrix.shape, csr=(matrix.indptr, matrix.indices, matrix.data), comm=PETSc.COMM_SELF)


def factorised(matrix):
    solver = PETSc.PC().create(PETSc.COMM_SELF)
    solver.setOperators(petsc(matrix))
    solver.setType("cholesky")
    solver.setFactorOrdering("amd")
    solver.setUp()
    return solver


def lengths(steps):
    """Graded steps are Chebyshev's, rounded to powers of two so that a few factorisations serve."""
    middles = (np.arange(steps) + 0.5) / steps
    shares = 2 ** np.round(np.log2(np.sin(np.pi * np.minimum(middles, middles[::-1])))) if args.graded else np.ones(steps)
    return DURATION * shares / shares.sum()


def solve(order, cells, steps):
    """The space, its free unknowns, and their states and controls in the middle of each step."""
    element, forms = compiled(order)
    grid = mesh.create_unit_square(MPI.COMM_SELF, cells, cells, mesh.CellType[args.cell])  # an even number fits the jump
    space = fem.functionspace(grid, element)
    grid.topology.create_connectivity(1, 2)
    fixed = fem.locate_dofs_topological(space, 1, mesh.exterior_facet_indices(grid.topology))
    free = np.delete(np.arange(space.dofmap.index_map.size_local), fixed)
    mass, stiffness = (fem.assemble_matrix(fem.create_form(f, [space, space], grid, {}, {}, {})).to_scipy()[free][:, free] for f in forms[:2])
    target = fem.assemble_vector(fem.create_form(forms[2], [space], grid, {}, {}, {})).array[free]

    halves = lengths(steps) / 2
    solvers = {half: factorised(mass + half * stiffness) for half in set(halves)}
    mass, right, out = petsc(mass), np.empty(len(free)), np.empty((2, len(free)))
    vectors = [PETSc.Vec().createWithArray(a, comm=PETSc.COMM_SELF) for a in (right, *out)]

    def march(loads):
        """Solves from rest. Here and below, a field [n, 0] comes with its product [n, 1] with the mass matrix."""
        fields, stored = np.empty((steps, 2, len(free))), np.zeros(len(free))
        for n, load in enumerate(halves[:, None] * loads):
            np.add(stored, load, out=right)
            solvers[halves[n]].apply(vectors[0], vectors[1])
            mass.mult(vectors[1], vectors[2])
            fields[n], stored = out, 2 * out[1] - stored
        return fields

    def adjoint(loads):
        """The scheme is its own exact adjoint, run backwards."""
        return march(loads[::-1])[::-1]

    def inner(a, b):
        return halves @ np.einsum("ni,ni->n", a[:, 0], b[:, 1])

    residual = adjoint(np.broadcast_to(target, (steps, len(free))))
    direction, control, state, square = residual.copy(), np.zeros(residual.shape), np.zeros((steps, len(free))), inner(residual, residual)
    # The control's error is at most the residual over γ.
    while square > (args.tolerance / 3 * GAMMA) ** 2 * inner(control, control):
        response = march(direction[:, 1])
        image = adjoint(response[:, 1]) + GAMMA * direction
        length = square / inner(direction, image)
        control += length * direction
        state += length * response[:, 0]
        residual -= length * image
        before, square = square, inner(residual, residual)
        direction = residual + square / before * direction
    return space, free, state, control[:, 0]


x1, x2, t, weight, *truth = np.loadtxt(args.truth, delimiter=",", skiprows=1).T
times = t[(x1 == x1[0]) & (x2 == x2[0])]
points = np.stack([x1, x2, 0 * x1], 1)[t == t[0]]


def error(space, free, state, control):
    """The larger relative error in L², the state's relative to it less its mean."""
    grid = space.mesh
    near = geometry.compute_collisions_points(geometry.bb_tree(grid, 2), points)
    holding = geometry.compute_colliding_cells(grid, near, points)
    cells = holding.array[holding.offsets[:-1]]
    corners = grid.geometry.x[grid.geometry.dofmaps[0][cells, :3], :2]
    local = np.linalg.solve((corners[:, 1:] - corners[:, :1]).mT, (points[:, :2] - corners[:, 0])[..., None])[..., 0]
    shapes, dofs = space.element.basix_element.tabulate(0, local)[0, ..., 0], space.dofmap.list[cells]
    at = scipy.sparse.csr_array((shapes.ravel(), dofs.ravel(), np.arange(0, dofs.size + 1, dofs.shape[1])), (len(cells), space.dofmap.index_map.size_local))[:, free]
    middles, rest = np.cumsum(lengths(len(state))) - lengths(len(state)) / 2, 0 * state[:1]
    # Splines, since values that are constant or linear in each step would waste accuracy.
    fields = CubicSpline([0, *middles], np.r_[rest, state]), CubicSpline([*middles, DURATION], np.r_[control, rest])
    offsets = np.average(truth[0], weights=weight), 0
    return max(np.sqrt(weight @ ((at @ f(times).T).T.ravel() - true) ** 2 / (weight @ (true - offset) ** 2)) for f, true, offset in zip(fields, truth, offsets))


def timed(order, cells, steps):
    compiled(order)
    start = time.thread_time()
    solution = solve(order, cells, steps)
    return time.thread_time() - start, solution


def fewest_steps():
    """As many as a mesh without error would need."""
    steps = 100
    for _ in range(2):
        steps = math.ceil(steps * (error(*solve(8, 4, steps)) / args.tolerance) ** (1 / RATE))
    return steps


def quickest():
    """A trial of each order and mesh shows what share of the tolerance is left for the steps, and so how many they must be."""
    fewest, best = fewest_steps(), (math.inf,)
    trial = math.ceil(1.5 * fewest)
    for order in args.orders:
        floor = 0  # the seconds grow at least as fast as the cells along a side
        for cells in 2, 4, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128:
            if floor * cells > best[0]:
                break
            seconds, solution = timed(order, cells, trial)
            floor, share = seconds * fewest / trial / cells, error(*solution) / args.tolerance
            if share <= 1:
                left = min(1, 1 - share**2 + (fewest / trial) ** (2 * RATE))
                steps = math.ceil(fewest / left ** (0.5 / RATE))
                best = min(best, (seconds * steps / trial, order, cells, steps))
    return best[1:] or sys.exit("no mesh meets the tolerance")


order, cells, steps = quickest()
while (reached := error(*solve(order, cells, steps))) > args.tolerance:
    steps = math.ceil(1.02 * steps)
print(f"order {order} on {cells} × {cells} cells, {steps} steps: error {reached:.2e}", file=sys.stderr)
print(f"{np.median([timed(order, cells, steps)[0] for _ in range(5)]):.4f}")
