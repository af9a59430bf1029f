function setUpDiff(section) {
  const entries = [...section.querySelectorAll(".entry")];
  const ranked = JSON.parse(section.dataset.ranking).map((place) => entries[place]);
  const isOn = (name) => section.querySelector(`[data-filter="${name}"]`)?.getAttribute("aria-pressed") === "true";
  let current = null, tour = [];

  function isWanted(entry) {
    const status = entry.dataset.status, showsMove = entry.classList.contains("moved") && isOn("moved");
    if (entry.classList.contains("form")) return isOn(status) && (isOn("form") || showsMove);
    return isOn(status) || (status === "unchanged" && showsMove);
  }

  // The tour is what Next goes through: the weightiest first, and last what changed only in form.
  function filter() {
    for (const entry of entries) entry.hidden = !isWanted(entry) && entry !== current;
    tour = [...new Set([...ranked, ...section.querySelectorAll(".entry.form")])].filter((entry) => !entry.hidden);
    showPlace();
  }

  function showPlace() {
    const place = tour.indexOf(current);
    showStep(place, tour.length, place < 0 ? `${tour.length} to review` : `${place + 1} of ${tour.length}`);
  }

  function choose(entry) {
    current?.classList.remove("current");
    entry?.classList.add("current");
    current = entry;
  }

  function go(entry, takesFocus) {
    choose(entry);
    if (entry.hidden) filter();
    if (takesFocus) entry.focus({ preventScroll: true });
    const bar = Math.max(...[".bar", ".stepper"].map((part) => section.querySelector(part).offsetHeight));
    entry.style.scrollMarginTop = `${bar + 12}px`;
    entry.scrollIntoView();
    showPlace();
  }

  const showStep = connectStepper(section.querySelector(".stepper"), (by, takesFocus) => {
    const entry = tour[tour.indexOf(current) + by];
    if (entry) go(entry, takesFocus);
  });
  section.addEventListener("click", (event) => {
    const button = event.target.closest("[data-filter]"), link = event.target.closest("a[href^='#entry-']");
    const entry = event.target.closest(".entry");
    if (button) {
      button.setAttribute("aria-pressed", !isOn(button.dataset.filter));
      if (current && !isWanted(current)) choose(null);
      filter();
    } else if (link) {
      event.preventDefault();
      go(section.querySelector(link.hash), true);
    } else if (tour.includes(entry)) {
      choose(entry);
      showPlace();
    }
  });
  section.querySelector(".to-summary").addEventListener("click", () => section.scrollIntoView());
  filter();
  return go;
}
