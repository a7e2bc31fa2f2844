// Paints cells, flags and mines. It works in the screen's own pixels, so that edges stay sharp.

const SMALLEST_TEXT = 7;
const SMALLEST_ODDS = 15;

export class Brush {
  #colours = new Map();

  /** Clears the canvas and fits it to `width` by `height` cells, from the cell `corner`. */
  constructor(canvas, { size, width, height, corner, margin }) {
    const scale = devicePixelRatio;
    Object.assign(this, { width, height, corner, scale, style: getComputedStyle(canvas) });
    this.size = size * scale < 6 ? size * scale : Math.floor(size * scale);
    this.margin = Math.round(margin * scale);
    this.gap = this.size < 6 ? 0 : Math.max(1, Math.round(this.size * 0.06));
    this.side = this.size - this.gap;
    canvas.width = this.margin + Math.ceil(width * this.size);
    canvas.height = this.margin + Math.ceil(height * this.size);
    canvas.style.width = `${canvas.width / scale}px`;
    canvas.style.height = `${canvas.height / scale}px`;
    this.pen = canvas.getContext("2d");
    this.font = this.style.fontFamily;
    Object.assign(this.pen, { textAlign: "center", lineCap: "round", lineJoin: "round" });
  }

  /** `risk` is the cell's chance of a mine, if the odds are on show. */
  cell(x, y, symbol, risk) {
    this.#goTo(x, y);
    if (symbol >= "0" && symbol <= "8") {
      this.#tile("--open");
      if (symbol !== "0") this.#text(symbol, `--n${symbol}`, 0.6, 700);
    } else if (symbol === "X") {
      this.#tile("--blast");
      this.#mine("#fff");
    } else {
      // A flag on a certain mine needs no second opinion, and a wrong one must not look safe.
      const isWrong = symbol === "!" || (symbol === "F" && risk === 0);
      const hasOdds = typeof risk === "number" && !isWrong && !(symbol === "F" && risk === 1);
      if (hasOdds) this.#heat(risk);
      else this.#cover();
      if (symbol === "M") this.#mine("--dark");
      else if (symbol !== "#") this.#flag(isWrong);
      else if (hasOdds) this.#chance(risk);
    }
  }

  /** A number that proved a mine. */
  clue({ x, y }, number) {
    if (!this.#goTo(x, y)) return;
    this.#tile("--clue");
    this.#text(number, `--n${number}`, 0.6, 700);
  }

  fog(x, y, thickness) {
    this.#goTo(x, y);
    this.pen.globalAlpha = Math.max(0, Math.min(thickness, 1));
    this.#cover();
    this.pen.globalAlpha = 1;
  }

  outline({ x, y }, colour, { dashed = false } = {}) {
    const { pen, side } = this;
    if (!this.#goTo(x, y)) return;
    pen.strokeStyle = this.#colour(colour);
    pen.lineWidth = Math.max(1.5 * this.scale, side * (dashed ? 0.04 : 0.085));
    pen.setLineDash(dashed ? [side * 0.09, side * 0.15] : []);
    const inset = pen.lineWidth / 2 - this.gap / 2;
    pen.beginPath();
    pen.roundRect(inset, inset, side - 2 * inset, side - 2 * inset, side * 0.16);
    pen.stroke();
    pen.setLineDash([]);
  }

  /** Round the outside of a cell, so that its number or its odds can still be read. */
  ring({ x, y }) {
    if (!this.#goTo(x, y)) return;
    const edge = "M-.04 -.04H1.04V1.04H-.04z";
    const width = Math.max(0.1, (2 * this.scale) / this.side);
    this.#shape(edge, { stroke: "#fff", width: 1.7 * width });
    this.#shape(edge, { stroke: "--blast", width });
  }

  circle({ x, y }) {
    if (!this.#goTo(x, y)) return;
    const ring = "M.5 .09a.41 .41 0 0 0 0 .82a.41 .41 0 0 0 0-.82";
    this.#shape(ring, { stroke: "--dark", width: 0.16 });
    this.#shape(ring, { stroke: "--safe", width: 0.1 });
  }

  /** The numbers by which agents name the columns and rows. */
  axes(last) {
    const { pen, size, margin, scale, corner } = this;
    const every = [1, 2, 5, 10, 20, 50].find((step) => step * size >= 19 * scale) ?? 100;
    pen.resetTransform();
    const label = (number, isLast, x, y) => {
      if (number % every) return;
      pen.font = `${isLast ? 700 : 400} ${10 * scale}px ${this.font}`;
      pen.fillStyle = this.#colour(isLast ? "--ink" : "--muted");
      pen.fillText(number, x, y + 3.5 * scale);
    };
    const middle = (index) => margin + index * size + this.side / 2;
    for (let x = 0; x < this.width; x++) {
      label(corner.x + x, corner.x + x === last?.x, middle(x), margin / 2 - scale);
    }
    for (let y = 0; y < this.height; y++) {
      label(corner.y + y, corner.y + y === last?.y, margin / 2 - scale, middle(y));
    }
  }

  /** Moves the origin to a cell, and says whether it is on show. */
  #goTo(x, y) {
    const [column, row] = [x - this.corner.x, y - this.corner.y];
    const [left, top] = [column, row].map((index) => this.margin + index * this.size);
    this.pen.setTransform(1, 0, 0, 1, left, top);
    return column >= 0 && row >= 0 && column < this.width && row < this.height;
  }

  #tile(colour, height = 1) {
    const { pen, side } = this;
    pen.fillStyle = this.#colour(colour);
    if (!this.gap) return pen.fillRect(0, 0, side + 0.5, side + 0.5);
    pen.beginPath();
    pen.roundRect(0, 0, side, Math.round(side * height), side * 0.14);
    pen.fill();
  }

  #cover() {
    if (this.gap) this.#tile("--covered-edge");
    this.#tile("--covered", 0.92);
  }

  #heat(risk) {
    this.#tile(risk ? "--unlikely" : "--safe");
    this.pen.globalAlpha = risk ** 1.5; // or the usual 20% would redden the whole board
    this.#tile("--likely");
    this.pen.globalAlpha = 1;
  }

  #chance(risk) {
    if (risk === 0) {
      this.#shape("M.3 .52l.14 .14l.26-.3", { stroke: "--dark", width: 0.08 });
    } else if (this.size < SMALLEST_ODDS * this.scale) {
      // With no room for a number, the cell fills up. A dot would be taken for a mine.
      this.#shape(`M0 1V${1 - risk}H1V1z`, { fill: "--level" });
    } else {
      const number = risk === 1 ? 100 : Math.max(1, Math.min(Math.round(100 * risk), 99));
      this.#text(number, "--chance", this.size < 36 * this.scale ? 0.42 : 0.32, 500);
    }
  }

  #flag(isWrong) {
    this.#shape("M.33 .16L.82 .37L.33 .58z", { fill: "--flag" });
    this.#shape("M.32 .17V.77", { stroke: "--dark", width: 0.08 });
    if (isWrong) this.#shape("M.18 .18L.82 .8M.82 .18L.18 .8", { stroke: "--blast", width: 0.1 });
  }

  #mine(colour) {
    const spikes = "M.5 .19V.79M.2 .49H.8M.29 .28L.71 .7M.71 .28L.29 .7";
    this.#shape(spikes, { stroke: colour, width: 0.07 });
    this.#shape("M.5 .28a.21 .21 0 0 0 0 .42a.21 .21 0 0 0 0-.42", { fill: colour });
    this.#shape("M.43 .42h.001", { stroke: "--covered", width: 0.09 });
  }

  /** An SVG path within the unit square. */
  #shape(outline, { fill, stroke, width }) {
    const { pen, side } = this;
    const path = new Path2D(outline);
    pen.save();
    pen.scale(side, side);
    if (fill) {
      pen.fillStyle = this.#colour(fill);
      pen.fill(path);
    }
    if (stroke) {
      Object.assign(pen, { strokeStyle: this.#colour(stroke), lineWidth: width });
      pen.stroke(path);
    }
    pen.restore();
  }

  #text(text, colour, share, weight) {
    const { pen, side } = this;
    if (this.size < SMALLEST_TEXT * this.scale) return;
    const height = side * (this.size < 16 * this.scale ? 0.8 : share);
    pen.font = `${weight} ${height}px ${this.font}`;
    pen.fillStyle = this.#colour(colour);
    pen.fillText(text, side / 2, side / 2 + height * 0.36);
  }

  #colour(name) {
    if (!this.#colours.has(name))
      this.#colours.set(name, this.style.getPropertyValue(name) || name);
    return this.#colours.get(name);
  }
}
