addEventListener("keydown", (event) => {
  const by = { n: 1, j: 1, p: -1, k: -1 }[event.key], steppers = document.querySelectorAll(".stepper");
  const isTyping = event.target.matches?.("textarea, input:not([type=radio], [type=file])");
  if (!by || isTyping || event.ctrlKey || event.metaKey || event.altKey || steppers.length !== 1) return;
  steppers[0].dispatchEvent(new CustomEvent("step", { detail: by }));
});
