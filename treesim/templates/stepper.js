// Previous and Next. `step(by, takesFocus)` moves; the function returned shows where that led.
function connectStepper(stepper, step) {
  const [previous, next] = stepper.querySelectorAll("[data-by]");
  for (const button of [previous, next]) button.addEventListener("click", () => step(Number(button.dataset.by), false));
  stepper.addEventListener("step", (event) => step(event.detail, true));
  stepper.hidden = false;
  return (place, count, words) => {
    stepper.querySelector("[role=status]").textContent = words;
    // Not `disabled`, which would drop the keyboard's focus.
    previous.setAttribute("aria-disabled", place <= 0);
    next.setAttribute("aria-disabled", place >= count - 1);
  };
}
