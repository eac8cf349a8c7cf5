// Wakes each explorer on a static page.

const PATIENCE = 800; // milliseconds for which text may be wrong because it is unfinished

async function inflate(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

function showSetting(input, control, setting) {
  if (input.type === "checkbox") input.checked = setting === 1;
  const value = String(control.typed ? editable(control, setting) : setting);
  if (input.type !== "checkbox" && input.value !== value) input.value = value;
  // Writing the same text again would have the browser lay it out again.
  if (input.type !== "range" || input.getAttribute("aria-valuetext") === control.texts[setting]) return;
  input.setAttribute("aria-valuetext", control.texts[setting]);
  input.nextElementSibling.textContent = control.texts[setting];
}

// Returns say(name, sentence, delay), which shows one fault at a time, and with no sentence none.
function faultTeller(figure, inputs) {
  let timer;
  let clear = null;
  return (name, sentence, delay = 0) => {
    clearTimeout(timer);
    clear?.();
    clear = null;
    if (!sentence) return;
    const input = inputs.get(name);
    const beside = input?.closest(".explorer-typed")?.querySelector(".explorer-fault");
    const place = beside ?? figure.querySelector(".explorer-status");
    const tell = () => {
      place.textContent = sentence;
      input?.setAttribute("aria-invalid", true);
      clear = () => {
        place.textContent = "";
        input?.removeAttribute("aria-invalid");
      };
    };
    if (delay) timer = setTimeout(tell, delay);
    else tell();
  };
}

async function wake(figure) {
  const { controls, layers, presets, handles, derived } = await inflate(figure.dataset.frames);
  const explorer = figure.dataset.name;
  const byName = new Map(controls.map((control) => [control.name, control]));
  const fields = controls.filter(({ typed }) => typed);
  const inputs = new Map(inputsOf(figure).map((input) => [input.name, input]));
  const stateOf = (some, setting) => Object.fromEntries(some.map((c) => [c.name, setting(c)]));
  const opening = stateOf(controls, (control) => control.start);
  const { resultOf, frameOf } = layerReaders(figure, controls, derived);
  const framers = layers.map(frameOf);
  const paint = attach(figure, controls, PAGE, handles, drag);
  const keepInAddress = addressKeeper(explorer);
  const say = faultTeller(figure, inputs);
  const alone = figure.querySelector(".explorer-alone");
  let current = opening; // in the picture
  let asked = opening; // on the controls, which differ only where a twin has refused them

  // Runs an action. If that refuses a setting, says why beside the control named.
  function trying(name, action, delay) {
    try {
      action();
      return true;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      say(name, error.message, delay);
      return false;
    }
  }

  // The field that is being typed in keeps its text.
  function show(state, typing) {
    asked = state;
    for (const [name, input] of inputs) {
      if (name !== typing) showSetting(input, byName.get(name), state[name]);
    }
    paint(state, framers.map((framer) => framer(state)));
    current = state;
    say();
    if (alone) alone.search = queryOf(explorer, controls, state);
  }

  function move(state, typing) {
    show(state, typing);
    const isOpening = controls.every(({ name, start }) => state[name] === start);
    keepInAddress(isOpening ? [] : queryOf(explorer, controls, state));
  }

  // Text that was refused must not hold up the other controls.
  function slide(indices) {
    const state = { ...asked, ...stateOf(fields, ({ name }) => current[name]), ...indices };
    trying(null, () => move(state));
  }

  function drag(indices) {
    const names = Object.keys(indices);
    if (!names.some((name) => inputs.get(name) === document.activeElement)) {
      inputs.get(names[0]).focus({ preventScroll: true, focusVisible: false });
    }
    if (names.some((name) => indices[name] !== asked[name])) slide(indices);
  }

  for (const [name, input] of inputs) {
    input.disabled = false;
    if (byName.get(name).typed) {
      const enter = () => move({ ...asked, [name]: typedSetting(byName.get(name), input.value) }, name);
      input.addEventListener("input", () => trying(name, enter, PATIENCE));
      input.addEventListener("change", () => trying(name, enter));
    } else {
      const index = () => Number(input.type === "checkbox" ? input.checked : input.value);
      input.addEventListener("input", () => slide({ [name]: index() }));
    }
  }

  function step(state, table) {
    const control = byName.get(table.name);
    const fromTwin = () => settingFromLink(control, String(resultOf(table.twin)(state)));
    return { ...state, [table.name]: table.twin ? fromTwin() : frameOf(table)(state) };
  }
  figure.querySelectorAll(".explorer-preset").forEach((button, i) => {
    button.addEventListener("click", () => trying(null, () => move(presets[i].reduce(step, current))));
  });
  figure.querySelector(".explorer-reset").addEventListener("click", () => move(opening));

  // Paper has no controls to show the settings.
  addEventListener("beforeprint", () => {
    const settings = settingsOf(controls, current).join(", ");
    figure.querySelector(".explorer-still").textContent = `Drawn at ${settings}.`;
  });

  // Where a link's text is refused, it stands in its field with the reason, over a good picture.
  function follow(query, go) {
    const textFor = ({ name }) => query.get(`${explorer}.${name}`);
    const fromLink = (control) => settingFromLink(control, textFor(control));
    const given = fields.filter((field) => textFor(field) !== null);
    if (trying(null, () => go(stateOf(controls, fromLink)))) return;
    const untyped = stateOf(controls, (c) => (c.typed ? c.start : fromLink(c)));
    if (!trying(null, () => go(untyped))) go(opening);
    for (const field of given) inputs.get(field.name).value = textFor(field);
    const refused = given.find((field) => !trying(field.name, () => fromLink(field)));
    if (refused) return;
    const state = stateOf(controls, fromLink);
    trying(given.at(-1)?.name, () => framers.forEach((framer) => framer(state)));
  }
  const followAddress = () => follow(new URLSearchParams(location.search), show);
  addEventListener("popstate", followAddress);
  followAddress();
  wakeSetters(figure, (query) => follow(query, move));
  // For the tests, which hold each twin to its Python function.
  figure.twinResults = (state) => layers.map(({ twin }) => twin && resultOf(twin)(state));
  wakeForLectures(figure);
  wakeChooser(figure);
  figure.classList.add("explorer-awake");
}

for (const figure of document.querySelectorAll("figure.explorer")) {
  wake(figure).catch((error) => {
    figure.classList.add("explorer-failed");
    figure.querySelector(".explorer-status").textContent =
      "The sliders cannot start in this browser, so the figure stays still.";
    console.error(error);
  });
}
for (const row of document.querySelectorAll(".cell .figure-panels:not(.explorer *)")) {
  offerDownloads(row.closest("figure") ?? row.parentElement);
}
