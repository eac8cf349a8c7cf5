// What the static page and the notebook widget share: painting a frame, its link and its download.
// A state maps each control's name to its setting: an index, or the number or the text typed.

function textOf({ typed, texts }, setting) {
  return typed ? pretty(setting, 15) : texts[setting];
}

function settingsOf(controls, state) {
  return controls.map((control) => `${control.label} = ${textOf(control, state[control.name])}`);
}

// Values and not indices, so that a link outlives a change of grid.
function queryOf(explorer, controls, state) {
  return new URLSearchParams(
    controls.map(({ name, values }) => [`${explorer}.${name}`, values?.[state[name]] ?? state[name]]),
  );
}

// Returns paint(state, frames). The link to copy starts with `page`, where that address is known.
function attach(figure, controls, page, handles, onDrag) {
  const explorer = figure.dataset.name;
  const layers = [...figure.querySelectorAll(".explorer-layer")];
  const link = figure.querySelector(".explorer-link");
  const status = figure.querySelector(".explorer-status");
  const placeRings = wakeHandles(layers, handles, onDrag);
  const painted = [];
  let settings = [];
  const copied = page
    ? "Copied a link to these settings."
    : "Copied. Put it after the address of the published page to open these settings there.";
  if (!page) link.textContent = "Copy settings";

  link.addEventListener("click", async (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const text = link.getAttribute("href");
    try {
      await navigator.clipboard.writeText(text);
      status.textContent = copied;
    } catch {
      status.textContent = `Copy this: ${text}`;
    }
  });
  for (const button of figure.querySelectorAll(".explorer-download")) {
    button.addEventListener("click", () => download(figure, settings, button.value));
  }

  return (state, frames) => {
    frames.forEach((frame, i) => {
      if (frame === painted[i]) return;
      painted[i] = frame;
      if (layers[i].localName === "output") layers[i].textContent = frame;
      else layers[i].setAttribute(layers[i].localName === "image" ? "href" : "d", frame);
    });
    placeRings();
    settings = settingsOf(controls, state);
    const query = queryOf(explorer, controls, state);
    link.setAttribute("href", `${page}?${query}#explorer-${explorer}`);
    if (status.textContent) status.textContent = "";
  };
}
