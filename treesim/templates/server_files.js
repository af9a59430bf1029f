// Reading, naming, ordering and saving files.

const MOST_FILE_BYTES = Number(document.forms[0].dataset.fileBytes);

function sizeInWords(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${Number((bytes / 1e6).toFixed(1))} MB`;
}

const stemOf = (file) => file.name.replace(/(?<=.)\.\w{1,8}$/, "");
const isPlainText = (file) => /\.(txt|text|md|markdown)$/i.test(file.name);
const unreadable = (file) => new Fault(`${file.name} cannot be read. If it was changed or moved, choose it again.`);

function upload(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: reader.result.split("base64,")[1] ?? "" });
    reader.onerror = () => reject(unreadable(file));
    reader.readAsDataURL(file);
  });
}

function uploads(files) {
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if (bytes > MOST_FILE_BYTES) {
    const names = new Intl.ListFormat("en").format(files.map((file) => file.name));
    const advice = "Save smaller copies, for instance with Compress Pictures in Word, or compare them in parts.";
    const size = `${files.length > 1 ? "come" : "comes"} to ${sizeInWords(bytes)}`;
    throw new Fault(`${names} ${size}, and the limit is ${sizeInWords(MOST_FILE_BYTES)}. ${advice}`);
  }
  return Promise.all(files.map(upload));
}

async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer().catch(() => Promise.reject(unreadable(file))));
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  try {
    return { text: new TextDecoder(encoding, { fatal: true }).decode(bytes) };
  } catch {
    const notice = `${file.name} was read as Western European text. If its letters look wrong, open it and paste its text.`;
    return { text: new TextDecoder("windows-1252").decode(bytes), notice };
  }
}

// A guess, which the page owns up to. A file's time tells nothing, since saving an attachment sets it.
function oldThenNew(files) {
  const says = (file, words) => new RegExp(`(?<![a-z])(${words})(?![a-z])`, "i").test(stemOf(file));
  const lateness = (file) => says(file, "new|revised|final|after") - says(file, "old|original|draft|before");
  const byName = (x, y) => stemOf(x).localeCompare(stemOf(y), "en", { numeric: true });
  return [...files].sort((x, y) => lateness(x) - lateness(y) || byName(x, y));
}

function bytesOf(base64) {
  const characters = atob(base64), bytes = new Uint8Array(characters.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = characters.charCodeAt(place);
  return bytes;
}

function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
