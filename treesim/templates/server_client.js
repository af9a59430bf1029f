// Requests to the server, which answers with lines of progress and then the result.

class Fault extends Error {
  constructor(message, technicalCause = "") {
    super(message);
    this.technicalCause = technicalCause;
  }
}

const ASK_FOR_HELP = "Show this to whoever runs the server.";
const REFUSALS = {
  401: "That is not this server's key. Check it, or ask whoever runs the server.",
  403: `The server does not take requests from this address. ${ASK_FOR_HELP}`,
  413: "That is more than this server takes at once. Compare it in parts, or ask whoever runs the server to raise its limit.",
  429: "The server is busy with other people's work. Try again in a moment.",
};

function faultOf({ status, detail = "", message = "" }) {
  if (status === 422 && message) return new Fault(message);
  const plain = REFUSALS[status] ?? `${status === 503 ? message : ""} The server could not do this. ${ASK_FOR_HELP}`;
  return new Fault(plain.trim(), status === 401 || status === 429 ? "" : detail || `It answered with status ${status}.`);
}

// A header holds bytes, and fetch would send those of Latin-1 where the server expects UTF-8.
const asHeader = (text) => String.fromCharCode(...new TextEncoder().encode(text));

async function* linesOf(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = piece.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    yield* lines;
  }
}

// Aborting the signal closes the connection, which stops the server's work.
async function ask(route, body, { key, signal, onProgress }) {
  const headers = { "Content-Type": "application/json", Accept: "application/x-ndjson" };
  if (key) headers.Authorization = `Bearer ${asHeader(key)}`;
  try {
    const reply = await fetch(route, { method: "POST", headers, body: JSON.stringify(body), signal });
    if (!reply.ok) throw faultOf({ ...(await reply.json().catch(() => ({}))), status: reply.status });
    for await (const line of linesOf(reply)) {
      signal.throwIfAborted();
      const event = JSON.parse(line);
      if (event.status === 200) return event.result;
      if (event.status) throw faultOf(event);
      onProgress(event.step, event.share);
    }
  } catch (error) {
    if (error instanceof Fault) throw error;
  }
  throw new Fault("The server cannot be reached. Check your connection, and try again.");
}
