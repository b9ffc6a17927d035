// Zoom and search for Spanlane's flamegraph. Text from the trace is only ever read and set as text.
(() => {
  "use strict";

  const SVG = "http://www.w3.org/2000/svg";
  const HTML = "http://www.w3.org/1999/xhtml";
  const TEXT_INSET = 3;
  const BASELINE = 13;
  const MIN_TEXT_CELLS = 3;
  const MIN_NAME_CELLS = 8;
  const WIDE = /[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]/u;

  const container = document.getElementById("frames");
  if (!container) return;
  const left = Number(container.dataset.left);
  const fullWidth = Number(container.dataset.width);
  const frames = readFrames();
  const root = frames[0];
  const controls = addControls();
  let zoomed = root;

  // Parents come first. A frame's `start` is in weight, and its `side` is -1 among the callers of a focus.
  function readFrames() {
    const byId = new Map();
    return Array.from(container.children, (group) => {
      const rect = group.querySelector("rect");
      const parent = byId.get(group.dataset.parent);
      const [name, line] = group.querySelector("title").textContent.split("\n");
      const facts = line.split(" · ");
      const frame = {
        group, rect, parent, name,
        figure: `\u00a0${facts[0]} (${facts.at("compared" in container.dataset ? -1 : 1)})`,
        weight: Number(group.dataset.weight),
        y: Number(rect.getAttribute("y")),
        start: 0, side: 0, taken: {},
      };
      if (parent) {
        frame.side = Math.sign(frame.y - parent.y);
        frame.start = parent.start + (parent.taken[frame.side] ?? 0);
        parent.taken[frame.side] = frame.start + frame.weight - parent.start;
      }
      if (group.dataset.id) byId.set(group.dataset.id, frame);
      return frame;
    });
  }

  function add(parent, namespace, name, attributes) {
    const element = parent.appendChild(document.createElementNS(namespace, name));
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    return element;
  }

  // They are made here so that a viewer without scripts shows no dead buttons.
  function addControls() {
    const place = { x: left + fullWidth - 430, y: 6, width: 430, height: 32 };
    const bar = add(add(document.documentElement, SVG, "foreignObject", place), HTML, "div", { id: "controls" });
    const share = add(bar, HTML, "output", { id: "share" });
    const search = add(bar, HTML, "input", { id: "search", type: "search", placeholder: "Search", "aria-label": "Search" });
    const reset = add(bar, HTML, "button", { id: "reset", disabled: "" });
    reset.textContent = "Reset Zoom";
    return { share, search, reset };
  }

  // A path that is too long loses its folders first.
  function cut(whole, cells) {
    const name = whole.length > cells && !/[ <(]|\/$/.test(whole) ? whole.split("/").pop() : whole;
    let used = 0;
    let shorter = "";
    for (const letter of name) {
      used += WIDE.test(letter) ? 2 : 1;
      if (used > cells) return shorter + "…";
      if (used < cells) shorter += letter;
    }
    return name;
  }

  function place(frame, x, width) {
    const cells = Math.floor((width - 2 * TEXT_INSET) / container.dataset.cell);
    let text = frame.group.querySelector("text");
    frame.rect.setAttribute("x", x.toFixed(2));
    frame.rect.setAttribute("width", (width > 3 ? width - 1 : width).toFixed(2));
    if (cells < MIN_TEXT_CELLS) return text?.remove();
    text ??= add(frame.group, SVG, "text", { y: frame.y + BASELINE });
    text.setAttribute("x", (x + TEXT_INSET).toFixed(2));
    const hasFigure = cells >= frame.figure.length + Math.min(frame.name.length, MIN_NAME_CELLS);
    text.textContent = cut(frame.name, cells - (hasFigure ? frame.figure.length : 0));
    if (hasFigure) add(text, SVG, "tspan", { "fill-opacity": 0.7 }).textContent = frame.figure;
  }

  // The other side of a focus stays as it is without a zoom.
  function zoom(target) {
    const context = new Set();
    for (let frame = target.parent; frame; frame = frame.parent) context.add(frame);
    const inside = new Set([target]);
    for (const frame of frames) {
      const whole = frame.side === target.side ? target : root;
      if (inside.has(frame.parent) || frame.side !== target.side && frame !== root) inside.add(frame);
      frame.group.classList.toggle("context", context.has(frame));
      frame.group.classList.toggle("hidden", !context.has(frame) && !inside.has(frame));
      if (context.has(frame)) place(frame, left, fullWidth);
      else if (inside.has(frame))
        place(frame, left + (frame.start - whole.start) / whole.weight * fullWidth, frame.weight / whole.weight * fullWidth);
    }
    zoomed = target;
    controls.reset.disabled = target === root;
  }

  // A stack counts once, however often it has the text.
  function search(text) {
    const wanted = text.toLowerCase();
    const covered = new Set();
    let weight = 0;
    let unseen = false;
    for (const frame of frames) {
      const named = !frame.group.classList.contains("unnamed");
      const matches = wanted !== "" && named && frame.name.toLowerCase().includes(wanted);
      frame.group.classList.toggle("match", matches);
      if (matches || covered.has(frame.parent)) covered.add(frame);
      if (matches && !covered.has(frame.parent)) weight += frame.weight;
      unseen ||= !named && frame !== root && !covered.has(frame);
    }
    container.classList.toggle("searching", wanted !== "");
    controls.share.textContent = wanted === "" ? "" : describeShare(weight, unseen);
  }

  // Merged frames may hide more. Around a focus, one stack may be found on both sides, so no sum is right.
  function describeShare(weight, unseen) {
    if (!root.group.classList.contains("unnamed")) return `${container.querySelectorAll(".match").length} found`;
    const percent = (100 * weight / root.weight).toFixed(1);
    return `${unseen ? "At least " : ""}${percent}% of the total`;
  }

  container.addEventListener("click", (event) => {
    const frame = frames.find(({ group }) => group === event.target.parentNode);
    if (frame) zoom(frame === zoomed ? frame.parent ?? root : frame);
  });
  controls.reset.addEventListener("click", () => zoom(root));
  controls.search.addEventListener("input", () => search(controls.search.value));
  document.addEventListener("keydown", (event) => {
    const typing = event.target === controls.search;
    if (event.key === "Escape") {
      if (!typing) zoom(root);
      controls.search.value = "";
      controls.search.blur();
      search("");
    } else if (event.key === "/" && !typing || event.key === "f" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      controls.search.focus();
    }
  });
  document.documentElement.classList.add("live");
})();
