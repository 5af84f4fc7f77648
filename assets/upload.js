// Files in: chosen, dropped or pasted, and streamed to the server with progress.
(() => {
  const picker = Object.assign(document.createElement("input"), { type: "file", id: "file-picker", hidden: true });
  document.body.append(picker);

  function upload(file) {
    const request = new XMLHttpRequest();
    studio.status.dismiss();
    studio.status.busy("upload", () => request.abort());
    return new Promise((resolve) => {
      request.open("PUT", "/files");
      request.setRequestHeader("X-Language", studio.state().language);
      request.responseType = "json";
      request.upload.onprogress = ({ loaded, total }) => loaded < total && studio.status.display("uploading", loaded / total);
      request.onerror = studio.status.offline;
      request.onloadend = () => {
        if (request.response?.refusal) studio.status.refuse(request.response.refusal);
        resolve(request.response?.file && { file: request.response.file, name: file.name });
        setTimeout(studio.status.idle, 0, "upload");
      };
      request.send(file);
    });
  }

  async function adopt(url, body) {
    studio.status.busy("opening");
    const opened = await (await studio.post(url, body))?.json();
    if (opened?.refusal) studio.status.refuse(opened.refusal);
    else if (opened) studio.change({ section: "overview", ...opened });
    studio.status.idle("opening");
  }

  studio.open = (uploaded) => uploaded && adopt("/open", { recipe: {}, ...uploaded });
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
    example: (key) => (studio.status.dismiss(), adopt(`/examples/${key}`)),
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
