// What the form holds. Whatever changes it calls `edited`, so that no result outlasts its inputs.

const form = document.forms[0];
const element = (id) => document.getElementById(id);
const copyOf = (template) => element(template).content.firstElementChild.cloneNode(true);
const versions = { old: null, new: null };
const sourceFiles = new WeakMap(); // for each row that stands for one
const setAside = new Map(); // for each job, the inputs that its example replaced

function edited(notice = "") {
  form.dispatchEvent(new Event("edited"));
  element("notice").textContent = notice;
}

function chooseJob(job) {
  form.job.value = job;
  for (const fields of form.querySelectorAll(".job")) fields.disabled = fields.id !== job;
  element("notice").textContent = "";
  element("restore").hidden = !setAside.has(job);
  form.dispatchEvent(new Event("jobchosen"));
}

function setVersions(files, notice = "") {
  Object.assign(versions, files);
  for (const [role, file] of Object.entries(versions)) {
    const box = form[role].closest(".version");
    const saved = file && new Date(file.lastModified).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    box.classList.toggle("filled", Boolean(file));
    box.querySelector(".file-name").textContent = file?.name ?? "";
    box.querySelector(".note").textContent = file ? `${sizeInWords(file.size)}, saved ${saved}` : "Choose a file, or drop it here.";
    form[role].value = ""; // so that the same file can be chosen again, once it has been edited
  }
  edited(notice);
}

function addSource(textOrFile) {
  const isFile = textOrFile instanceof File, row = copyOf(isFile ? "file-source" : "typed-source");
  if (isFile) {
    sourceFiles.set(row, textOrFile);
    row.querySelector(".file-name").textContent = textOrFile.name;
  } else {
    row.querySelector("textarea").value = textOrFile;
  }
  row.querySelector(".remove").addEventListener("click", () => {
    row.remove();
    if (!element("sources").children.length) addSource("");
    element("add-source").focus();
    sourcesEdited();
  });
  element("sources").insertBefore(row, isFile ? null : element("sources").querySelector(".file"));
  sourcesEdited();
  return row;
}

function sourcesEdited() {
  [...element("sources").children].forEach((row, place) => {
    const name = sourceFiles.get(row)?.name ?? `Source ${place + 1}`;
    row.querySelector("label span")?.replaceChildren(name);
    row.querySelector(".remove").setAttribute("aria-label", `Remove ${name}`);
  });
  edited();
}

function removeEmptySources() {
  for (const box of element("sources").querySelectorAll("textarea")) if (!box.value.trim()) box.closest(".source").remove();
  sourcesEdited();
}

function addSourceFiles(files) {
  for (const file of files) addSource(file);
  if (files.length) removeEmptySources();
}

const firstWords = (text) => (text.match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, 5).join(" ").slice(0, 40);

// For each job: the body of its request, and the name of what is downloaded.
const REQUESTS = {
  async check() {
    if (!form.a.value.trim() || !form.b.value.trim()) throw new Fault("Type or paste a text into each box.");
    return { body: { a: form.a.value, b: form.b.value }, name: `Comparison - ${firstWords(form.a.value)}` };
  },
  async verify() {
    const sources = [...element("sources").querySelectorAll("textarea")].map((box) => box.value);
    const files = [...element("sources").querySelectorAll(".file")].map((row) => sourceFiles.get(row));
    if (!files.length && !sources.join("").trim()) throw new Fault("Paste a source, or add a file, to check the answer against.");
    const body = { answer: form.answer.value, question: form.question.value, sources, files: await uploads(files) };
    return { body, name: files.length ? `Answer against ${stemOf(files[0])}` : `Answer - ${firstWords(body.answer)}` };
  },
  async diff() {
    const missing = Object.keys(versions).filter((role) => !versions[role]);
    if (missing.length) throw new Fault(`Choose a file for the ${missing.join(" and the ")} version.`);
    const [old, revised] = await uploads([versions.old, versions.new]);
    return { body: { old, new: revised }, name: `${stemOf(versions.old)} vs ${stemOf(versions.new)}` };
  },
};

// A job's inputs, in the form of its example.
function inputsOf(job) {
  if (job === "diff") return { ...versions };
  const fields = Object.fromEntries([...element(job).querySelectorAll("[name]")].map(({ name, value }) => [name, value]));
  const sourceOf = (row) => sourceFiles.get(row) ?? row.querySelector("textarea").value;
  return job === "verify" ? { ...fields, sources: [...element("sources").children].map(sourceOf) } : fields;
}

function fill(job, { sources, ...fields }) {
  if (job === "diff") return setVersions(fields);
  for (const [name, text] of Object.entries(fields)) form[name].value = text;
  if (sources) element("sources").replaceChildren();
  for (const source of sources ?? []) addSource(source);
  edited();
}

function loadExample(job) {
  const inputs = inputsOf(job), ofExample = Object.values(EXAMPLES[job]).flat();
  if (Object.values(inputs).flat().some((input) => input && !ofExample.includes(input))) setAside.set(job, inputs);
  fill(job, EXAMPLES[job]);
  element("restore").hidden = !setAside.has(job);
}

function restoreOwnInputs(job) {
  fill(job, setAside.get(job));
  setAside.delete(job);
  element("restore").hidden = true;
}

function dropVersions(files, role) {
  if (files.length > 2) throw new Fault(`Those are ${files.length} files. Drop two, or one on each box.`);
  if (files.length === 2) {
    const [old, revised] = oldThenNew(files);
    return setVersions({ old, new: revised }, `Going by their names, ${old.name} is the old version. If not, press Swap.`);
  }
  role ??= Object.keys(versions).find((each) => !versions[each]);
  if (!role) throw new Fault(`Drop ${files[0].name} on the version that it is to replace.`);
  setVersions({ [role]: files[0] });
}

async function dropFiles(files, target) {
  const job = form.job.value, box = target.closest(".box")?.querySelector("textarea[name]");
  const isOneText = files.length === 1 && isPlainText(files[0]);
  if (job === "diff") return dropVersions(files, target.closest(".version")?.dataset.version);
  if (box && isOneText) {
    const { text, notice } = await textOf(files[0]);
    box.value = text;
    return edited(notice);
  }
  if (job === "verify" && box) throw new Fault("Only a plain text file can be dropped on the answer. Paste its text instead.");
  if (job === "verify") return addSourceFiles(files);
  if (isOneText) throw new Fault(`Drop ${files[0].name} on the first or the second text, or choose “Two documents”.`);
  chooseJob("diff");
  dropVersions(files, { a: "old", b: "new" }[box?.name]);
}

function markDropTarget(target) {
  form.querySelector(".drop-target")?.classList.remove("drop-target");
  target?.closest("#sources, .version, .box:has(textarea[name])")?.classList.add("drop-target");
}

form.addEventListener("input", ({ target }) => {
  if (target.name === "job") chooseJob(target.value);
  else if (target.type !== "file" && target.id !== "key") edited();
});
for (const role of Object.keys(versions)) {
  form[role].addEventListener("change", () => form[role].files.length && setVersions({ [role]: form[role].files[0] }));
}
element("swap").addEventListener("click", () => setVersions({ old: versions.new, new: versions.old }));
element("add-source").addEventListener("click", () => addSource("").querySelector("textarea").focus());
element("source-files").addEventListener("change", ({ target }) => {
  addSourceFiles([...target.files]);
  target.value = "";
});
for (const place of form.querySelectorAll(".size-limit")) place.textContent = sizeInWords(MOST_FILE_BYTES);
setVersions({});
addSource("");
