// The domain, and the points at which the maps need values. A point is {X1, X2}.

const box = scene.Box, extent = {X1: box.Max.X1 - box.Min.X1, X2: box.Max.X2 - box.Min.X2};
const side = Math.max(extent.X1, extent.X2);
const walls = scene.Loops.flat();

const distance = (a, b) => Math.sqrt((a.X1 - b.X1) ** 2 + (a.X2 - b.X2) ** 2);
const turn = wall => wall.Hole ? -2 * Math.PI : 2 * Math.PI;
const lengthOf = ({Curve: c, From, To}) => (To - From) * (c.Radius ? 2 * Math.PI * c.Radius : distance(c.From, c.To));

// pointOn returns the point of a segment or a circle at a value of its parameter.
function pointOn(curve, t) {
  const {From, To, Centre, Radius} = curve;
  if (Radius) return {X1: Centre.X1 + Radius * Math.cos(turn(curve) * t), X2: Centre.X2 + Radius * Math.sin(turn(curve) * t)};
  return t === 1 ? To : {X1: From.X1 + t * (To.X1 - From.X1), X2: From.X2 + t * (To.X2 - From.X2)};
}

// along returns the ends of so many equal steps along an arc.
const along = (arc, steps) => Array.from({length: steps + 1}, (_, k) => pointOn(arc.Curve, arc.From + (arc.To - arc.From) * k / steps));

const polyline = arc => along(arc, arc.Curve.Radius ? 128 : 1);

function nearestOn({Curve: c, From, To}, x) {
  if (c.Radius) {
    const t = Math.atan2(x.X2 - c.Centre.X2, x.X1 - c.Centre.X1) / turn(c);
    return pointOn(c, clamp(t - Math.round(t - (From + To) / 2), From, To));
  }
  const d1 = c.To.X1 - c.From.X1, d2 = c.To.X2 - c.From.X2;
  return pointOn(c, clamp(((x.X1 - c.From.X1) * d1 + (x.X2 - c.From.X2) * d2) / (d1 * d1 + d2 * d2), From, To));
}

// closest returns the one of some points that is closest to x, if any is within reach.
function closest(points, x, reach) {
  let best;
  for (const p of points) {
    if (distance(p, x) <= reach) [best, reach] = [p, distance(p, x)];
  }
  return best;
}

const onArcs = (arcs, x, reach) => closest(arcs.map(arc => nearestOn(arc, x)), x, reach);

// inside counts the circles round x, and the segments that a ray to its right crosses.
function inside(x) {
  let odd = false;
  for (const {Curve: {From: a, To: b, Centre, Radius}} of walls) {
    if (Radius ? distance(x, Centre) < Radius : a.X2 > x.X2 !== b.X2 > x.X2 && x.X1 < a.X1 + (x.X2 - a.X2) / (b.X2 - a.X2) * (b.X1 - a.X1)) odd = !odd;
  }
  return odd;
}

// intoDomain returns x, or the nearest point of a wall if x is outside and that is within reach.
const intoDomain = (x, reach) => inside(x) ? x : onArcs(walls, x, reach);

// A Lattice has about so many nodes over the domain's box, row by row from the top.
class Lattice {
  constructor(nodes) {
    const aspect = clamp(extent.X1 / extent.X2, 1 / 12, 12);
    this.columns = Math.ceil(Math.sqrt(nodes * aspect));
    this.rows = Math.ceil(Math.sqrt(nodes / aspect));
  }

  // row returns the points of a row's nodes, and the nodes' numbers. Those just outside take their values from the wall,
  // so that colour reaches it. Those on the box lie a hair inside, where a jump along a wall has one value.
  row(row) {
    const points = [], nodes = [], share = (k, n) => clamp(k / (n - 1), 1e-6, 1 - 1e-6);
    const reach = 1.5 * Math.hypot(extent.X1 / this.columns, extent.X2 / this.rows);
    for (let column = 0; column < this.columns; column++) {
      const x = intoDomain({X1: box.Min.X1 + extent.X1 * share(column, this.columns), X2: box.Max.X2 - extent.X2 * share(row, this.rows)}, reach);
      if (x) points.push(x), nodes.push(row * this.columns + column);
    }
    return {points, nodes};
  }
}

// interpolated is bilinear in a raster of sampled data, whose nodes span the box row by row from the bottom.
function interpolated({Columns, Rows, Values}, x) {
  const a = (x.X1 - box.Min.X1) / extent.X1 * (Columns - 1), b = (x.X2 - box.Min.X2) / extent.X2 * (Rows - 1);
  const column = clamp(Math.floor(a), 0, Columns - 2), row = clamp(Math.floor(b), 0, Rows - 2);
  const across = k => Values[k] + (a - column) * (Values[k + 1] - Values[k]), below = across(row * Columns + column);
  return below + (b - row) * (across((row + 1) * Columns + column) - below);
}
