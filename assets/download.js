// Files out.
studio.save = (blob, name) => {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
};

// POST the state and `more`, and save the reply under the name that the server gives it.
studio.download = async (url, more) => {
  const reply = await studio.post(url, more);
  if (!reply) return;
  const header = reply.headers.get("Content-Disposition");
  const encoded = header.match(/filename\*=UTF-8''([^;]+)/);
  studio.save(await reply.blob(), encoded ? decodeURIComponent(encoded[1]) : header.match(/filename="?([^"]+)/)[1]);
};

studio.commands.saveTable = (key) => studio.download(`/tables/${key}`);
