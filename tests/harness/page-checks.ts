// Bodies of functions that run in the page, and list what is wrong with it.

/** If it ever becomes an element, `INJECTED` finds it. It has no slash, so it can name a folder. */
export const MARKUP = "<img data-injected src=x>";

export const INJECTED = `return [...document.querySelectorAll("[data-injected], img, a:not([href='licenses.txt'])")]
  .map((one) => one.outerHTML)`;

/** A theme changes only colours, so the dark one is checked for those alone. */
export const AXE = `return (async () => {
  const found = [];
  for (const [theme, options] of [["dark", { runOnly: ["color-contrast", "link-in-text-block"] }], ["light", {}]]) {
    document.documentElement.dataset.theme = theme;
    // A transition may start a frame late, or when another ends.
    const frame = () => new Promise(requestAnimationFrame);
    do await frame().then(frame);
    while (document.getAnimations().length > 0);
    const { violations } = await axe.run(document, { ...options, resultTypes: ["violations"] });
    for (const { id, nodes } of violations) found.push(theme + " " + id + ": " + nodes[0].html.slice(0, 160) + nodes[0].failureSummary);
  }
  return found;
})()`;

/** What scrolls sideways, and the controls that no scrolling up or down brings wholly into view. */
export const MISFITS = `const found = [];
  const name = (element) => element.outerHTML.slice(0, 100);
  for (const element of document.querySelectorAll("html, body, body *")) {
    const { overflowX, textOverflow, clipPath } = getComputedStyle(element);
    const cutOnPurpose = textOverflow === "ellipsis" || clipPath !== "none" || element.matches("input, [cmdk-label]");
    if (overflowX !== "visible" && !cutOnPurpose && element.scrollWidth > element.clientWidth + 1) found.push("too wide: " + name(element));
  }
  for (const control of document.querySelectorAll("button, input, textarea, [role=menuitem], [role=gridcell]")) {
    if (control.getClientRects().length === 0) continue;
    let { left, right, top, bottom } = control.getBoundingClientRect();
    for (let parent = control.parentElement; parent; parent = parent.parentElement) {
      const { overflowY, position } = getComputedStyle(parent);
      const box = parent.getBoundingClientRect();
      if (overflowY === "auto") [top, bottom] = [box.top, box.bottom];
      if (position === "fixed") break;
    }
    if (left < -1 || top < -1 || right > innerWidth + 1 || bottom > innerHeight + 1) found.push("cut off: " + name(control));
  }
  return found`;
