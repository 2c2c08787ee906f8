"use strict";

// Children that are strings become text nodes, so no script here ever parses a report's text.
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

// Unfolds what a link leads to, and takes the keyboard there.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  for (let fold = target; fold; fold = fold.parentElement.closest("details")) fold.open = true;
  target.querySelector("summary")?.focus();
  target.scrollIntoView();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link) reveal(link.hash);
});
reveal(location.hash);
