// Checks the ghosts' sight after a step, but not after a wait.
const words = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);
const [, columns, entranceRow, entranceColumn, exitRow, exitColumn] = words.slice(0, 6).map(Number);
const width = columns + 1;
const house = "#".repeat(width + 1) + words.slice(6).join("#");
const steps = [1, width, -1, -width];

const seen = new Uint8Array(house.length * 4);
for (const { 0: digit, index: ghost } of house.matchAll(/\d/g)) {
  for (let phase = 0; phase < 4; phase++) {
    const step = steps[(Number(digit) + phase) % 4];
    for (let at = ghost + step; house[at] === "."; at += step) seen[at * 4 + phase] = 1;
  }
}

function earliestEscape() {
  const reached = new Uint8Array(seen.length);
  const queue = [[entranceRow * width + entranceColumn, 0]];
  for (const [at, time] of queue) {
    if (at === exitRow * width + exitColumn) return time;
    for (const step of [0, ...steps]) {
      const state = (at + step) * 4 + ((time + 1) % 4);
      if (house[at + step] !== "." || reached[state] || (step !== 0 && seen[state])) continue;
      reached[state] = 1;
      queue.push([at + step, time + 1]);
    }
  }
  return "GG";
}

console.log(String(earliestEscape()));
