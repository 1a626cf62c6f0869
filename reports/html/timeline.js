// @ts-check
// Draws the data of timeline_data.c, at any zoom, with each item's details on hover and by keyboard.
"use strict";

/**
 * @typedef {[from: number, to: number, state: number, words?: string]} Span
 * @typedef {[name: string, fullName: string, place: string, rows: [string, Span[]][]]} Lane
 * @typedef {[time: number, lasts: number, type: keyof MARK_COLOURS, text: string]} Mark
 * @typedef {[name: string, samples: [time: number, value: number][]]} Gauge
 * @typedef {{title: string, marks: Mark[], machines: number, lanes: Lane[], gauges: Gauge[]}} Run
 * @typedef {{origin: number, end: number, runs: Run[]}} TimelineData
 * @typedef {{from: number, to: number, text: string}} Item
 * @typedef {{top: number, height: number, items: Item[]}} Row
 */

const [WIDTH, LEFT, RIGHT, ROW_HEIGHT, GAUGE_HEIGHT] = [1100, 200, 1080, 15, 26];
const [MOST_LANES_SHOWN, MOST_LABEL_ROWS, CHARACTER_WIDTH, LONGEST_LABEL, SHORTEST_VIEW] = [12, 6, 6, 88, 10];
const [INK, MUTED, GRID] = ["#1a1a1a", "#5f6368", "#e9ebee"];
const MARK_COLOURS = { step: INK, fault: "#7b3294", gap: MUTED, violation: "#c43c00", parting: "#0072b2" };
const [SECOND, MINUTE, HOUR, DAY] = [1000, 60000, 3600000, 86400000];
const TICK_INTERVALS = [
  ...[1, 5, 20, 100, 200, 500],
  ...[1, 2, 5, 15, 30].flatMap((count) => [count * SECOND, count * MINUTE]),
  ...[1, 2, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 10, 30, 100, 365].map((count) => count * DAY),
].sort((a, b) => a - b);

/** @type {[words: string, colour: string, ink: string][]} */
const STATES = JSON.parse(
  /** @type {HTMLTemplateElement} */ (document.getElementById("states")).content.textContent ?? "",
);

/**
 * @param {string} text
 * @param {string} query
 */
function hasWords(text, query) {
  const lower = text.toLowerCase();
  return query.toLowerCase().split(/\s+/).every((word) => lower.includes(word));
}

/** @param {number} time */
function durationText(time) {
  /** @type {[number, string][]} */
  const parts = [
    [Math.floor(time / DAY), "d"],
    [Math.floor(time / HOUR) % 24, "h"],
    [Math.floor(time / MINUTE) % 60, "m"],
    [(time % MINUTE) / SECOND, "s"],
  ];
  return parts.map(([count, unit]) => (count > 0 ? count + unit : "")).join("") || "0s";
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
function addElement(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

class TimelineView {
  /** @param {Element} frame */
  constructor(frame) {
    /** @type {TimelineData} */
    this.data = JSON.parse(frame.querySelector("script")?.textContent ?? "");
    this.from = 0;
    this.to = this.data.end;
    this.query = "";
    this.y = 0;
    /** @type {Row[]} */
    this.rows = [];
    /** @type {{row: number, item: number} | undefined} */
    this.chosen = undefined;
    this.addControls(addElement(frame, "div", { className: "controls" }));
    const figure = addElement(frame, "figure", { className: "scroll" });
    figure.innerHTML = "<svg tabindex=0 role=application aria-label=Timeline></svg>";
    this.svg = /** @type {SVGSVGElement} */ (figure.firstChild);
    this.detail = addElement(frame, "p", { className: "detail", role: "status", textContent: "Point at an event for its details." });
    this.listen();
    this.draw();
  }

  /** @param {HTMLElement} bar */
  addControls(bar) {
    addElement(bar, "button", { textContent: "Zoom in", onclick: () => this.zoom(1 / 4) });
    addElement(bar, "button", { textContent: "Zoom out", onclick: () => this.zoom(4) });
    addElement(bar, "button", { textContent: "Whole run", onclick: () => this.show(0, this.data.end) });
    if (this.data.runs.some((run) => run.machines > MOST_LANES_SHOWN)) {
      const label = "Lanes, by name, pool or zone";
      const box = addElement(bar, "input", { type: "search", placeholder: label, ariaLabel: label });
      box.addEventListener("input", () => {
        this.query = box.value;
        this.chosen = undefined;
        this.draw();
      });
    }
    addElement(bar, "span", {
      className: "note",
      textContent: "Drag to zoom. Keys: arrows choose, + and − zoom, 0 shows all.",
    });
  }

  listen() {
    /** @type {number | undefined} */
    let dragged;
    this.svg.addEventListener("pointerdown", (event) => {
      dragged = this.pointOf(event).x;
      this.svg.setPointerCapture(event.pointerId);
    });
    this.svg.addEventListener("pointermove", (event) => {
      const { x, y } = this.pointOf(event);
      if (dragged === undefined) this.chooseAt(x, y);
      else this.outline(Math.min(dragged, x), Math.max(dragged, x), 1, this.y - 2);
    });
    this.svg.addEventListener("pointerup", (event) => {
      const { x, y } = this.pointOf(event);
      const [left, right] = [Math.min(dragged ?? x, x), Math.max(dragged ?? x, x)];
      dragged = undefined;
      if (right - left > 4) this.show(this.timeAt(left), this.timeAt(right));
      else this.chooseAt(x, y);
    });
    this.svg.addEventListener("pointercancel", () => (dragged = undefined));
    this.svg.addEventListener("keydown", (event) => {
      /** @type {Record<string, (() => void) | undefined>} */
      const actions = {
        ArrowLeft: () => this.step(0, -1),
        ArrowRight: () => this.step(0, 1),
        ArrowUp: () => this.step(-1, 0),
        ArrowDown: () => this.step(1, 0),
        "+": () => this.zoom(1 / 4),
        "=": () => this.zoom(1 / 4),
        "-": () => this.zoom(4),
        0: () => this.show(0, this.data.end),
      };
      const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[event.key];
      action?.();
      if (action) event.preventDefault();
    });
  }

  /** @param {PointerEvent} event */
  pointOf(event) {
    return new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM()?.inverse());
  }

  /** @param {number} time */
  xOf(time) {
    return LEFT + (RIGHT - LEFT) * Math.min(Math.max((time - this.from) / (this.to - this.from), 0), 1);
  }

  /** @param {number} x */
  timeAt(x) {
    return this.from + ((x - LEFT) / (RIGHT - LEFT)) * (this.to - this.from);
  }

  /** @param {number} time */
  label(time) {
    if (this.data.origin === 0) return durationText(time);
    const clock = new Date(this.data.origin + time).toISOString();
    return clock.slice(this.data.end > DAY ? 5 : 11, -1).replace("T", " ").replace(".000", "");
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  show(from, to) {
    const length = Math.min(Math.max(Math.round(to - from), SHORTEST_VIEW), this.data.end);
    this.from = Math.min(Math.max(Math.round(from), 0), this.data.end - length);
    this.to = this.from + length;
    this.draw();
  }

  /**
   * Around the start of the chosen item, if that is in view.
   * @param {number} factor
   */
  zoom(factor) {
    const start = this.chosen && this.rows[this.chosen.row].items[this.chosen.item].from;
    const centre = start !== undefined && start >= this.from && start <= this.to ? start : (this.from + this.to) / 2;
    const half = ((this.to - this.from) * factor) / 2;
    this.show(centre - half, centre + half);
  }

  /**
   * The last item that has begun by then, or else the first.
   * @param {Row} row
   * @param {number} time
   */
  static itemAt(row, time) {
    return Math.max(row.items.findLastIndex((item) => item.from <= time), 0);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  chooseAt(x, y) {
    const row = this.rows.findIndex((each) => each.top <= y && y < each.top + each.height);
    if (row < 0 || x < LEFT - 4) return;
    this.chosen = { row, item: TimelineView.itemAt(this.rows[row], this.timeAt(x + 3)) };
    this.showChosen();
  }

  /**
   * @param {number} rows
   * @param {number} items
   */
  step(rows, items) {
    if (this.rows.length === 0) return;
    const old = this.chosen;
    const row = old ? Math.min(Math.max(old.row + rows, 0), this.rows.length - 1) : 0;
    const time = old ? Math.max(this.rows[old.row].items[old.item].from, this.from) : this.from;
    const last = this.rows[row].items.length - 1;
    const item = old && rows === 0 ? old.item + items : TimelineView.itemAt(this.rows[row], time);
    this.chosen = { row, item: Math.min(Math.max(item, 0), last) };
    const { from, to } = this.rows[row].items[this.chosen.item];
    const half = (this.to - this.from) / 2;
    if (from > this.to || to < this.from) this.show(from - half, from + half);
    else this.showChosen();
  }

  showChosen() {
    if (!this.chosen) return;
    const row = this.rows[this.chosen.row];
    const { from, to, text } = row.items[this.chosen.item];
    const length = to > from ? ` to ${this.label(to)} (${durationText(to - from)})` : "";
    this.detail.textContent = `${this.label(from)}${length}: ${text}`;
    this.outline(this.xOf(from) - 1, this.xOf(to) + 2, row.top - 1, row.height + 1);
  }

  /**
   * @param {number} left
   * @param {number} right
   * @param {number} top
   * @param {number} height
   */
  outline(left, right, top, height) {
    this.svg.querySelector(".chosen")?.remove();
    this.add("rect", { class: "chosen", x: left, y: top, width: right - left, height });
  }

  /**
   * @param {string} tag
   * @param {Record<string, string | number>} attributes
   */
  add(tag, attributes, text = "") {
    const element = this.svg.appendChild(document.createElementNS(this.svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    element.textContent = text;
    return element;
  }

  /**
   * @param {number} x
   * @param {string} text
   * @param {Record<string, string | number>} attributes
   */
  write(x, text, attributes) {
    this.add("text", { x, y: this.y + 11, fill: INK, ...attributes }, text);
  }

  /**
   * @param {number} height
   * @param {Item[]} items
   */
  endRow(height, items) {
    if (items.length > 0) this.rows.push({ top: this.y, height, items });
    this.y += height;
  }

  /**
   * Violations are labelled first, and the others while there is room.
   * @param {Mark[]} marks
   */
  drawMarks(marks) {
    /** @type {[number, number][][]} */
    const taken = [];
    const inView = marks.filter(([time, lasts]) => time <= this.to && time + lasts >= this.from);
    const rank = (/** @type {Mark} */ mark) => (mark[2] === "violation" || mark[2] === "parting" ? 0 : 1);
    for (const [time, , type, whole] of inView.toSorted((a, b) => rank(a) - rank(b))) {
      const text = whole.length > LONGEST_LABEL ? `${whole.slice(0, LONGEST_LABEL - 1)}…` : whole;
      const [x, width] = [this.xOf(time), text.length * CHARACTER_WIDTH + 8];
      const flipped = x + width > WIDTH;
      const [left, right] = flipped ? [x - width, x] : [x, x + width];
      let level = taken.findIndex((row) => row.every(([from, to]) => to < left || from > right));
      if (level < 0 && taken.length < MOST_LABEL_ROWS) level = taken.push([]) - 1;
      if (level < 0) continue;
      taken[level].push([left, right]);
      const y = this.y + level * ROW_HEIGHT;
      this.add("rect", { x: x - 1, y, width: 2, height: ROW_HEIGHT - 1, fill: MARK_COLOURS[type] });
      this.write(x + (flipped ? -4 : 4), text, { y: y + 11, fill: MARK_COLOURS[type], "text-anchor": flipped ? "end" : "start" });
    }
    const height = taken.length * ROW_HEIGHT + 10;
    for (const [time, lasts, type] of inView) {
      const [x, width] = [this.xOf(time), Math.max(this.xOf(time + lasts) - this.xOf(time), 2)];
      this.add("rect", { x: x - 1, y: this.y + height - 8, width, height: 6, fill: MARK_COLOURS[type] });
    }
    const items = marks.map(([from, lasts, , text]) => ({ from, to: from + lasts, text }));
    this.endRow(height, items.sort((a, b) => a.from - b.from));
    return inView.filter((mark) => rank(mark) === 0);
  }

  /** @param {Lane} lane */
  drawLane([name, fullName, place, rows]) {
    this.y += 6;
    this.write(20, name.length > 18 ? `…${name.slice(-17)}` : name, { class: "strong" });
    for (const [track, spans] of rows) {
      this.write(LEFT - 8, track, { fill: MUTED, "text-anchor": "end" });
      for (const [from, to, state, words = STATES[state][0]] of spans) {
        if (from > this.to || to < this.from) continue;
        const [x, width] = [this.xOf(from), Math.max(this.xOf(to) - this.xOf(from) - 0.5, 1.5)];
        this.add("rect", { x, y: this.y, width, height: ROW_HEIGHT - 1, fill: STATES[state][1] });
        if (words.length * CHARACTER_WIDTH + 6 < width) this.write(x + 4, words, { fill: STATES[state][2] });
      }
      const whose = `${fullName}${place ? ` (${place})` : ""}, ${track}`;
      this.endRow(ROW_HEIGHT, spans.map(([from, to, state, words]) => ({ from, to, text: `${whose}: ${words ?? STATES[state][0]}` })));
    }
  }

  /**
   * Both runs' counts of one thing share their axis.
   * @param {Gauge} gauge
   */
  drawGauge([name, samples]) {
    const peers = this.data.runs.flatMap((run) => run.gauges.filter((gauge) => gauge[0] === name));
    const most = Math.max(1, ...peers.flatMap((gauge) => gauge[1].map((sample) => sample[1])));
    const items = samples.map(([from, value], i) => ({ from, to: samples[i + 1]?.[0] ?? this.data.end, text: `${name}: ${value}` }));
    this.y += 6;
    const foot = this.y + GAUGE_HEIGHT;
    const corners = samples.flatMap(([from, value], i) =>
      [from, items[i].to].map((time) => `${this.xOf(time)},${foot - (GAUGE_HEIGHT * value) / most}`),
    );
    const points = `${this.xOf(samples[0][0])},${foot} ${corners.join(" ")} ${RIGHT},${foot}`;
    this.add("polygon", { points, fill: "#c9dff0" });
    this.write(20, name, {});
    this.write(LEFT - 8, String(most), { fill: MUTED, "text-anchor": "end" });
    this.endRow(GAUGE_HEIGHT, items);
  }

  /** @param {Run} run */
  drawRun(run) {
    if (run.title.trim() !== "") {
      this.y += 10;
      this.write(20, run.title.trim(), { class: "strong" });
      this.y += ROW_HEIGHT + 4;
    }
    const uprights = this.drawMarks(run.marks);
    const top = this.y;
    const lanes = run.lanes.filter((lane) => hasWords(`${lane[1]} ${lane[2]}`, this.query));
    lanes.slice(0, MOST_LANES_SHOWN).forEach((lane) => this.drawLane(lane));
    if (run.machines > MOST_LANES_SHOWN) {
      const held = run.lanes.length < run.machines ? `; the page holds ${run.lanes.length}, and plot --lanes draws any` : "";
      this.y += 4;
      this.write(LEFT, `${Math.min(lanes.length, MOST_LANES_SHOWN)} of ${run.machines} machines${held}`, { fill: MUTED });
      this.y += ROW_HEIGHT;
    }
    run.gauges.forEach((gauge) => this.drawGauge(gauge));
    for (const [time, , type] of uprights.slice(0, MOST_LABEL_ROWS)) {
      this.add("rect", { x: this.xOf(time) - 0.5, y: top, width: 1, height: this.y - top, fill: MARK_COLOURS[type] });
    }
  }

  drawAxis() {
    const { origin } = this.data;
    const interval = TICK_INTERVALS.find((each) => this.to - this.from <= 9 * each) ?? 365 * DAY;
    this.y += 4;
    const first = Math.ceil((origin + this.from) / interval) * interval - origin;
    for (let time = first; time <= this.to; time += interval) {
      const x = this.xOf(time);
      this.svg.prepend(this.add("rect", { x: x - 0.5, y: 0, width: 1, height: this.y, fill: GRID }));
      this.write(x, this.label(time), { class: "tick", fill: MUTED, "text-anchor": x > RIGHT - 20 ? "end" : "middle" });
    }
    if (origin !== 0) this.write(20, `${new Date(origin + this.from).toISOString().slice(0, 10)}, UTC`, { fill: MUTED });
    this.y += ROW_HEIGHT + 4;
  }

  draw() {
    this.svg.replaceChildren();
    this.rows = [];
    this.y = 4;
    this.data.runs.forEach((run) => this.drawRun(run));
    this.drawAxis();
    this.svg.setAttribute("viewBox", `0 0 ${WIDTH} ${this.y}`);
    this.showChosen();
  }
}
