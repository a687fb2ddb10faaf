"use strict";
// Users' text reaches the page only as text nodes. Offsets count code points, so texts are held as arrays of them.

const PAGE = 40, BARS = 15, COLOURS = 6;
const byId = id => document.getElementById(id);
const summary = JSON.parse(byId("summary").textContent);
const first = JSON.parse(byId("first").textContent);
const entries = new Map(summary.frames.map(entry => [entry.name, entry]));
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const colour = at => `role-${at % COLOURS}`;
const covers = (spans, start, end) => spans.some(span => span[0] <= start && end <= span[1]);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const element = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const quiet = text => element("span", {class: "quiet"}, text);

// The stretches of a text between the edges of all the spans.
function stretches(letters, spans) {
  const inside = spans.flat().filter(edge => edge > 0 && edge < letters.length);
  const edges = [...new Set([0, ...inside, letters.length])].sort((a, b) => a - b);
  return edges.slice(1).map((end, at) => [edges[at], end, letters.slice(edges[at], end).join("")]);
}

// The tree

function nested(nodes, length) {
  const root = {start: 0, end: length, label: "", children: []}, open = [root];
  for (const [start, end, label] of nodes) {
    while (open.at(-1).end < end) open.pop();
    const node = {start, end, label, children: [], parent: open.at(-1)};
    node.parent.children.push(node);
    open.push(node);
  }
  if (root.children.length > 1) return Object.assign(root, {label: "TOP"});
  return Object.assign(root.children[0], {parent: null});
}
const largestWithin = (node, spans) =>
  covers(spans, node.start, node.end) ? [node] : node.children.flatMap(child => largestWithin(child, spans));
const leaves = node => node.children.length ? node.children.flatMap(leaves) : [node];
const upwards = node => node ? [node, ...upwards(node.parent)] : [];

function drawTree(sentence, letters, frame, whole) {
  const LETTER = 7.9, LEVEL = 44, LINE = 15;
  const root = nested(sentence.nodes, letters.length);
  const targets = leaves(root).filter(leaf => frame.spans.some(span => span[0] < leaf.end && leaf.start < span[1]));
  const fillers = frame.roles.map(([, spans]) => largestWithin(root, spans));
  const opened = new Set([...targets, ...fillers.flat()].flatMap(node => upwards(node.parent)));
  const drawing = shape("svg", {role: "img", "aria-label": "The tree, with the path from the target to each role"});
  let right = 0, bottom = 0;

  function place(node, y) {
    const roles = fillers.flatMap((nodes, at) => nodes.includes(node) ? [at] : []);
    const label = (text, drop, kind) => drawing.append(shape("text", {x: node.x, y: y + drop, class: kind}, text));
    const widest = Math.max(node.label.length, ...roles.map(at => frame.roles[at][0].length));
    node.top = y - 12;
    node.foot = y + 5 + LINE * roles.length;
    if (node.children.length && (whole || opened.has(node))) {
      node.children.forEach(child => place(child, y + LEVEL + LINE * roles.length));
      node.x = (node.children[0].x + node.children.at(-1).x) / 2;
      for (const child of node.children) drawing.append(shape("path", {d: `M${node.x} ${node.foot}L${child.x} ${child.top}`}));
    } else {
      const all = letters.slice(node.start, node.end);
      const shown = all.length > 26 ? [...all.slice(0, 14), "…", ...all.slice(-11)] : all;
      const width = Math.max(widest, shown.length) * LETTER + 14, half = node.children.length ? shown.length * LETTER / 2 : 0;
      node.x = right + width / 2;
      right += width;
      bottom = Math.max(bottom, node.foot + 36);
      drawing.append(shape("path", {d: `M${node.x} ${node.foot}l${half} 12h${-2 * half}z`}));
      label(shown.join(""), node.foot - y + 27, targets.includes(node) ? "evoking" : "");
    }
    label(node.label, 0, "");
    roles.forEach((at, row) => label(frame.roles[at][0], LINE * (row + 1), `name ${colour(at)}`));
  }
  place(root, 16);

  const spine = upwards(targets[0]);
  fillers.forEach((nodes, at) => {
    const shift = (at - (fillers.length - 1) / 2) * 4;
    const onPath = new Set(nodes.map(upwards).flatMap(above =>
      [...above.filter(node => !spine.includes(node)), ...spine.filter(node => !above.includes(node))]));
    for (const node of onPath) {
      const d = `M${node.parent.x + shift} ${node.parent.foot + shift / 2}L${node.x + shift} ${node.top + shift / 2}`;
      drawing.append(shape("path", {d, class: `route ${colour(at)}`}));
    }
  });
  return [fill(drawing, {width: right + 30, height: bottom}, []), targets[0]?.x ?? 0];
}

function treeView(sentence, letters, frame) {
  const whole = element("input", {type: "checkbox"});
  const holder = element("div", {class: "tree", tabindex: 0, role: "group", "aria-label": "Tree"});
  function draw() {
    const [drawing, targetX] = drawTree(sentence, letters, frame, whole.checked);
    holder.replaceChildren(drawing);
    requestAnimationFrame(() => { holder.scrollLeft = targetX - holder.clientWidth / 2; });
  }
  whole.onchange = draw;
  draw();
  return [holder, element("label", {class: "quiet"}, whole, " Whole tree")];
}

// One frame

function marked(letters, frame) {
  const pieces = frame.roles.flatMap(([name, spans], at) => spans.map(([start, end]) => ({name, at, start, end})));
  pieces.sort((a, b) => a.start - b.start || b.end - a.end);
  const line = element("p", {class: "marked"});
  for (const [start, end, text] of stretches(letters, [...frame.spans, ...pieces.map(piece => [piece.start, piece.end])])) {
    const over = pieces.filter(piece => piece.start <= start && end <= piece.end);
    const bracket = (piece, ...parts) => element("span", {class: `bracket ${colour(piece.at)}`}, ...parts);
    const kinds = [over.length && `filled ${colour(over.at(-1).at)}`, covers(frame.spans, start, end) && "evoking"];
    line.append(
      ...over.filter(piece => piece.start === start).map(piece => bracket(piece, "[")),
      element("span", {class: kinds.filter(Boolean).join(" ")}, text),
      ...over.filter(piece => piece.end === end).reverse().map(piece => bracket(piece, "]", element("sub", {}, piece.name))),
    );
  }
  return line;
}

function details(sentence, letters, frame) {
  const textOf = spans => spans.map(([start, end]) => letters.slice(Math.max(0, start), Math.max(0, end)).join("")).join(" … ");
  const facts = [frame.unit ?? "outside the lexicon", `score ${frame.score.toFixed(2)}`, ...frame.remarks];
  const roles = frame.roles.flatMap(([name, spans, score], at) =>
    [element("dt", {class: colour(at)}, name), element("dd", {}, textOf(spans), " ", quiet(score.toFixed(2)))]);
  return element("section", {class: "details", "aria-label": frame.name},
    element("h2", {}, frame.name, " ", quiet(facts.join(" · "))),
    marked(letters, frame),
    roles.length ? element("dl", {}, ...roles) : element("p", {}, "No roles."),
    element("p", {class: "quiet"}, entries.get(frame.name).definition),
    ...(sentence.nodes.length ? treeView(sentence, letters, frame) : []));
}

// One sentence

function card(sentence, previous) {
  const letters = Array.from(sentence.text), buttons = [];
  const line = element("p", {class: "sentence", dir: "auto"}), item = element("li", {}, line);
  if (summary.texts > 1 && sentence.source !== previous?.source) item.prepend(element("div", {class: "quiet"}, sentence.source));
  let chosen = null;
  function choose(frame) {
    chosen = frame === chosen ? null : frame;
    item.querySelector(".details")?.remove();
    if (chosen) item.append(details(sentence, letters, chosen));
    for (const [button, own] of buttons) button.setAttribute("aria-expanded", own === chosen);
  }
  for (const [start, end, text] of stretches(letters, sentence.frames.flatMap(frame => frame.spans))) {
    const frames = sentence.frames.filter(frame => covers(frame.spans, start, end));
    const labels = frames.map(frame => {
      const later = buttons.some(([, own]) => own === frame);
      const button = element("button", {type: "button", "aria-expanded": false, tabindex: later ? -1 : 0}, later ? "… " : "", frame.name);
      button.onclick = () => choose(frame);
      buttons.push([button, frame]);
      return button;
    });
    const word = Object.assign(element("b", {}, text), {onclick: () => labels[0].click()});
    line.append(frames.length ? element("span", {class: "target"}, word, ...labels) : text);
  }
  item.onkeydown = event => {
    if (event.key !== "Escape" || !chosen) return;
    buttons.find(([, own]) => own === chosen)[0].focus();
    choose(chosen);
  };
  return item;
}

// The corpus

async function unpack() {
  if (document.readyState === "loading") await new Promise(done => addEventListener("DOMContentLoaded", done));
  const packed = Uint8Array.from(atob(byId("rest").textContent), letter => letter.charCodeAt(0));
  return first.concat(await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json());
}
let unpacked;

async function matching() {
  const all = await (unpacked ??= unpack());
  const name = byId("frame").value, words = byId("words").value.trim().toLowerCase();
  return all.filter(sentence => (!name || sentence.frames.some(frame => frame.name === name))
    && (sentence.text.toLowerCase().includes(words) || sentence.source.toLowerCase().includes(words)));
}

function extend(sentences, total) {
  const list = byId("sentences"), done = list.children.length;
  const cards = sentences.slice(done, done + PAGE).map((sentence, at) => card(sentence, sentences[done + at - 1]));
  list.append(...cards);
  byId("more").hidden = list.children.length >= total;
  byId("status").textContent = `Showing ${list.children.length.toLocaleString("en")} of ${counted(total, "sentence")}.`;
  return cards;
}

function showFillers() {
  const entry = entries.get(byId("frame").value) ?? summary.frames[0];
  if (!entry) return;
  byId("fillers-title").textContent = `Commonest fillers in ${entry.name}`;
  byId("fillers").replaceChildren(...entry.roles.flatMap(role => [
    element("dt", {}, role.name, " ", quiet(role.count.toLocaleString("en"))),
    element("dd", {}, ...role.fillers.flatMap(([lemma, count], at) => [at ? ", " : "", lemma, quiet(`\u00a0${count}`)])),
  ]));
  for (const bar of byId("chart").querySelectorAll("button")) bar.setAttribute("aria-pressed", bar.value === byId("frame").value);
}

async function filter() {
  showFillers();
  const sentences = await matching();
  byId("sentences").replaceChildren();
  extend(sentences, sentences.length);
}

function showCorpus() {
  const frames = summary.frames.reduce((sum, entry) => sum + entry.count, 0), leftOut = summary.sentences - summary.listed;
  byId("corpus").hidden = false;
  byId("totals").textContent = `${counted(summary.texts, "text")}, ${counted(summary.sentences, "sentence")}, ${counted(frames, "frame")}.`
    + (leftOut ? ` The list and the filter leave out the last ${counted(leftOut, "sentence")}; the counts include them.` : "");
  for (const {name, count} of summary.frames.slice(0, BARS)) {
    const bar = element("span", {class: "bar", style: `width: ${100 * count / summary.frames[0].count}%`});
    const button = element("button", {type: "button", value: name}, name, bar, quiet(count.toLocaleString("en")));
    button.onclick = () => {
      byId("frame").value = byId("frame").value === name ? "" : name;
      filter();
    };
    byId("chart").append(element("li", {}, button));
  }
  byId("frame").append(...[...entries.keys()].sort().map(name => new Option(`${name} (${entries.get(name).count})`, name)));
  byId("frame").onchange = byId("words").oninput = filter;
  showFillers();
}

byId("more").onclick = async () => {
  const sentences = await matching();
  extend(sentences, sentences.length)[0]?.querySelector("button")?.focus();
};
if (summary.texts > 1 || summary.sentences > 10) showCorpus();
extend(first, summary.listed);
if (!summary.sentences) byId("sentences").append(element("li", {class: "quiet"}, "No frames."));
else if (summary.sentences === 1) byId("sentences").querySelector("button")?.click();
