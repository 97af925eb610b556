"""Checks an ONNX model, runs it on the columns of a CSV file, and prints as JSON what it declares and gives."""
import csv
import json
import sys

import numpy as np
import onnx
import onnxruntime

path, points = sys.argv[1:]
onnx.checker.check_model(path, full_check=True)
assert all(node.domain == "" for node in onnx.load(path).graph.node), "an op is not standard"

session = onnxruntime.InferenceSession(path)
assert all(end.type == "tensor(double)" and end.shape == ["points"] for end in session.get_inputs() + session.get_outputs())
with open(points, encoding="utf-8") as file:
    rows = list(csv.DictReader(file))
inputs = {end.name: np.array([float(row[end.name]) for row in rows]) for end in session.get_inputs()}
outputs = session.run(None, inputs)
for count in 0, 1:
    few = session.run(None, {name: column[:count] for name, column in inputs.items()})
    assert all(column.shape == (count,) for column in few)

json.dump({
    "inputs": list(inputs),
    "outputs": {end.name: [repr(v) for v in column.tolist()] for end, column in zip(session.get_outputs(), outputs)},
    "metadata": session.get_modelmeta().custom_metadata_map,
}, sys.stdout)
