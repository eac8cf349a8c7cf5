// Steps through a deck. The address names the slide, so that a reload or Back finds it again.
{
  const SMALLEST = 0.55; // of the usual type; a slide that is still too tall scrolls
  const root = document.documentElement;
  const slides = [...document.querySelectorAll(".slide")];
  const contents = new Map(slides.map((each) => [each.id, each.querySelectorAll(".slide-body > *")]));
  let slide = slides[0];
  let hasFilled = false;

  const fillScreen = () => root.requestFullscreen?.().catch(() => {});
  const isTooTall = () => slide.scrollHeight > slide.clientHeight;
  const isTooWide = (formula) => formula.scrollWidth > formula.clientWidth + 1;

  // Panels get the greatest height that the rest leaves, by bisection. Then the type gives way.
  function fit() {
    root.style.setProperty("--scale", 1);
    const take = (height) => slide.style.setProperty("--taken", `${height}px`);
    let [little, enough] = [-innerHeight / 2, innerHeight * 0.7];
    while (slide.querySelector(".figure-panels") && enough - little > 4) {
      const middle = (little + enough) / 2;
      take(middle);
      if (isTooTall()) little = middle;
      else enough = middle;
    }
    take(enough);
    const formulas = [...slide.querySelectorAll("div.math")];
    for (let scale = 0.95; scale > SMALLEST; scale -= 0.05) {
      if (isTooTall() || formulas.some(isTooWide)) root.style.setProperty("--scale", scale);
    }
  }

  function applySetting(body) {
    const explorer = body.querySelector(".explorer:not(.explorer-failed)");
    if (!explorer || !slide.contains(body)) return;
    if (!explorer.matches(".explorer-awake")) return setTimeout(applySetting, 50, body);
    const link = { className: "explorer-setter", href: body.dataset.setting, hidden: true };
    const setter = explorer.appendChild(Object.assign(document.createElement("a"), link));
    setter.click();
    setter.remove();
  }

  function show(next, { asPlanned = true } = {}) {
    slide.querySelector(".explorer-play[aria-pressed=true]")?.click();
    slide = next;
    for (const each of slides) each.classList.toggle("shown", each === slide);
    const body = slide.querySelector(".slide-body");
    if (body && !body.firstChild) body.append(...contents.get(body.dataset.first));
    const place = [slide.dataset.note, `${slides.indexOf(slide) + 1} of ${slides.length}`];
    document.querySelector(".deck-place").textContent = place.filter(Boolean).join(" · ");
    root.classList.remove("blank");
    slide.focus({ preventScroll: true });
    fit();
    if (body?.dataset.setting && asPlanned) applySetting(body);
  }

  function go(next) {
    if (!next) return;
    history.replaceState(history.state, "", `#${next.id}`);
    show(next);
  }

  // A clicker cannot choose an answer, so a step forward first shows the right one.
  function step(by) {
    if (!hasFilled) fillScreen();
    hasFilled = true;
    const answer = slide.querySelector(".option.right input:not(:checked)");
    if (by > 0 && answer) answer.click();
    else go(slides[slides.indexOf(slide) + by]);
  }

  function nudge(by) {
    const input = slide.querySelector(".explorer-chosen input[type=range]");
    input?.stepUp(by);
    input?.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function actionOf({ key, target }) {
    const paging = { PageDown: () => step(1), PageUp: () => step(-1) };
    if (key in paging || target.matches("input[type=text], select")) return paging[key];
    const isOwn = key === " " ? "input, button, a" : /^(Arrow|Home|End)/.test(key) ? "input" : null;
    if (isOwn && target.matches(isOwn)) return null;
    const choices = slide.querySelectorAll(".option input, .explorer-preset");
    if (/^[1-9]$/.test(key)) return () => choices[key - 1]?.click();
    const blank = () => root.classList.toggle("blank");
    const hasSlider = slide.querySelector(".explorer"); // otherwise these two scroll
    return {
      ArrowRight: paging.PageDown,
      " ": paging.PageDown,
      ArrowLeft: paging.PageUp,
      ArrowUp: hasSlider && (() => nudge(1)),
      ArrowDown: hasSlider && (() => nudge(-1)),
      Home: () => go(slides[0]),
      End: () => go(slides.at(-1)),
      f: fillScreen,
      b: blank,
      ".": blank, // what some clickers send
    }[key.length > 1 ? key : key.toLowerCase()];
  }

  function onKey(event) {
    const action = !(event.ctrlKey || event.metaKey || event.altKey) && actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  function onClick({ target, detail }) {
    // After an answer by mouse, the arrows should step, and not try the next option.
    if (detail && target.closest(".option > label")) setTimeout(() => slide.focus());
    const button = target.closest(".deck-bar button");
    if (button) step(Number(button.value));
    // Words in an answer may set an explorer on another slide. Back returns to the question.
    const setter = target.closest("a.explorer-setter[href^='?']");
    const there = setter && document.getElementById(setter.hash.slice(1)).closest(".slide");
    if (!there || there === slide) return;
    history.pushState(history.state, "", `#${there.id}`);
    show(there, { asPlanned: false });
  }

  const followAddress = () => show(slides.find(({ id }) => `#${id}` === location.hash) ?? slides[0]);
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", onClick, { capture: true });
  document.addEventListener("change", ({ target }) => target.type === "radio" && fit());
  addEventListener("popstate", followAddress);
  addEventListener("resize", fit);
  document.fonts.addEventListener("loadingdone", fit);
  // Or a reload after rehearsing would keep the answers.
  for (const radio of document.querySelectorAll(".option input")) radio.autocomplete = "off";
  root.classList.add("stepping");
  followAddress();
}
