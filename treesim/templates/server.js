{% include "stepper.js" %}

{% include "step_keys.js" %}

{% include "diff.js" %}

{% include "support.js" %}

{% include "server_client.js" %}

{% include "server_files.js" %}

{% include "server_examples.js" %}

{% include "server_form.js" %}


// From the form to a result on the screen.

const WORD_FILE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
const CANCELLED = "Cancelled.";
const results = new Map(); // of each job, for as long as its inputs stay as they are
let running = null; // the AbortController of the request in progress

function showFault(error) {
  element("fault").replaceChildren(error.message);
  if (error.technicalCause) {
    const details = element("fault").appendChild(copyOf("technical-cause"));
    details.querySelector("p").textContent = error.technicalCause;
  }
  element("fault").scrollIntoView({ block: "nearest" });
}

function showProgress(step, share = null) {
  const bar = element("progress").querySelector("progress");
  element("progress").hidden = false;
  if (element("step").textContent !== step) element("step").textContent = step; // a screen reader says each change
  element("share").textContent = share === null ? "" : `${Math.floor(100 * share)}%`;
  if (share === null) bar.removeAttribute("value");
  else bar.value = share;
}

function stop() {
  running?.abort();
  running = null;
  element("progress").hidden = true;
  element("fault").replaceChildren();
}

// `task` gets a function that asks the server. Once it has been stopped, nothing of it is shown.
async function run(task) {
  stop();
  const { signal } = (running = new AbortController());
  const options = { key: element("key")?.value.trim(), signal, onProgress: showProgress };
  showProgress("Sending");
  try {
    await task((route, body) => ask(route, body, options));
    stop();
  } catch (error) {
    if (signal.aborted) return;
    stop();
    showFault(error);
  }
}

function resultOf(page, job, { body, name }) {
  const result = copyOf("result"), content = new DOMParser().parseFromString(page, "text/html").querySelector("main");
  result.querySelector("h2").append(...content.querySelector("h1").childNodes);
  for (const part of content.querySelectorAll("h1, script")) part.remove();
  if (job !== "diff") result.querySelector(".redlines").remove();
  result.append(...content.childNodes);
  result.querySelector(".own-comments")?.removeAttribute("hidden");
  result.querySelector(".save").addEventListener("click", () => download(`${name}.html`, page, "text/html"));
  for (const button of result.querySelectorAll(".redlines button")) {
    const comments = button.dataset.comments === "true";
    const fileName = `${name} - redline${comments ? " with comments" : ""}.docx`;
    button.addEventListener("click", () => {
      run(async (send) => download(fileName, bytesOf(await send("v1/redline", { ...body, comments })), WORD_FILE));
    });
  }
  return result;
}

function showResult() {
  element("outcome").replaceChildren(results.get(form.job.value) ?? "");
}

function forgetResult() {
  stop();
  results.delete(form.job.value);
  showResult();
}

async function compare(send) {
  const job = form.job.value, request = await REQUESTS[job]();
  const result = resultOf(await send(`pages/${job}`, request.body), job, request);
  results.set(job, result);
  showResult();
  result.querySelector("h2").focus({ preventScroll: true });
  result.scrollIntoView();
  result.querySelectorAll(".diff").forEach(setUpDiff);
  result.querySelectorAll(".support").forEach((section) => setUpSupport(section, true));
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  forgetResult();
  if (element("notice").textContent === CANCELLED) element("notice").textContent = "";
  run(compare);
});
form.addEventListener("edited", forgetResult);
form.addEventListener("jobchosen", () => {
  stop();
  showResult();
});
element("example").addEventListener("click", () => {
  loadExample(form.job.value);
  form.requestSubmit();
});
element("restore").addEventListener("click", () => {
  restoreOwnInputs(form.job.value);
  element("compare").focus();
});

function cancel() {
  if (!running) return;
  stop();
  element("notice").textContent = CANCELLED;
  element("compare").focus({ preventScroll: true });
}
element("cancel").addEventListener("click", cancel);
addEventListener("keydown", (event) => event.key === "Escape" && cancel());

// The whole window takes drops, since a file that fell beside its box would replace this page.
const droppedOn = ({ target }) => (target instanceof Element ? target : document.body);
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  markDropTarget(droppedOn(event));
});
addEventListener("dragleave", () => markDropTarget(null));
addEventListener("drop", (event) => {
  markDropTarget(null);
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  dropFiles([...event.dataTransfer.files], droppedOn(event)).catch(showFault);
});
