// Runs the model's listing, which package listing describes. A step's value is a list of rows, each with a number for each of a block of points.

const BLOCK = 128;
const newRow = () => new Float64Array(BLOCK), zeros = newRow();

// A network spends much of its time here, and Math.tanh is slow. It is kept near 0, where the difference would lose digits.
const tanh = v => Math.abs(v) < 0.01 ? Math.tanh(v) : 1 - 2 / (Math.exp(2 * v) + 1);

// Each op has a loop of its own, which a browser compiles to far quicker code than one loop for all.
const entrywise = {
  Add(out, n, a, b) { for (let i = 0; i < n; i++) out[i] = a[i] + b[i]; },
  Sub(out, n, a, b) { for (let i = 0; i < n; i++) out[i] = a[i] - b[i]; },
  Mul(out, n, a, b) { for (let i = 0; i < n; i++) out[i] = a[i] * b[i]; },
  Div(out, n, a, b) { for (let i = 0; i < n; i++) out[i] = a[i] / b[i]; },
  Pow(out, n, a, b) { for (let i = 0; i < n; i++) out[i] = b[i] === 2 || a[i] === 1 ? a[i] * a[i] : a[i] ** b[i]; },
  Less(out, n, a, b) { for (let i = 0; i < n; i++) out[i] = a[i] < b[i] ? 1 : 0; },
  LessOrEqual(out, n, a, b) { for (let i = 0; i < n; i++) out[i] = a[i] <= b[i] ? 1 : 0; },
  Equal(out, n, a, b) { for (let i = 0; i < n; i++) out[i] = a[i] === b[i] ? 1 : 0; },
  Atan2(out, n, a, b) { for (let i = 0; i < n; i++) out[i] = Math.atan2(a[i], b[i]); },
  Neg(out, n, a) { for (let i = 0; i < n; i++) out[i] = -a[i]; },
  Abs(out, n, a) { for (let i = 0; i < n; i++) out[i] = Math.abs(a[i]); },
  Floor(out, n, a) { for (let i = 0; i < n; i++) out[i] = Math.floor(a[i]); },
  Sqrt(out, n, a) { for (let i = 0; i < n; i++) out[i] = Math.sqrt(a[i]); },
  Exp(out, n, a) { for (let i = 0; i < n; i++) out[i] = Math.exp(a[i]); },
  Log(out, n, a) { for (let i = 0; i < n; i++) out[i] = Math.log(a[i]); },
  Sin(out, n, a) { for (let i = 0; i < n; i++) out[i] = Math.sin(a[i]); },
  Tanh(out, n, a) { for (let i = 0; i < n; i++) out[i] = tanh(a[i]); },
  Where(out, n, a, b, c) { for (let i = 0; i < n; i++) out[i] = a[i] !== 0 ? b[i] : c[i]; },
};

const wholesale = {
  Input({out, index}, n, given) { out[0].set(given[index]); },
  Constant({out, numbers}) { out.forEach((row, r) => row[0] = numbers[r]); },
  Concat({out, from}) { out.forEach((row, r) => row.set(from[r][0])); },
  Row({out, from, index}) { out[0].set(from[0][index]); },
  Gather({out, from: [table, places]}, n) {
    out.forEach((row, r) => { for (let i = 0; i < n; i++) row[i] = table[places[r][i]][0]; });
  },
  Gemm({out, from: [a], numbers}, n) {
    out.forEach((row, r) => {
      const weight = k => k < a.length ? numbers[r * a.length + k] : 0;
      row.fill(numbers[out.length * a.length + r], 0, n);
      for (let k = 0; k < a.length; k += 4) {
        const w0 = weight(k), w1 = weight(k + 1), w2 = weight(k + 2), w3 = weight(k + 3);
        if (w0 === 0 && w1 === 0 && w2 === 0 && w3 === 0) continue; // as are most, in a sum of networks
        const a0 = a[k], a1 = a[k + 1] ?? zeros, a2 = a[k + 2] ?? zeros, a3 = a[k + 3] ?? zeros;
        for (let i = 0; i < n; i++) row[i] += w0 * a0[i] + w1 * a1[i] + w2 * a2[i] + w3 * a3[i];
      }
    });
  },
};

function run(steps, n, given) {
  for (const step of steps) {
    const {op, out, from: [a, b = a, c = a]} = step, loop = entrywise[op];
    if (loop) for (let r = 0; r < out.length; r++) loop(out[r], n, a[r % a.length], b[r % b.length], c[r % c.length]);
    else wholesale[op](step, n, given);
  }
}

// newPlan sorts the steps that some fields need by what they depend on: not on the place, on the place alone, or on a slider too.
function newPlan(names) {
  const PLACE = 1, SLIDER = 2, all = [];
  for (const {op, args = [], rows, index = 0, numbers} of scene.Listing.steps) {
    const needs = args.map(k => all[k]), own = op !== "Input" ? 0 : index < 2 ? PLACE : SLIDER;
    all.push({op, needs, rows, index, numbers, depends: needs.reduce((bits, step) => bits | step.depends, own), uses: 0, from: [], out: []});
  }
  const results = names.map(name => all[scene.Fields[name]]);
  for (const step of results) step.uses++;
  for (const step of [...all].reverse()) if (step.uses) for (const need of step.needs) need.uses++;
  const stage = (...kinds) => all.filter(step => step.uses && kinds.includes(step.depends));
  const uniform = stage(0, SLIDER), steady = stage(PLACE), moving = stage(PLACE | SLIDER), free = [];

  // A step takes over the rows of those whose last use is past.
  const allot = step => {
    step.from = step.needs.map(need => need.out);
    step.out = Array.from({length: step.rows}, () => free.pop() ?? newRow());
    for (const need of step.needs) if (--need.uses === 0 && need.depends & PLACE) free.push(...need.out);
  };
  [...uniform, ...steady].forEach(allot);
  const kept = steady.filter(step => step.uses).flatMap(step => step.out);
  moving.forEach(allot);
  return {uniform, steady, moving, kept, results: results.map(step => step.out[0])};
}

const plans = new Map();

// evaluate returns the named fields at some points, for a Map of the sliders' values. Calls for the same fields and points
// may share a list as their memory, and then skip all that no slider changes.
function evaluate(names, points, inputs, memory) {
  if (!plans.has(String(names))) plans.set(String(names), newPlan(names));
  const {uniform, steady, moving, kept, results} = plans.get(String(names));
  run(uniform, 1, scene.Listing.inputs.map(name => [inputs.get(name)]));
  for (const step of uniform) for (const row of step.out) row.fill(row[0], 0, points.length);

  const fields = names.map(() => new Float64Array(points.length));
  for (let block = 0; block * BLOCK < points.length; block++) {
    const some = points.slice(block * BLOCK, (block + 1) * BLOCK), n = some.length;
    if (memory?.[block]) {
      kept.forEach((row, k) => row.set(memory[block][k]));
    } else {
      run(steady, n, [some.map(x => x.X1), some.map(x => x.X2)]);
      memory?.push(kept.map(row => row.slice()));
    }
    run(moving, n);
    fields.forEach((field, k) => field.set(results[k].subarray(0, n), block * BLOCK));
  }
  return new Map(names.map((name, k) => [name, fields[k]]));
}
