// The values that the maps show.

const fieldsOf = map => [map.Cells, map.Weight].filter(Boolean);
const cellFields = scene.Maps.flatMap(fieldsOf);

// cellValue is a map's value at the i-th of some points, and NaN where it has none.
function cellValue(map, fields, points, i) {
  if (map.Weight && fields.get(map.Weight)[i] === 0) return NaN;
  if (map.Samples) return interpolated(map.Samples, points[i]);
  return map.Cells ? fields.get(map.Cells)[i] : NaN;
}

// A Survey evaluates all the maps on a lattice of so many nodes, and along their walls. One that is to be repeated
// remembers what no slider changes, and is ready once it has done so.
class Survey {
  constructor(nodes, repeated) {
    const pitch = side / Math.sqrt(nodes);
    this.nodes = nodes;
    this.lattice = new Lattice(nodes);
    this.batches = repeated ? [...this.divided(() => [])] : null;
    this.bands = scene.Maps.map(map => (map.Walls ?? []).map(({Arcs, Field}) => {
      const lines = Arcs.map(arc => along(arc, 2 * Math.ceil(Math.max(lengthOf(arc) / pitch, arc.Curve.Radius ? 48 : 1))));
      return {Field, lines, middles: lines.flatMap(line => line.filter((_, k) => k % 2)), memory: []};
    }));
  }

  * divided(memory) {
    let points = [], nodes = [];
    for (let row = 0; row < this.lattice.rows; row++) {
      const next = this.lattice.row(row);
      points.push(...next.points);
      nodes.push(...next.nodes);
      if (points.length < 500 && row + 1 < this.lattice.rows) continue;
      yield {points, nodes, memory: memory?.()};
      points = [], nodes = [];
    }
  }

  // pictures returns one for each map, or nothing if `abandoned`, which it awaits now and then, says so.
  async pictures(inputs, abandoned) {
    const {columns, rows} = this.lattice;
    const pictures = scene.Maps.map((map, m) => ({
      columns, rows, cells: new Float64Array(columns * rows).fill(NaN),
      bands: this.bands[m].map(({Field, lines, middles, memory}) => ({lines, values: evaluate([Field], middles, inputs, memory).get(Field)})),
    }));
    for (const {points, nodes, memory} of this.batches ?? this.divided()) {
      const fields = evaluate(cellFields, points, inputs, memory);
      scene.Maps.forEach((map, m) => nodes.forEach((node, i) => pictures[m].cells[node] = cellValue(map, fields, points, i)));
      if (await abandoned?.()) return;
    }
    pictures.forEach((picture, m) => {
      const map = scene.Maps[m], others = [...picture.bands.map(band => band.values), map.Readings ? scene.Sensors.map(s => s.Reading) : []];
      picture.span = spanOf([picture.cells, ...others]);
      picture.shown = map.Peaks ? spanOf([withoutPeaks(picture.cells), ...others]) : picture.span;
    });
    this.ready = true;
    return pictures;
  }
}

// valueAt returns a map's value at a point: that of a sensor or a wall, if the point is on one.
function valueAt(map, x, inputs) {
  const near = 1e-9 * side, band = map.Walls?.find(({Arcs}) => onArcs(Arcs, x, near));
  const sensor = map.Readings && scene.Sensors.find(s => distance(s.At, x) <= near);
  if (sensor) return sensor.Reading;
  if (band) return evaluate([band.Field], [x], inputs).get(band.Field)[0];
  return cellValue(map, evaluate(fieldsOf(map), [x], inputs), [x], 0);
}
