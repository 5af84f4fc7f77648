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
      idle("page");
      offline();
    }
    timer = waiting.size ? setTimeout(poll, 300) : undefined;
  }

  function busy(what, abort) {
    waiting.set(what, abort);
    document.body.dataset.busy = "";
    if (alert.querySelector("[data-command=retry]")) alert.hidden = true;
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

  function offline() {
    refuse('<div class="notice warning"><span></span><button type="button" class="btn btn-sm btn-link" data-command="retry"></button></div>');
    alert.querySelector("span").textContent = studio.word("offline");
    alert.querySelector("[data-command]").textContent = studio.word("retry");
  }

  alert.onclick = ({ target }) => (alert.hidden = target.matches("button"));
  cancel.onclick = () => (waiting.forEach((abort) => abort?.()), job("DELETE"));
  return { busy, idle, display, refuse, offline, dismiss: () => (alert.hidden = true) };
})();

// POST the state and `more`. Gives the reply, or nothing once a refusal is shown.
studio.post = async (url, more = {}) => {
  const headers = { "Content-Type": "application/json", "X-Language": studio.state().language };
  const request = {};
  studio.status.busy(request);
  try {
    const reply = await fetch(url, { method: "POST", headers, body: JSON.stringify({ ...studio.state(), ...more }) });
    if (reply.ok) return reply;
    studio.status.refuse((await reply.json()).refusal);
  } catch {
    studio.status.offline();
  } finally {
    studio.status.idle(request);
  }
};
