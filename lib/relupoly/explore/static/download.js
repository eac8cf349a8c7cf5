// The frame on the screen, as a file.

const PNG_SCALE = 300 / 96; // dots to the inch, over a browser's pixels to the inch
const LETTER_WIDTH = 5.2; // points, on average
const SVG = "http://www.w3.org/2000/svg";

function svgElement(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

// The panels side by side, black on white, with the settings and readouts written underneath.
function standaloneSvg(figure, settings) {
  const sheet = svgElement("svg", { color: "#000", "font-family": "serif", "font-size": 10 });
  sheet.append(svgElement("rect", { width: "100%", height: "100%", fill: "#fff" }));
  let right = 0;
  let bottom = 0;
  for (const panel of figure.querySelectorAll(".figure-panels > svg")) {
    const { width, height } = panel.viewBox.baseVal;
    const holder = svgElement("svg", { x: right, width, height });
    holder.append(panel.cloneNode(true));
    for (const ring of holder.querySelectorAll(".explorer-handle")) ring.remove();
    sheet.append(holder);
    right += width;
    bottom = Math.max(bottom, height);
  }
  const readouts = [...figure.querySelectorAll(".explorer-readout")].map(
    ({ children: [label, output] }) => `${label.textContent}: ${output.textContent}`,
  );
  const lines = [];
  const items = [...settings, ...readouts];
  right = Math.max(right, ...items.map((item) => (item.length + 2) * LETTER_WIDTH));
  for (const item of items) {
    const joined = `${lines.at(-1)};  ${item}`;
    if (lines.length && joined.length * LETTER_WIDTH < right) lines[lines.length - 1] = joined;
    else lines.push(item);
  }
  for (const line of lines) {
    bottom += 13;
    sheet.appendChild(svgElement("text", { x: 6, y: bottom })).textContent = line;
  }
  bottom += 7;
  sheet.setAttribute("viewBox", `0 0 ${right} ${bottom}`);
  sheet.setAttribute("width", `${right}pt`);
  sheet.setAttribute("height", `${bottom}pt`);
  return new XMLSerializer().serializeToString(sheet);
}

async function asPng(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.width = Math.round(image.width * PNG_SCALE);
  canvas.height = Math.round(image.height * PNG_SCALE);
  const context = canvas.getContext("2d");
  context.fillStyle = "#fff"; // the picture's own white can stop short of the edge
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

async function download(figure, settings, ending) {
  const svg = standaloneSvg(figure, settings);
  const file = ending === "png" ? await asPng(svg) : new Blob([svg], { type: "image/svg+xml" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = `${figure.dataset.name || figure.id || "figure"}.${ending}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// For a still figure of the site. An explorer comes with its own buttons.
function offerDownloads(figure) {
  const row = figure.appendChild(document.createElement("div"));
  row.className = "figure-downloads";
  for (const ending of ["svg", "png"]) {
    const words = { type: "button", textContent: `Download ${ending.toUpperCase()}` };
    const button = row.appendChild(Object.assign(document.createElement("button"), words));
    button.addEventListener("click", () => download(figure, [], ending));
  }
}
