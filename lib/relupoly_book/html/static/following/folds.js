// A link into a fold opens it, and Back finds the folds as they were left.
// The open ones are in history.state, so a script that replaces that state must keep what it holds.

const folds = [...document.querySelectorAll("article details")];
const openFolds = () => folds.flatMap((fold, index) => (fold.open ? [index] : []));
const setFolds = (open) => folds.forEach((fold, index) => (fold.open = open.includes(index)));

function rememberFolds() {
  const open = openFolds();
  // Safari limits how often a page may do this, so only a change is written.
  if (`${open}` !== `${history.state?.folds}`) {
    history.replaceState({ ...history.state, folds: open }, "");
  }
}

function linkedElement() {
  const label = location.hash.slice(1);
  try {
    return document.getElementById(label) ?? document.getElementById(decodeURIComponent(label));
  } catch {
    return null; // a stray % in the address
  }
}

function arrive() {
  const target = linkedElement();
  // A proof or a solution holds its fold, so a link to it as a whole lands just outside.
  const holds = (fold) => fold.parentElement.matches(".admonition:is(.dropdown, .toggle)");
  const around = folds.filter((fold) => (holds(fold) ? fold.parentElement : fold).contains(target));
  for (const fold of around) fold.open = true;
  if (around.length) target.scrollIntoView();
  rememberFolds();
}

// The browser puts back the place on the page, which is right if the folds have their old heights.
function arriveOrReturn(event) {
  if (!history.state?.folds) return arrive();
  const top = event && scrollY;
  setFolds(history.state.folds);
  if (event) scrollTo({ top }); // Firefox has done so already, and would now move with the text
}

arriveOrReturn();
addEventListener("DOMContentLoaded", rememberFolds); // Sphinx's highlighter has just erased them
addEventListener("popstate", arriveOrReturn); // which following a link within the page also fires
for (const fold of folds) fold.addEventListener("toggle", rememberFolds);

// To a browser, a link to the present address is no step in the history, however far the reader has
// read on. So the place being left gives up its label.
let landing = null;
addEventListener("click", (event) => {
  const link = event.target.closest?.("a[href*='#']:not([target], [download])");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || opensElsewhere || event.defaultPrevented) return;
  if (link.href === location.href) {
    if (scrollY === landing) setTimeout(arrive);
    else history.replaceState(history.state, "", location.href.split("#")[0]);
  }
  setTimeout(() => (landing = scrollY));
});

// One button opens them all, or shuts them again. Plotting code is left as it is.
const unfolder = document.querySelector(".unfold");
const textFolds = folds.filter((fold) => fold.matches(".fold"));
const areAllOpen = () => textFolds.every((fold) => fold.open);
unfolder?.addEventListener("click", () => {
  const open = !areAllOpen();
  for (const fold of textFolds) fold.open = open;
});
for (const fold of unfolder ? textFolds : []) {
  fold.addEventListener("toggle", () => {
    unfolder.textContent = `${areAllOpen() ? "Shut" : "Open"} all folds`;
  });
}
