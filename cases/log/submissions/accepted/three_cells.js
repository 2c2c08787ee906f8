// Tracks the three cells of the log instead of a centre and an orientation.
const rows = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).slice(1);

const isFree = ([row, column]) => (rows[row]?.[column] ?? "1") !== "1";
const shift = (log, down, right) => log.map(([row, column]) => [row + down, column + right]);
const find = (letter) =>
  rows.flatMap((line, row) => [...line].flatMap((cell, at) => (cell === letter ? [[row, at]] : [])));

function successors(log) {
  const [[firstRow], [row, column]] = log;
  const [down, right] = firstRow === row ? [1, 0] : [0, 1];
  const next = [shift(log, -1, 0), shift(log, 1, 0), shift(log, 0, -1), shift(log, 0, 1)];
  if ([...shift(log, down, right), ...shift(log, -down, -right)].every(isFree)) {
    next.push([-1, 0, 1].map((k) => [row + k * down, column + k * right]));
  }
  return next.filter((cells) => cells.every(isFree));
}

const queue = [find("B")];
const moves = new Map([[String(queue[0]), 0]]);
for (const log of queue) {
  for (const next of successors(log)) {
    if (moves.has(String(next))) continue;
    moves.set(String(next), moves.get(String(log)) + 1);
    queue.push(next);
  }
}
console.log(String(moves.get(String(find("E"))) ?? 0));
