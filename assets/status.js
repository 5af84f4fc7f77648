// What the page is waiting for, with progress and a way to cancel, and refusals.
studio.word = (key) => JSON.parse(document.getElementById("words")?.dataset.words ?? "{}")[key] ?? "";
studio.status = (() => {
  const SHOWN_AFTER_MS = 500;
  const waiting = new Map();
  const bar = Object.assign(document.createElement("div"), { id: "status", role: "status", hidden: true });
  bar.innerHTML = '<span id="status-text"></span><progress aria-labelledby="status-text"></progress><button type="button" class="btn btn-sm btn-link"></button>';
  const [text, meter, cancel] = bar.children;
  const alert = Object.assign(document.createElement("div"), { id: "alert", role: "alert", hidden: true });
  document.body.append(bar, alert);
  let timer;

  const job = (method) => fetch(`/jobs/${studio.state().tab}`, { method }).then((reply) => reply.json());

  function display(word, done) {
    text.textContent = studio.word(word);
    cancel.textContent = studio.word("cancel");
    if (done === null) meter.removeAttribute("value");
    else meter.value = done;
    bar.hidden = false;
  }

  async function poll() {
    try {
      const { done } = waiting.has("upload") ? {} : await job("GET");
      if (waiting.size && !waiting.has("upload")) display("working", done);
    } catch {
      // The request that is being waited for fails too, and says so.
    }
    clearTimeout(timer);
    timer = waiting.size ? setTimeout(poll, 300) : undefined;
  }

  function busy(what, abort) {
    waiting.set(what, abort);
    document.body.dataset.busy = "";
    if (what === "page" && alert.querySelector("[data-command=retry]")) alert.hidden = true;
    timer ??= setTimeout(poll, SHOWN_AFTER_MS);
  }

  function idle(what) {
    waiting.delete(what);
    if (waiting.size) return;
    timer = clearTimeout(timer);
    delete document.body.dataset.busy;
    bar.hidden = true;
  }

  // `html` comes escaped from the server.
  function refuse(html) {
    alert.innerHTML = `${html}<button type="button" class="btn-close"></button>`;
    alert.lastChild.ariaLabel = studio.word("close");
    alert.hidden = false;
  }

  function fail(word) {
    refuse('<div class="notice warning"><span></span><button type="button" class="btn btn-sm btn-link" data-command="retry"></button></div>');
    alert.querySelector("span").textContent = studio.word(word);
    alert.querySelector("[data-command]").textContent = studio.word("retry");
  }

  alert.onclick = ({ target }) => (alert.hidden = target.matches("button"));
  cancel.onclick = () => (waiting.forEach((abort) => abort?.()), job("DELETE"));
  return { busy, idle, display, refuse, fail, dismiss: () => (alert.hidden = true) };
})();

// Gives the reply, or nothing once the user has been told why not.
studio.request = async (url, options) => {
  try {
    const reply = await fetch(url, { ...options, headers: { ...options.headers, "X-Language": studio.state().language } });
    if (reply.ok) return reply;
    if (reply.status === 422) studio.status.refuse((await reply.json()).refusal);
    else studio.status.fail("failed");
  } catch (error) {
    if (error.name !== "AbortError") studio.status.fail("offline");
  }
};

// POST the state and `more`.
studio.post = async (url, more = {}) => {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ ...studio.state(), ...more }) };
  studio.status.busy(request);
  const reply = await studio.request(url, request);
  setTimeout(studio.status.idle, 0, request);
  return reply;
};

// Dash has no hook for a callback whose request fails; unwatched, the page would wait for ever.
window.fetch = ((fetch) => (url, options) => {
  const replying = fetch(url, options);
  if (String(url).includes("_dash-update-component")) {
    const giveUp = (word) => (studio.status.idle("page"), studio.status.fail(word));
    replying.then((reply) => reply.ok || giveUp("failed"), () => giveUp("offline"));
  }
  return replying;
})(window.fetch);
