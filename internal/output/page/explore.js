// The page: it redraws coarsely while an input moves, and refines once all is at rest.

const FRAME = 55, REST = 120, LONGEST_REFINEMENT = 2500; // in milliseconds
const MOST_NODES = 400_000;
const DIGITS = 1e-5; // the share of the domain's size to which the mark is written; so near a wall, it is on it

const $ = id => document.getElementById(id);
const panels = scene.Maps.map(map => new Panel(map));
const sliders = (scene.Inputs ?? []).map(input => new Slider(input, changed));
const clock = sliders.find(slider => slider.input.Time);
const bandArcs = scene.Maps.flatMap(map => map.Walls ?? []).flatMap(band => band.Arcs);
const ladder = (sliders.length ? [250, 500, 1000, 2000, 4000, 8000, 16_000] : [1000]).map(nodes => new Survey(nodes, true)); // for moving inputs
const inputs = () => new Map(sliders.map(slider => [slider.input.Name, slider.value]));

let version = 0; // of the inputs and the layout; work for an older one is abandoned
let drawing = false; // a frame has been asked for
let rung = Math.min(3, ladder.length - 1), lastFrame = NaN;
let otherTimes = {of: null, pictures: []}; // rough pictures over the whole duration, and the other inputs' values in them
let laidOut; // the width that the maps were given
let mark = scene.Mark, hovered = null;

function changed() {
  version++;
  $("maps").setAttribute("aria-busy", true);
  if (!drawing) requestAnimationFrame(redraw);
  drawing = true;
}

// redraw takes a coarser lattice after two slow frames, and a finer one, if it is ready, after two quick ones.
async function redraw() {
  const start = performance.now(), own = version, survey = ladder[rung];
  drawing = false;
  show(await survey.pictures(inputs()));
  const took = performance.now() - start, slow = Math.min(took, lastFrame) > FRAME, quick = Math.max(took, lastFrame) < FRAME / 2.5;
  if (slow && rung > 0) rung--;
  if (quick && ladder[rung + 1]?.ready) rung++;
  lastFrame = survey === ladder[rung] ? took : NaN;
  setTimeout(() => own === version && refine(survey.nodes), sliders.length ? REST : 0);
}

// refine gets the ladder ready and goes on to a node for each pixel, in slices that leave the page alive.
async function refine(nodes) {
  const own = version, at = inputs(), [{width, height, ratio}] = panels, finest = Math.min(width * height * ratio ** 2, MOST_NODES);
  let pause = 0;
  const abandoned = async () => {
    if (performance.now() < pause) return false;
    await new Promise(resolve => setTimeout(resolve));
    pause = performance.now() + 25;
    return own !== version;
  };
  if (clock && !await surveyTimes(at, abandoned)) return;
  for (const survey of ladder) {
    if (!survey.ready && !await survey.pictures(at, abandoned)) return;
  }
  do {
    const start = performance.now();
    nodes = 8 * nodes < finest ? 5 * nodes : finest;
    const pictures = await new Survey(nodes).pictures(at, abandoned);
    if (!pictures) return;
    show(pictures);
    if (performance.now() - start > LONGEST_REFINEMENT) break;
  } while (nodes < finest);
  $("maps").setAttribute("aria-busy", false);
}

// surveyTimes renews otherTimes, and reports whether it got to the end.
async function surveyTimes(at, abandoned) {
  const of = String(sliders.map(slider => slider === clock || slider.value)), pictures = [];
  if (of === otherTimes.of) return true;
  const survey = new Survey(900, true);
  for (const share of [0, 0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97, 1]) {
    pictures.push(await survey.pictures(new Map(at).set(clock.input.Name, clock.at(share)), abandoned));
    if (!pictures.at(-1)) return false;
  }
  otherTimes = {of, pictures};
  return true;
}

function show(pictures) {
  const counted = [pictures, ...$("all-times").checked ? otherTimes.pictures : []];
  panels.forEach((panel, m) => {
    const shares = k => k === m || $("shared").checked && scene.Maps[k].Unit === panel.map.Unit;
    const spans = counted.flatMap(some => some.filter((_, k) => shares(k)).map(picture => picture.shown));
    panel.paint(pictures[m], $("hold").checked && panel.scale || new Scale(spanOf(spans)));
  });
  showMark();
  if (scene.Zones) showZones(panels.find(panel => panel.map.Zones).scale);
}

function showNumber(element, v, prefix = "") {
  element.value = v;
  element.textContent = prefix + written(v, 5);
}

function entry(name, v, prefix) {
  const [row, term, description, number] = ["div", "dt", "dd", "data"].map(tag => document.createElement(tag));
  showNumber(number, v, prefix);
  description.append(number);
  row.append(Object.assign(term, {textContent: name}), description);
  return row;
}

function showMark() {
  const x = onArcs(bandArcs, hovered ?? mark, DIGITS * side) ?? intoDomain(hovered ?? mark, 10 * DIGITS * side), at = inputs();
  const fields = x && evaluate(["state", "control", "adjoint"], [x], at);
  const entries = x ? [...fields].map(([name, [v]]) => entry(name, v)) : [Object.assign(document.createElement("dt"), {textContent: "outside the domain"})];
  for (const panel of panels) {
    const {map} = panel, v = x ? valueAt(map, x, at) : NaN, prefix = map.Samples && Number.isFinite(v) ? "≈ " : "";
    const caption = panel.figure.querySelector("data");
    showNumber(caption, v, prefix);
    caption.hidden = !Number.isFinite(v);
    if (x && map.Target) entries.push(entry(map.Title, v, prefix));
    panel.draw(x);
  }
  const sensor = x && scene.Sensors?.find(s => distance(s.At, x) <= 1e-9 * side);
  if (sensor) entries.push(Object.assign(document.createElement("dt"), {textContent: `at the sensor ${sensor.Name}`}));
  $("values").replaceChildren(...entries);
}

function setMark(x, fleeting) {
  [mark, hovered] = fleeting ? [mark, x] : [x, null];
  $("x1").value = typed(roundedTo((hovered ?? mark).X1, DIGITS * extent.X1));
  $("x2").value = typed(roundedTo((hovered ?? mark).X2, DIGITS * extent.X2));
  showMark();
}

// A zone's bar runs from zero to its control, on the map's scale.
function showZones(scale) {
  const names = ["control", ...scene.Zones.flatMap(zone => [zone.Lower, zone.Upper]).filter(Boolean)];
  const fields = evaluate(names, scene.Zones.map(zone => zone.Inside), inputs());
  let total = 0;
  scene.Zones.forEach((zone, k) => {
    const [, , control, power, limit, bar] = $("zones").tBodies[0].rows[k].cells, u = fields.get("control")[k];
    const reached = bound => bound && Math.abs(u - fields.get(bound)[k]) <= 1e-12 * Math.abs(u);
    showNumber(control.firstChild, u);
    showNumber(power.firstChild, u * zone.Size);
    limit.textContent = reached(zone.Lower) || reached(zone.Upper) ? "at limit" : "";
    const [from, to] = [Math.min(u, 0), Math.max(u, 0)].map(v => 100 * clamp(scale.share(v), 0, 1));
    Object.assign(bar.firstChild.style, {marginLeft: `${from}%`, width: `${to - from}%`, background: scale.colour(u)});
    total += u * zone.Size;
  });
  showNumber($("zones").tFoot.querySelector("data"), total);
}

// snapped moves a point onto a sensor, or a wall that has values, if it is within a few pixels.
function snapped(x, {width, height, dot}) {
  const pixel = side / Math.max(width, height);
  return closest((scene.Sensors ?? []).map(s => s.At), x, (dot + 1) * pixel) ?? onArcs(bandArcs, x, (inside(x) ? 4 : 2 * BAND) * pixel) ?? intoDomain(x, BAND * pixel);
}

function listen(panel) {
  const {canvas} = panel;
  canvas.onpointerdown = canvas.onpointermove = event => {
    const x = snapped(panel.place(event.offsetX, event.offsetY), panel);
    setMark(x, !x || !event.buttons);
  };
  canvas.onpointerleave = () => setMark(null, true);
  canvas.onkeydown = event => {
    const way = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[event.key];
    if (!way || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [across, down] = panel.pixel(hovered ?? mark), step = event.shiftKey ? 30 : 5;
    const ahead = steps => panel.place(across + steps * step * way[0], down + steps * step * way[1]);
    const over = Array.from({length: 200}, (_, k) => ahead(k + 1)).find(inside); // a hole
    const wall = intoDomain(ahead(1), Infinity), atWall = distance(wall, hovered ?? mark) < side / 1000;
    setMark(atWall && over || wall);
  };
}

// layOut takes as many columns as leave the maps a fair size, and no lone map in the last row of four.
function layOut() {
  const width = $("maps").clientWidth, least = 130 + clamp(140 * extent.X1 / extent.X2, 180, 700);
  let columns = clamp(Math.floor(width / least), 1, panels.length);
  if (columns === 3 && panels.length === 4) columns = 2;
  $("maps").style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
  for (const panel of panels) panel.fit(Math.floor(width / columns) - 4);
  laidOut = width;
  showMark();
  changed();
}

$("maps").append(...panels.map(panel => panel.figure));
panels.forEach(listen);
for (const [field, axis] of [[$("x1"), "X1"], [$("x2"), "X2"]]) {
  field.onchange = () => {
    if (field.value) mark = {...mark, [axis]: field.valueAsNumber}, hovered = null;
    showMark();
  };
}
scene.Zones?.forEach((zone, k) => {
  const {cells: [number, name]} = $("zones").tBodies[0].appendChild(copyOf("zone"));
  [number.textContent, name.textContent] = [k + 1, zone.Name];
});
$("sliders")?.append(...sliders.map(slider => slider.row));
$("sliders")?.style.setProperty("--names", `${Math.max(...sliders.map(slider => slider.input.Label.length)) + 1}ch`);
$("hold").parentElement.hidden = !sliders.length;
$("all-times").parentElement.hidden = !clock;
$("options").onchange = ({target}) => {
  if (target !== $("hold")) $("hold").checked = false;
  show(panels.map(panel => panel.picture));
};
layOut();
setMark(mark);
onresize = () => ($("maps").clientWidth !== laidOut || devicePixelRatio !== panels[0].ratio) && layOut();
