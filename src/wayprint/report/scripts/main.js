// Starting the page. It comes last, since all scripts share one scope.

// Long tables begin with their first rows.
for (const button of document.querySelectorAll("button.unfold")) {
  button.onclick = () => (button.ariaExpanded = button.ariaExpanded !== "true");
}

if (byId("explorer")) new Explorer(await loadData());
document.documentElement.dataset.ready = "";
