// Files in: chosen, dropped or pasted, and sent to the server in pieces, with progress.
(() => {
  const PIECE_BYTES = 8 << 20;
  const picker = Object.assign(document.createElement("input"), { type: "file", id: "file-picker", hidden: true });
  document.body.append(picker);

  // Every file that this tab put on the server, so that all of them can be deleted.
  studio.uploads = () => JSON.parse(sessionStorage.getItem("uploads")) ?? [];
  function remember({ file, recipe = {} }) {
    const files = [...studio.uploads(), file, ...Object.values(recipe).map((value) => value.file)];
    sessionStorage.setItem("uploads", JSON.stringify([...new Set(files.filter(Boolean))]));
  }

  async function upload(file) {
    const cancelling = new AbortController();
    const uploaded = { file: "", name: file.name };
    studio.status.dismiss();
    studio.status.busy("upload", () => cancelling.abort());
    try {
      for (let offset = 0; !offset || offset < file.size; offset += PIECE_BYTES) {
        if (offset) studio.status.display("uploading", offset / file.size);
        const piece = { method: "PUT", body: file.slice(offset, offset + PIECE_BYTES), signal: cancelling.signal };
        const reply = await studio.request(`/files?size=${file.size}&offset=${offset}&file=${uploaded.file}`, piece);
        if (!reply) return;
        uploaded.file = (await reply.json()).file;
      }
      remember(uploaded);
      return uploaded;
    } finally {
      setTimeout(studio.status.idle, 0, "upload");
    }
  }

  async function open(uploading) {
    studio.status.busy("opening");
    const uploaded = await uploading;
    const opened = uploaded && (await (await studio.post("/open", { recipe: {}, ...uploaded }))?.json());
    if (opened?.refusal) studio.status.refuse(opened.refusal);
    else if (opened) {
      remember(opened);
      studio.change({ section: "overview", ...opened });
    }
    studio.status.idle("opening");
  }

  studio.open = open;
  studio.chooseFile = (then) => {
    chosen = then;
    picker.click();
  };

  let chosen = studio.open;
  picker.oncancel = () => (chosen = studio.open);
  picker.onchange = () => {
    if (picker.files.length) upload(picker.files[0]).then(chosen);
    picker.value = "";
    chosen = studio.open;
  };

  Object.assign(studio.commands, {
    open: () => studio.chooseFile(studio.open),
    example: (key) => (studio.status.dismiss(), open(studio.post(`/examples/${key}`).then((reply) => reply?.json()))),
    attach: (key) => studio.chooseFile((uploaded) => uploaded && studio.edit({ [key]: null }, { [key]: uploaded })),
  });

  const dragging = (on) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", on);
    if (event.type === "drop" && event.dataTransfer.files.length) upload(event.dataTransfer.files[0]).then(studio.open);
  };
  document.addEventListener("dragover", dragging(true));
  document.addEventListener("dragleave", dragging(false));
  document.addEventListener("drop", dragging(false));

  document.addEventListener("paste", ({ target, clipboardData }) => {
    const cells = clipboardData.getData("text/plain");
    if (target.matches("input, textarea") || !cells.trim().includes("\n")) return;
    upload(new File([cells], studio.word("pasted"))).then(studio.open);
  });
})();
