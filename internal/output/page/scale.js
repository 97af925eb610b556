// Numbers, ticks and colour scales, as the plots have them.

const clamp = (v, low, high) => Math.min(Math.max(v, low), high);

// written gives v to so many digits as a paper would: 0.25, −3×10⁻⁴.
function written(v, digits, scientific = Math.abs(v) < 1e-3 || Math.abs(v) >= 1e6) {
  if (!Number.isFinite(v)) return "–";
  if (v === 0 || !scientific) return String(Number(v.toPrecision(digits))).replace("-", "−");
  const [mantissa, exponent] = v.toExponential(digits - 1).split("e").map(Number);
  const power = "10" + String(exponent).replace(/./g, c => "⁰¹²³⁴⁵⁶⁷⁸⁹"[c] ?? "⁻");
  return (v < 0 ? "−" : "") + (Math.abs(mantissa) === 1 ? power : `${Math.abs(mantissa)}×${power}`);
}

const decadeOf = v => Math.floor(Math.log10(v) + 1e-9);

// roundedTo drops the digits of v that are finer than a step.
const roundedTo = (v, step) => Math.abs(v) < step / 2 ? 0 : Number(v.toPrecision(clamp(decadeOf(Math.abs(v)) - decadeOf(step) + 1, 1, 17)));

// ticks marks round values: at least two, and else no more than so many intervals.
function ticks(low, high, intervals) {
  const least = (high - low) / intervals, size = Math.max(-low, high), all = [];
  const step = [1, 2, 5, 10].map(factor => factor * 10 ** decadeOf(least)).find(s => s >= least * (1 - 1e-9));
  for (let i = Math.ceil(low / step - 1e-3); i <= high / step + 1e-3; i++) {
    all.push({at: i * step, label: written(roundedTo(i * step, step), 15, size < 1e-2 || size >= 1e6)});
  }
  return all.length < 2 && intervals < 5 ? ticks(low, high, intervals + 1) : all;
}

// spanOf returns the least and the greatest of the finite values in some lists.
function spanOf(lists) {
  let low = Infinity, high = -Infinity;
  for (const values of lists) {
    for (const v of values) {
      if (Number.isFinite(v)) [low, high] = [Math.min(low, v), Math.max(high, v)];
    }
  }
  return [low, high];
}

// withoutPeaks leaves out the last half percent at each end, but keeps a third of each peak.
function withoutPeaks(values) {
  const v = values.filter(Number.isFinite).sort(), last = v.length - 1, middle = v[last >> 1], few = Math.floor(last / 200);
  return [Math.min(v[few], middle + (v[0] - middle) / 3), Math.max(v[last - few], middle + (v[last] - middle) / 3)];
}

// A Scale turns values into colours. It has zero in the middle where both signs matter.
class Scale {
  constructor([low, high]) {
    const size = Math.max(-low, high), signed = Math.min(-low, high) >= 0.15 * size;
    if (!(size > 1e-290)) [low, high] = [-1, 1];
    else if (signed) [low, high] = [-size, size];
    else if (high - low < 1e-9 * size) [low, high] = [low - size / 10, high + size / 10];
    Object.assign(this, {low, high, ramp: signed ? DIVERGING : SEQUENTIAL});
  }

  share(v) { return (v - this.low) / (this.high - this.low); }

  shade(v) { return this.ramp[clamp(Math.floor(this.share(v) * this.ramp.length), 0, this.ramp.length - 1)]; }

  colour(v) { return Number.isFinite(v) ? `rgb(${this.shade(v)})` : "transparent"; }
}
