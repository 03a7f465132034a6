// The listeners sit on the document, so a notebook with many views needs them only once.
if (!window.zpCorefIsListening) {
  window.zpCorefIsListening = true;

  const light = (target) => {
    for (const item of document.querySelectorAll(".zp-document .lit")) item.classList.remove("lit");
    const source = target?.closest?.(".zp-document [data-chains]");
    if (!source) return;
    const chain = source.dataset.chains.split(" ").pop();
    const view = source.closest(".zp-document");
    view.style.setProperty("--lit", source.style.getPropertyValue("--hue"));
    for (const item of view.querySelectorAll(`[data-chains~="${chain}"]`)) item.classList.add("lit");
  };
  for (const name of ["mouseover", "focusin"]) {
    document.addEventListener(name, (event) => light(event.target));
  }
  document.addEventListener("focusout", () => light(null));

  document.addEventListener("input", ({ target: slider }) => {
    const view = slider.closest(".zp-document");
    if (!view) return;
    const threshold = Number(slider.dataset.stops.split(" ")[slider.value]);
    slider.setAttribute("aria-valuetext", threshold);
    view.querySelector("output").textContent = threshold.toFixed(2);
    for (const item of view.querySelectorAll("ins")) {
      item.hidden = item.dataset.stops[slider.value] === "0";
    }
    for (const item of view.querySelectorAll("[data-score]")) {
      item.classList.toggle("weak", Number(item.dataset.score) < threshold);
    }
  });
}
