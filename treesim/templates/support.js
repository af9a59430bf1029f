function setUpSupport(section, mayScrollPage) {
  const sources = section.querySelector(".sources"), claims = [...section.querySelectorAll(".claim")];
  if (!claims.length) return;
  let current = 0;

  // The words at fault within the closest excerpt, or else its start.
  const bestEvidence = () => sources.querySelector(".closest mark.chosen") ?? sources.querySelector(".closest");

  function choose(number) {
    const lists = (numbers = "") => numbers.split(" ").includes(String(number));
    current = number;
    for (const part of section.querySelectorAll("[data-claims]")) {
      part.classList.toggle("chosen", lists(part.dataset.claims));
      part.classList.toggle("closest", lists(part.dataset.best));
    }
    showStep(number, claims.length, `Claim ${number + 1} of ${claims.length}`);
    const evidence = bestEvidence();
    if (evidence) sources.scrollTop = evidence.offsetTop - sources.clientHeight / 4;
  }

  // Clear of the bar above it and of the finding below it, which both stay in view.
  function reveal() {
    const claim = claims[current], below = section.querySelector(".finding.chosen").offsetHeight;
    claim.style.scrollMargin = `${section.querySelector(".bar").offsetHeight + 12}px 0 ${below + 16}px`;
    claim.scrollIntoView({ block: "nearest" });
  }

  const showStep = connectStepper(section.querySelector(".stepper"), (by, takesFocus) => {
    if (!claims[current + by]) return;
    choose(current + by);
    if (takesFocus) claims[current].focus({ preventScroll: true });
    reveal();
  });
  claims.forEach((claim, number) => {
    claim.addEventListener("focus", () => choose(number));
    claim.addEventListener("keyup", (event) => event.key === "Tab" && reveal());
    claim.addEventListener("click", () => {
      choose(number);
      reveal();
    });
  });
  for (const button of section.querySelectorAll(".best button")) {
    button.addEventListener("click", () => bestEvidence()?.scrollIntoView({ block: "center" }));
  }
  section.classList.add("live");
  choose(Number(section.dataset.first));
  if (mayScrollPage) reveal();
}
