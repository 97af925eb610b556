"""Solves a problem of the sweep with reference.py, from its settings and with no help from pinnoc.

Reads the settings, a case and points as JSON, and writes the fields there, or why it declines.
It works in the problem's natural units, and converts the answer.
"""
import json
import re
import sys

import numpy as np
import ufl
from problems import disc, rect, step
from reference import solve

NATURAL = {"length": 1.0, "rise": 1.0, "zero": 0.0, "conduction": 1.0}
SHAPE = re.compile(r"(rect|disc|polygon)\(([^()]*)\)")


class Declined(Exception):
    pass


def polygon(x, *v):
    """A convex one, whose vertices run anticlockwise."""
    corners = list(zip(v[::2], v[1::2]))
    sides = [step((c - a) * (x[1] - b) > (d - b) * (x[0] - a)) for (a, b), (c, d) in zip(corners, corners[1:] + corners[:1])]
    return np.prod(sides)


def shapes(text):
    return [(kind, *map(float, numbers.replace("*length", "").split(","))) for kind, numbers in SHAPE.findall(text)]


class Statement:
    def __init__(self, settings, params):
        self.settings, self.params = settings, params

    def names(self, x=(0, 0), y=0, units=NATURAL):
        names = {"x1": x[0], "x2": x[1], "y": y, "u": 0, "sin": ufl.sin, "cos": ufl.cos, "exp": ufl.exp} | self.params
        names |= {f.__name__: lambda *v, f=f: f(x, *v) for f in (rect, disc, polygon)}
        for name, text in (definition.strip().split("=") for definition in self.settings["define"].split(";")):
            names[name] = units[name] if name in units else eval(text.replace("^", "**"), names)
        return names

    def value(self, text, *at):
        return eval(text.replace("^", "**"), self.names(*at))

    def formula(self, text):
        if ">" in text or text.endswith(".csv"):
            raise Declined("its mesh does not follow curved jumps or samples")
        return lambda *at: self.value(text, *at)

    def number(self, text):
        if re.search("s[12]", text):
            raise Declined("its bounds and boundary values are constant")
        return float(self.value(text))


def wall_at(domain, x):
    """The name of the wall nearest to a point."""
    distances = {}
    for n, (kind, *v) in enumerate(domain):
        if kind == "disc":
            sides = {"rim": abs(np.hypot(x[0] - v[0], x[1] - v[1]) - v[2])}
        else:
            a = np.array([v[0], v[2], v[1], v[2], v[1], v[3], v[0], v[3]] if kind == "rect" else v).reshape(-1, 2)
            along = np.roll(a, -1, 0) - a
            share = np.clip(((x[:2] - a) * along).sum(1) / (along**2).sum(1), 0, 1)
            names = ["bottom", "right", "top", "left"] if kind == "rect" else [f"side{k + 1}" for k in range(len(a))]
            sides = dict(zip(names, np.hypot(*(a + share[:, None] * along - x[:2]).T)))
        distances |= {f"hole{n}": min(sides.values())} if n else sides
    return min(distances, key=distances.get)


def wall(statement, domain, clause):
    which, conditions = clause.strip().split(": ")
    name, _, where = which.partition(" where ")

    def holds(x):
        here = wall_at(domain, x)
        return name in ("all", here, "holes" if "hole" in here else "outer") and statement.value(where or "True", x)

    flux, _, target = conditions.removeprefix("flux=").partition(", target=")
    condition = {"flux": statement.formula(flux), "control": flux.endswith("+ u")}
    return lambda x: np.array([holds(point) for point in x.T], bool), condition | ({"target": statement.formula(target)} if target else {})


def translate(statement, unit, singular):
    s = statement.settings
    domain = shapes(s["domain"])
    problem = {name: statement.formula(s[name]) for name in ("target", "source", "reaction", "diffusion", "control") if name in s}
    problem |= {name: statement.number(s[name]) / unit["drive"] for name in ("lower", "upper") if name in s}
    problem |= {
        "domain": domain,
        "regions": sorted({shape for name, text in s.items() if name != "domain" for shape in shapes(text)}),
        "singular": singular,
        "gamma": statement.params["gamma"] / unit["price"],
        "boundary": statement.number(s["boundary"]),
        "weight": statement.formula(s.get("observe", "1")) if "target" in s else 0,
        "sparsity": statement.number(s.get("sparsity", "0")) / unit["worth"],
        "walls": [wall(statement, domain, clause) for clause in reversed(s.get("walls", "").split(";")) if clause],
    }
    if "velocity" in s:
        problem["velocity"] = lambda x: ufl.as_vector(statement.value(s["velocity"], x))
    kinked, nonlinear = "upper" in s or "sparsity" in s, re.search(r"v\^3|exp\(v|\^4", s.get("reaction", "") + s.get("walls", ""))
    if kinked or nonlinear:
        problem["continuation"] = np.geomspace(max(0.1 / problem["gamma"], 1), 1, 9)
    if "zones" in s:
        if nonlinear or "sparsity" in s or "sensors" in s:
            raise Declined("its zones need a linear-quadratic problem without sensors")
        problem["zones"] = [statement.formula(zone.split(": ")[1]) for zone in s["zones"].split(";")]
    elif "sensors" in s:
        if nonlinear or kinked or "+ u" in s.get("walls", ""):
            raise Declined("its sensors need a linear problem with a free control in the cells")
        readings = np.loadtxt(s["sensors"], delimiter=",", skiprows=1, usecols=(0, 1, 2))
        problem["sensors"] = (readings - [0, 0, unit["zero"]]) / [unit["length"], unit["length"], unit["rise"]]
        problem["singular"] = singular + problem["sensors"][:, :2].tolist()
    return problem


def answer(question):
    statement = Statement(question["Settings"], question["Params"])
    if "duration" in statement.settings:
        raise Declined("it is stationary")
    unit = statement.names(units={})
    points, singular = ([(x["X1"] / unit["length"], x["X2"] / unit["length"]) for x in question[name] or []] for name in ("Points", "Singular"))
    problem = translate(statement, unit, singular)
    try:
        result = solve(problem, points, 0.07)
    except AssertionError:
        raise Declined("its Newton's method fails") from None
    fields = {"Objective": unit["cost"] * result["objective"], "State": (unit["zero"] + unit["rise"] * result["state"]).tolist()}
    return fields | ({"Adjoint": (unit["worth"] * result["adjoint"]).tolist()} if "adjoint" in result else {})


try:
    json.dump(answer(json.load(sys.stdin)), sys.stdout)
except Declined as reason:
    json.dump({"Declined": str(reason)}, sys.stdout)
