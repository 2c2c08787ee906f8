"use strict";

// Children that are strings become text nodes, so a name from the report is never parsed.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function control(scope, name) {
  return scope.querySelector(`[name="${name}"]`);
}

// Builds each match once it is no longer folded away: a page may hold thousands.
function buildWhenUnfolded(selector, build) {
  const built = new WeakSet();
  const buildWithin = (scope) => {
    for (const part of scope.querySelectorAll(selector)) {
      if (built.has(part) || part.closest("details:not([open])")) continue;
      built.add(part);
      build(part);
    }
  };
  document.addEventListener("toggle", (event) => buildWithin(event.target), true);
  buildWithin(document);
}

// Puts in markup that the page's template has already escaped, and left unparsed to open quickly.
function unpack(script, place) {
  place.insertAdjacentHTML("beforeend", script.textContent);
}

function unpackBundle(bundle) {
  unpack(bundle, bundle.parentElement);
  bundle.remove();
}

function elementAt(hash) {
  const find = () => document.getElementById(hash.slice(1));
  const number = Number(hash.replace("#failure-", ""));
  const bundle = [...document.querySelectorAll(".bundle")].findLast(
    ({ dataset }) => dataset.first <= number,
  );
  if (bundle && !find()) unpackBundle(bundle);
  return find();
}

// Unfolds what a link leads to, and takes the keyboard there.
function reveal(hash) {
  const target = elementAt(hash);
  if (!target) return;
  for (let fold = target; fold; fold = fold.parentElement.closest("details")) fold.open = true;
  target.querySelector("summary")?.focus();
  target.scrollIntoView();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link) return;
  // The browser's own jump would come last, and take the focus away.
  event.preventDefault();
  location.hash = link.hash;
  reveal(link.hash);
});
buildWhenUnfolded(".bundle", unpackBundle);
reveal(location.hash);
