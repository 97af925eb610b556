// One map on a canvas, with its axes and its colour bar.

const INK = "#1b1f24", BAND = 9, BAR = 13, FONT = "12px system-ui, sans-serif";
const THINNEST = 40, HIGHEST = 400; // of a map, in pixels

const copyOf = id => document.getElementById(id).content.firstElementChild.cloneNode(true);

class Panel {
  constructor(map) {
    this.map = map;
    this.figure = copyOf("map");
    this.canvas = this.figure.querySelector("canvas");
    this.canvas.setAttribute("aria-label", `Map of the ${map.Title}. The arrow keys move the mark.`);
    this.pen = this.canvas.getContext("2d");
    this.image = document.createElement("canvas");
  }

  // fit lays the panel out in a width. Room round the map holds the bands along walls.
  fit(width) {
    this.pen.font = FONT;
    const spare = this.spare = scene.Maps.some(map => map.Walls) ? BAND + 5 : 0, right = BAR + 74 + spare;
    const left = 22 + spare + Math.ceil(Math.max(...ticks(box.Min.X2, box.Max.X2, 8).map(t => this.pen.measureText(t.label).width)));
    const zoom = Math.min((width - left - right) / extent.X1, HIGHEST / extent.X2);
    const w = this.width = Math.max(Math.round(zoom * extent.X1), THINNEST), h = this.height = Math.max(Math.round(zoom * extent.X2), THINNEST);
    this.barHeight = Math.max(h, 90);
    this.dot = clamp(Math.sqrt(w * h / (scene.Sensors?.length ?? 1)) / 3, 2, 6); // a sensor's radius
    this.left = left;
    this.top = BAR + 2 + this.barHeight - h;
    this.ratio = devicePixelRatio;
    for (const [name, length] of [["width", left + w + right], ["height", this.barHeight + BAR + spare + 40]]) {
      this.canvas[name] = Math.round(length * this.ratio);
      this.canvas.style[name] = `${length}px`;
    }
    this.figure.querySelector("span").textContent = this.map.Title + (zoom * Math.min(extent.X1, extent.X2) < THINNEST - 1 ? ", not to scale" : "");
    this.figure.querySelector("figcaption").style.paddingRight = `${right - left}px`;
    this.outline = this.path(scene.Loops.map(loop => loop.flatMap(polyline)), true);
  }

  pixel(x) { return [this.left + (x.X1 - box.Min.X1) / extent.X1 * this.width, this.top + (box.Max.X2 - x.X2) / extent.X2 * this.height]; }

  // place is the inverse of pixel, without the digits that a pixel cannot tell.
  place(across, down) {
    const step = {X1: extent.X1 / this.width, X2: extent.X2 / this.height};
    return {X1: roundedTo(box.Min.X1 + (across - this.left) * step.X1, step.X1), X2: roundedTo(box.Max.X2 - (down - this.top) * step.X2, step.X2)};
  }

  path(lines, closed) {
    const path = new Path2D();
    for (const line of lines) {
      line.forEach((x, k) => k ? path.lineTo(...this.pixel(x)) : path.moveTo(...this.pixel(x)));
      if (closed) path.closePath();
    }
    return path;
  }

  stroke(path, strokeStyle, lineWidth = 1) { Object.assign(this.pen, {strokeStyle, lineWidth}).stroke(path); }

  fill(path, fillStyle) { Object.assign(this.pen, {fillStyle}).fill(path, "evenodd"); }

  write(text, across, down, textAlign) { Object.assign(this.pen, {fillStyle: INK, textAlign}).fillText(text, across, down); }

  // paint colours a picture's cells, for draw.
  paint(picture, scale) {
    Object.assign(this, {picture, scale});
    const pixels = new ImageData(picture.columns, picture.rows), rgba = pixels.data;
    picture.cells.forEach((v, i) => {
      if (!Number.isFinite(v)) return;
      const shade = scale.shade(v);
      rgba[4 * i] = shade[0], rgba[4 * i + 1] = shade[1], rgba[4 * i + 2] = shade[2], rgba[4 * i + 3] = 255;
    });
    Object.assign(this.image, {width: picture.columns, height: picture.rows}).getContext("2d").putImageData(pixels, 0, 0);
  }

  draw(mark) {
    if (!this.picture) return;
    Object.assign(this.pen, {font: FONT, textBaseline: "middle", lineJoin: "round"}).setTransform(this.ratio, 0, 0, this.ratio, 0, 0);
    this.pen.clearRect(0, 0, this.canvas.width / this.ratio, this.canvas.height / this.ratio);
    this.drawBands();
    this.drawCells();
    this.stroke(this.outline, INK);
    this.drawAxes();
    this.drawBar();
    if (this.map.Sensors || this.map.Readings) scene.Sensors.forEach(sensor => this.drawSensor(sensor));
    if (mark) this.drawMark(mark);
    if (this.map.Zones) scene.Zones.forEach((zone, k) => this.drawName(zone, k + 1));
  }

  // The bands' inner halves are covered by the cells. Each step reaches into the next, so that no seam shows.
  drawBands() {
    for (const {lines, values} of this.picture.bands) {
      let i = 0;
      this.stroke(this.path(lines), INK, 2 * BAND + 1.5);
      for (const line of lines) {
        for (let k = 0; k + 1 < line.length; k += 2) this.stroke(this.path([line.slice(k, k + 5)]), this.scale.colour(values[i++]), 2 * BAND);
      }
    }
  }

  drawCells() {
    const {pen, picture} = this, across = this.width / (picture.columns - 1), down = this.height / (picture.rows - 1);
    this.fill(this.outline, "#f4f6f8");
    pen.save();
    pen.clip(this.outline, "evenodd");
    pen.drawImage(this.image, this.left - across / 2, this.top - down / 2, this.width + across, this.height + down);
    const lines = this.path((this.map.Lines ?? []).map(polyline));
    this.stroke(lines, "#0005", 2.2);
    this.stroke(lines, "#fffd", 0.9);
    pen.restore();
  }

  drawAxes() {
    const left = this.left - this.spare, bottom = this.top + this.height + this.spare, marks = new Path2D();
    const widest = Math.max(...ticks(box.Min.X1, box.Max.X1, 5).map(t => this.pen.measureText(t.label).width));
    let free = -Infinity;
    for (const {at, label} of ticks(box.Min.X1, box.Max.X1, this.width / (widest + 28))) {
      const [across] = this.pixel({X1: at});
      marks.rect(across - 0.5, bottom, 1, 4);
      if (across < free) continue;
      this.write(label, across, bottom + 13, "center");
      free = across + widest + 4;
    }
    for (const {at, label} of ticks(box.Min.X2, box.Max.X2, Math.min(this.height / 45, 8))) {
      const [, down] = this.pixel({X2: at});
      marks.rect(left - 4, down - 0.5, 4, 1);
      this.write(label, left - 6, down, "right");
    }
    this.fill(marks, INK);
    this.stroke(new Path2D(`M${left},${this.top} v${this.height} M${this.left},${bottom} h${this.width}`), INK, 0.6);
    this.write("x₁", this.left + this.width / 2, bottom + 29, "center");
    this.write("x₂", 0, this.top + this.height / 2, "left");
  }

  // The bar has a point at each end that the values pass.
  drawBar() {
    const {pen, scale, barHeight} = this, left = this.left + this.width + this.spare + 13, top = BAR + 2, bottom = top + barHeight;
    const shades = pen.createLinearGradient(0, bottom, 0, top), [low, high] = this.picture.span.map(v => scale.share(v));
    scale.ramp.forEach((shade, k) => shades.addColorStop((k + 0.5) / scale.ramp.length, `rgb(${shade})`));
    const bar = new Path2D(`M${left},${top} l${BAR / 2},${high > 1.02 ? -BAR : 0} L${left + BAR},${top} V${bottom} l${-BAR / 2},${low < -0.02 ? BAR : 0} L${left},${bottom} Z`);
    this.fill(bar, shades);
    for (const {at, label} of ticks(scale.low, scale.high, Math.max(5, barHeight / 36))) {
      const down = bottom - scale.share(at) * barHeight;
      bar.addPath(new Path2D(`M${left + BAR},${down} h4`));
      Object.assign(pen, {fillStyle: INK, textAlign: "left"}).fillText(label, left + BAR + 6, down, 55);
    }
    this.stroke(bar, INK, 0.8);
  }

  // A zone has its name, level or upright, or else its number in the table: whichever fits first.
  drawName(zone, number) {
    const {pen} = this, [left, bottom] = this.pixel(zone.Box.Min), [right, top] = this.pixel(zone.Box.Max), lengthOf = text => pen.measureText(text).width + 6;
    const text = [zone.Name, `${number}`].find(t => lengthOf(t) <= Math.max(right - left, bottom - top));
    const upright = text === zone.Name && lengthOf(text) > right - left;
    if (!text) return;
    const [across, down] = this.pixel(zone.Inside), length = lengthOf(text), [w, h] = upright ? [10, length / 2 + 2] : [length / 2 + 2, 10];
    pen.save();
    pen.translate(clamp(across, this.left + w, this.left + this.width - w), clamp(down, this.top + h, this.top + this.height - h));
    pen.rotate(upright ? -Math.PI / 2 : 0);
    Object.assign(pen, {fillStyle: "#fffe"}).fillRect(-length / 2, -8, length, 16);
    this.write(text, 0, 0.5, "center");
    pen.restore();
  }

  drawSensor({At, Reading}) {
    const dot = new Path2D(), radius = this.dot;
    dot.arc(...this.pixel(At), this.map.Readings ? radius : radius / 2.5, 0, 2 * Math.PI);
    this.stroke(dot, "white", radius / 2.5);
    this.fill(dot, this.map.Readings ? this.scale.colour(Reading) : INK);
    this.stroke(dot, INK, radius / 8);
  }

  drawMark(x) {
    const cross = new Path2D(`M${this.pixel(x)} m-10,0 h7 m6,0 h7 m-10,-10 v7 m0,6 v7`);
    this.stroke(cross, "white", 3.5);
    this.stroke(cross, INK, 1.5);
  }
}
