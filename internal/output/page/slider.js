// A slider and a number field for one input.

const STEPS = 200, PLAYING_TIME = 8000; // in milliseconds

// typed is a number as one would type it.
const typed = v => v !== 0 && (Math.abs(v) < 1e-3 || Math.abs(v) >= 1e6) ? v.toExponential().replace("+", "") : String(v);

class Slider {
  constructor(input, changed) {
    Object.assign(this, {input, changed, row: copyOf("slider")});
    const [name, button, range, field] = this.row.children;
    Object.assign(this, {button, range, field});
    name.textContent = input.Label;
    range.max = STEPS;
    range.title = `from ${typed(input.Low)} to ${typed(input.High)}`;
    range.setAttribute("aria-label", input.Label);
    field.setAttribute("aria-label", `${input.Label}, ${range.title}`);
    button.hidden = !input.Time;
    this.show(this.at(0.5));

    range.oninput = () => this.set(this.at(range.valueAsNumber / STEPS));
    field.onchange = () => this.set(Number.isNaN(field.valueAsNumber) ? this.value : field.valueAsNumber);
    field.onkeydown = event => {
      const steps = {ArrowUp: 1, ArrowDown: -1}[event.key];
      if (!steps) return;
      event.preventDefault();
      this.set(this.at((range.valueAsNumber + steps) / STEPS));
    };
    field.onfocus = () => this.pause();
    button.onclick = () => this.playing ? this.pause() : this.play();
  }

  // at returns the value at a share of the way, with no more digits than a step needs.
  at(share) {
    const {Low, High, Logarithmic} = this.input;
    const exact = s => Logarithmic ? Low * (High / Low) ** s : Low + (High - Low) * s;
    return share <= 0 ? Low : share >= 1 ? High : clamp(roundedTo(exact(share), exact(share + 0.5 / STEPS) - exact(share)), Low, High);
  }

  share() {
    const {Low, High, Logarithmic} = this.input;
    return Logarithmic ? Math.log(this.value / Low) / Math.log(High / Low) : (this.value - Low) / (High - Low);
  }

  show(value) {
    this.value = value;
    this.range.value = Math.round(STEPS * this.share());
    this.range.setAttribute("aria-valuetext", this.field.value = typed(value));
  }

  // set keeps to the range, since the model knows nothing beyond it.
  set(value) {
    this.pause();
    this.show(clamp(value, this.input.Low, this.input.High));
    document.getElementById("note").textContent = value === this.value ? "" : `The model holds for ${this.input.Label} ${this.range.title}.`;
    this.changed();
  }

  play() {
    const start = performance.now() - PLAYING_TIME * (this.share() % 1);
    const advance = () => {
      const share = (performance.now() - start) / PLAYING_TIME;
      this.show(this.at(share));
      this.changed();
      this.playing = requestAnimationFrame(share < 1 ? advance : () => this.pause());
    };
    this.button.textContent = "Pause";
    advance();
  }

  pause() {
    this.playing = cancelAnimationFrame(this.playing);
    this.button.textContent = "Play";
  }
}
