"use strict";

const MOVES = {
  U: { name: "up", down: -1 },
  D: { name: "down", down: 1 },
  L: { name: "left", right: -1 },
  R: { name: "right", right: 1 },
  T: { name: "turn", degrees: 90 },
  W: { name: "wait" },
};
// Moves a second. Above SMOOTH_SPEED a slide would cut corners, and the sight would strobe.
const SPEEDS = [1, 3, 10, 30, 100, 1000];
const SMOOTH_SPEED = 10;
const ZOOMED_SIDE = 24;

// Where the piece is at each time, and how far it has travelled by then.
function posesAlong(letters, piece) {
  const [column, row, angle] = piece.getAttribute("transform").match(/\d+/g).map(Number);
  const poses = [{ name: "start", row, column, angle, distance: 0 }];
  for (const letter of letters) {
    const { name, down = 0, right = 0, degrees = 0 } = MOVES[letter];
    const last = poses.at(-1);
    poses.push({
      name,
      row: last.row + down,
      column: last.column + right,
      angle: last.angle + degrees,
      distance: last.distance + Math.abs(down + right),
    });
  }
  return poses;
}

// The picture of one map, which can show any time.
class Stage {
  constructor(svg, letters) {
    this.svg = svg;
    this.columns = svg.viewBox.baseVal.width;
    this.rows = svg.viewBox.baseVal.height;
    this.piece = svg.querySelector(".mover");
    this.sights = svg.querySelectorAll(".sight");
    this.ghosts = svg.querySelectorAll(".ghosts");
    this.poses = posesAlong(letters, this.piece);
    const route = svg.querySelector(".route");
    this.travelled = route.cloneNode();
    route.after(this.travelled);
    route.classList.add("ahead");
    this.travelled.classList.add("travelled");
  }

  show(time, isZoomed) {
    const pose = this.poses[time];
    const { row, column, angle, distance } = pose ?? this.poses[0];
    this.piece.style.display = pose ? "" : "none";
    this.piece.style.transform = `translate(${column}px, ${row}px) rotate(${angle}deg)`;
    this.travelled.style.strokeDasharray = `${distance} ${this.poses.length}`;
    this.sights.forEach((sight, phase) =>
      sight.setAttribute("display", phase === time % this.sights.length ? "inline" : "none"),
    );
    this.ghosts.forEach((ghosts, turns) =>
      ghosts.setAttribute("stroke", `url(#ghost-${(turns + time) % this.ghosts.length})`),
    );
    const span = (centre, total) => {
      const length = isZoomed ? Math.min(total, ZOOMED_SIDE) : total;
      const start = Math.max(0, Math.min(total - length, centre - ZOOMED_SIDE / 2));
      return { start: start - 0.5, length };
    };
    const [across, down] = [span(column, this.columns), span(row, this.rows)];
    this.svg.setAttribute(
      "viewBox",
      `${across.start} ${down.start} ${across.length} ${down.length}`,
    );
  }
}

class Player {
  constructor(figure) {
    this.figure = figure;
    this.stage = new Stage(figure.querySelector(".stage"), figure.dataset.moves);
    this.end = Number(figure.dataset.end);
    this.time = 0;
    this.isZoomed = false;
    this.animation = null;
    const usual = SPEEDS.find((speed) => speed > 1 && this.end / speed <= 60) ?? SPEEDS.at(-1);
    this.speed = control(figure, "speed");
    this.speed.append(
      ...SPEEDS.map((speed) => new Option(`${speed}/s`, speed, false, speed === usual)),
    );
    this.listen();
    control(figure, "zoom").hidden = Math.max(this.stage.rows, this.stage.columns) <= ZOOMED_SIDE;
    figure.classList.toggle("motionless", this.end === 0);
    this.goTo(0);
  }

  listen() {
    const on = (name, event, act) => control(this.figure, name).addEventListener(event, act);
    on("back", "click", () => this.goTo(this.time - 1));
    on("forward", "click", () => this.goTo(this.time + 1));
    on("play", "click", () => this.playOrPause());
    on("time", "input", (event) => this.goTo(event.target.valueAsNumber));
    on("zoom", "click", (event) => {
      event.target.ariaPressed = this.isZoomed = !this.isZoomed;
      this.figure.classList.toggle("zoomed", this.isZoomed);
      this.show(this.time);
    });
    const leap = Math.ceil(this.end / 10);
    const keys = {
      ArrowLeft: () => this.goTo(this.time - 1),
      ArrowRight: () => this.goTo(this.time + 1),
      PageUp: () => this.goTo(this.time - leap),
      PageDown: () => this.goTo(this.time + leap),
      Home: () => this.goTo(0),
      End: () => this.goTo(this.end),
      " ": () => this.playOrPause(),
    };
    this.figure.addEventListener("keydown", (event) => {
      const isTaken =
        event.target === this.speed || (event.key === " " && event.target.matches("button"));
      if (isTaken || event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return;
      event.preventDefault();
      keys[event.key]();
    });
  }

  goTo(time) {
    cancelAnimationFrame(this.animation);
    this.animation = null;
    this.show(Math.max(0, Math.min(this.end, time)));
  }

  playOrPause() {
    if (this.animation) return this.goTo(this.time);
    let position = this.time === this.end ? 0 : this.time;
    let before = null;
    const tick = (now) => {
      position += ((now - (before ?? now)) / 1000) * this.speed.value;
      before = now;
      if (position >= this.end) return this.goTo(this.end);
      if (this.figure.closest("details:not([open])")) return this.goTo(this.time);
      this.animation = requestAnimationFrame(tick);
      if (Math.floor(position) !== this.time) this.show(Math.floor(position));
    };
    this.animation = requestAnimationFrame(tick);
    this.show(position);
  }

  show(time) {
    const { figure, stage } = this;
    const isHurried = this.animation !== null && this.speed.value > SMOOTH_SPEED;
    const slides = Math.abs(time - this.time) === 1 && !isHurried && !this.isZoomed;
    figure.style.setProperty("--slide", slides ? `${Math.min(0.25, 1 / this.speed.value)}s` : "0s");
    figure.classList.toggle("hurried", isHurried);
    this.time = time;
    stage.show(time, this.isZoomed);
    control(figure, "time").value = time;
    control(figure, "play").textContent = this.animation ? "Pause" : "Play";
    const caption = figure.querySelector("output");
    // A screen reader should hear each step, but not a whole playback.
    caption.ariaLive = this.animation ? "off" : "polite";
    const pose = figure.dataset.moves ? stage.poses[time] : null;
    caption.value = pose
      ? `${figure.dataset.unit} ${time} of ${this.end}: ${pose.name}, at row ${pose.row + 1}, column ${pose.column + 1}`
      : `${figure.dataset.unit} ${time}`;
  }
}

buildWhenUnfolded(".map", (place) => {
  unpack(document.getElementById(`map-${place.dataset.map}`), place);
  new Player(place.firstElementChild);
});
