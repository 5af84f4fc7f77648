// The dialog that styles a figure. Every change goes into the Recipe, and the preview is what the server makes of it.
(() => {
  const STEP_PX = 2;
  const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const dialog = Object.assign(document.createElement("dialog"), { id: "figure-dialog" });
  dialog.setAttribute("aria-labelledby", "figure-dialog-title");
  document.body.append(dialog);
  let key;
  let latest;

  // A modal dialog hides and disables everything else, so progress and refusals move in while it is open.
  const takeMessages = (parent) => parent.append(...document.querySelectorAll("#status, #alert"));

  studio.commands.styleFigure = async (wanted) => {
    const planned = await studio.figures.plan(wanted);
    if (!planned || dialog.open) return;
    key = wanted;
    dialog.innerHTML = planned.dialog; // escaped by the server
    takeMessages(dialog);
    dialog.showModal();
    await preview(planned.plates[0]);
  };

  dialog.addEventListener("close", () => {
    latest = undefined;
    takeMessages(document.body);
    dialog.querySelectorAll(".js-plotly-plot").forEach((plot) => Plotly.purge(plot));
    dialog.replaceChildren();
  });

  async function renew() {
    const request = (latest = {});
    studio.status.busy(request);
    try {
      const planned = await studio.figures.plan(key);
      if (!planned || latest !== request) return;
      const fresh = Object.assign(document.createElement("template"), { innerHTML: planned.dialog }).content;
      const pairs = (selector) => [...dialog.querySelectorAll(selector)].map((old, at) => [old, fresh.querySelectorAll(selector)[at]]);
      // The fields stay the same elements, so that the focus and half-typed text are kept.
      for (const [old, next] of pairs("[data-path], [data-renewed]")) {
        const value = next.value;
        Object.assign(old.dataset, next.dataset);
        if (old.innerHTML !== next.innerHTML) old.innerHTML = next.innerHTML;
        if (!old.typing && old.dataset.path) old.value = value;
      }
      await preview(planned.plates[0]);
    } finally {
      studio.status.idle(request);
    }
  }

  function edit(...patches) {
    studio.edit(...patches);
    renew();
  }

  async function preview({ width, height, parts }) {
    const paper = dialog.querySelector(".dialog-paper");
    Object.assign(paper.style, { width: `${width}px`, height: `${height}px` });
    const focused = paper.contains(document.activeElement) && document.activeElement.moves;
    for (const [at, { key, x, y, figure }] of parts.entries()) {
      const plot = paper.children[at] ?? paper.appendChild(document.createElement("div"));
      Object.assign(plot.style, { left: `${x}px`, top: `${y}px` });
      await Plotly.react(plot, { ...figure, config: { ...figure.config, staticPlot: true } });
      const labels = (figure.layout.annotations ?? []).flatMap(({ name }, index) => (name === "label" ? [index] : []));
      labels.forEach((index, count) => {
        const element = plot.querySelector(`.annotation[data-index="${index}"] .annotation-text-g`);
        if (!element) return;
        const { ax, ay, font } = figure.layout.annotations[index];
        element.moves = { key, name: figure.layout.meta.labels[count], ax, ay, size: font.size, dx: 0, dy: 0 };
        element.setAttribute("tabindex", 0);
        element.setAttribute("role", "button");
        if (focused?.key === key && focused.name === element.moves.name) element.focus();
      });
    }
  }

  function shift(label, dx, dy) {
    Object.assign(label.moves, { dx, dy });
    label.style.translate = `${dx}px ${dy}px`;
  }

  function drop(label) {
    const { key, name, ax, ay, size, dx, dy } = label.moves;
    const offset = [ax + dx, -ay - dy].map((pixels) => Number((pixels / size).toFixed(2)));
    if (dx || dy) edit({ figure_labels: { [key]: { [name]: offset } } });
  }

  const labelAt = (event) => event.target.closest(".annotation-text-g[tabindex]");

  dialog.addEventListener("pointerdown", (start) => {
    const label = labelAt(start);
    if (!label) return;
    label.setPointerCapture(start.pointerId);
    label.onpointermove = ({ clientX, clientY }) => shift(label, clientX - start.clientX, clientY - start.clientY);
    label.onpointerup = () => ((label.onpointermove = null), drop(label));
  });

  dialog.addEventListener("keydown", (event) => {
    const [label, way] = [labelAt(event), ARROW_KEYS[event.key]];
    if (label && way) {
      event.preventDefault();
      shift(label, label.moves.dx + way[0] * STEP_PX, label.moves.dy + way[1] * STEP_PX);
    } else if ((event.ctrlKey || event.metaKey) && /^[yz]$/i.test(event.key)) setTimeout(renew); // after the page's undo
  });
  dialog.addEventListener("keyup", (event) => labelAt(event) && ARROW_KEYS[event.key] && drop(labelAt(event)));

  dialog.addEventListener("input", ({ target }) => (target.typing = true));
  dialog.addEventListener("change", ({ target }) => {
    if (!target.reportValidity()) return;
    target.typing = false;
    const { path, also } = target.dataset;
    const number = target.value === "" ? null : target.valueAsNumber;
    const value = also ? JSON.parse(target.value) : target.type === "number" ? number : target.value;
    edit(JSON.parse(also ?? "{}"), JSON.parse(path).reduceRight((inner, name) => ({ [name]: inner }), value));
  });

  dialog.addEventListener("click", ({ target }) => {
    const data = target.closest("button")?.dataset ?? {};
    if ("close" in data) dialog.close();
    else if (data.reset) edit(JSON.parse(data.reset));
    else if (data.save && [...dialog.querySelectorAll("input")].every((field) => field.reportValidity())) studio.figures.save(key, data.save);
  });
})();
