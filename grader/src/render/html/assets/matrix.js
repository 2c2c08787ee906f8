"use strict";

// About as many cells as a browser lays out without a pause.
const CELLS_ON_A_PAGE = 1000;
const CATCHING_CASES_ON_A_PAGE = 36;
const SUBMISSIONS_WITH_FIGURES = 6;

function dataOf(section) {
  return JSON.parse(section.querySelector("script").textContent);
}

function matches(name, field) {
  return name.toLowerCase().includes(field.value.toLowerCase());
}

// Shows the cases that `choose` returns, a page at a time. Returns a function that chooses anew.
function pageThrough(section, pageSize, choose, tableOf) {
  const [previous, next] = [control(section, "previous"), control(section, "next")];
  let chosen;
  let first;
  const show = (from) => {
    if (from < 0 || (from > 0 && from >= chosen.length)) return;
    first = from;
    const page = chosen.slice(first, first + pageSize);
    section.querySelector(".tall table").replaceChildren(...tableOf(page));
    section.querySelector(".verdicts .tall")?.scrollTo({ top: 0 });
    section.querySelector(".pager output").value = page.length
      ? `Cases ${first + 1}–${first + page.length} of ${chosen.length}`
      : "No case matches";
    // A button that is really disabled would drop the keyboard's focus.
    previous.ariaDisabled = first === 0;
    next.ariaDisabled = first + pageSize >= chosen.length;
  };
  const chooseAnew = () => {
    chosen = choose();
    show(0);
  };
  previous.addEventListener("click", () => show(first - pageSize));
  next.addEventListener("click", () => show(first + pageSize));
  section.querySelector(".controls").addEventListener("input", chooseAnew);
  chooseAnew();
  return chooseAnew;
}

// The folders with which all names begin, which would crowd a column's heading.
function sharedFolder(names) {
  const folders = names[0].match(/[^/]*\//g) ?? [];
  while (!names.every((name) => name.startsWith(folders.join("")))) folders.pop();
  return folders.join("");
}

function gauge({ text, percent }) {
  const className = percent >= 100 ? "gauge over" : "gauge";
  const bar = element("span", { className, title: `${percent.toFixed(1)}% of the limit` }, text);
  bar.style.setProperty("--used", `${percent}%`);
  return bar;
}

// In a crowded matrix a cell is its verdict over a bar for its time, and tells the rest on hover.
function verdictCell(cell, isCrowded) {
  if (!cell) return element("td", { className: "muted", title: "not run" }, isCrowded ? "–" : "not run");
  const className = `badge ${cell.verdict}`;
  const badge = cell.failure
    ? element("a", { className, href: `#failure-${cell.failure}` }, cell.verdict)
    : element("span", { className }, cell.verdict);
  const measures = isCrowded ? `${cell.time.text}, ${cell.memory.text}` : "";
  badge.title = [measures, cell.message].filter(Boolean).join(": ");
  if (isCrowded) return element("td", {}, badge, gauge({ ...cell.time, text: "" }));
  const figures = element(
    "div",
    { className: "figures" },
    badge,
    gauge(cell.time),
    gauge(cell.memory),
  );
  return element("td", {}, figures);
}

buildWhenUnfolded(".verdicts", (section) => {
  const { cases, submissions } = dataOf(section);
  const cellsOf = (index) => submissions.map((submission) => submission.cells[index]);
  const hasFailure = (index) => cellsOf(index).some((cell) => cell && cell.verdict !== "AC");
  const choose = () => {
    const [search, failed] = [control(section, "search"), control(section, "failed")];
    const order = control(section, "order").value;
    const chosen = [...cases.keys()].filter(
      (index) => matches(cases[index], search) && (!failed.checked || hasFailure(index)),
    );
    if (order === "given") return chosen;
    const highest = cases.map((_, index) =>
      Math.max(...cellsOf(index).map((cell) => cell?.[order].percent ?? 0)),
    );
    return chosen.sort((a, b) => highest[b] - highest[a]);
  };
  const shared = sharedFolder(submissions.map(({ name }) => name));
  const isCrowded = submissions.length > SUBMISSIONS_WITH_FIGURES;
  const heading = ({ name }) =>
    element(
      "th",
      { scope: "col", title: name },
      element("span", { className: isCrowded ? "upright" : "" }, name.slice(shared.length)),
    );
  const row = (index) =>
    element(
      "tr",
      {},
      element("th", { scope: "row", title: cases[index] }, cases[index]),
      ...cellsOf(index).map((cell) => verdictCell(cell, isCrowded)),
    );
  const tableOf = (page) => [
    element("thead", {}, element("tr", {}, element("th", {}, "Case"), ...submissions.map(heading))),
    element("tbody", {}, ...page.map(row)),
  ];
  section.classList.toggle("many", submissions.length > 3);
  section.classList.toggle("crowded", isCrowded);
  const pageSize = Math.max(
    10,
    Math.min(200, Math.floor(CELLS_ON_A_PAGE / submissions.length / 10) * 10),
  );
  pageThrough(section, pageSize, choose, tableOf);
});

buildWhenUnfolded(".catches", (section) => {
  const { cases, mistakes } = dataOf(section);
  const filter = control(section, "mistake");
  let shown;
  const choose = () => {
    const named = mistakes.filter(({ name }) => name === filter.value);
    shown = named.length
      ? named
      : mistakes.filter(({ name, about }) => matches(`${name} ${about}`, filter));
    const [search, catching] = [control(section, "search"), control(section, "catching")];
    const catchesOne = (index) => shown.some(({ caught }) => caught[index] === "1");
    return [...cases.keys()].filter(
      (index) => matches(cases[index], search) && (!catching.checked || catchesOne(index)),
    );
  };
  const single = (name) => {
    filter.value = name;
    filter.focus();
    chooseAnew();
  };
  const row = ({ name, about, count, caught }, page) => {
    const button = element("button", { title: about, onclick: () => single(name) }, name);
    const tally = element("span", { className: ["badge WA", "badge TLE"][count] ?? "" }, count);
    const mark = (index) =>
      element(
        "td",
        caught[index] === "1" ? { className: "caught", title: cases[index], textContent: "●" } : {},
      );
    const detail = shown.length === 1 ? element("small", { className: "prose" }, about) : "";
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, button, detail),
      element("td", {}, tally),
      ...page.map(mark),
    );
  };
  const upright = (name) =>
    element("th", { scope: "col", title: name }, element("span", { className: "upright" }, name));
  const tableOf = (page) => [
    element(
      "thead",
      {},
      element(
        "tr",
        {},
        element("th", {}, "Mistake"),
        element("th", {}, "Cases"),
        ...page.map((index) => upright(cases[index])),
      ),
    ),
    element("tbody", {}, ...shown.map((mistake) => row(mistake, page))),
  ];
  const chooseAnew = pageThrough(section, CATCHING_CASES_ON_A_PAGE, choose, tableOf);
});
