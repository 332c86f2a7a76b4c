// Light or dark: as the system is, until the user chooses.

const system = matchMedia("(prefers-color-scheme: dark)");

function stored(choice) {
  try {
    if (choice) localStorage.setItem("theme", choice);
    return localStorage.getItem("theme");
  } catch {
    return choice; // Storage is switched off.
  }
}

function apply(choice) {
  document.documentElement.dataset.theme = stored(choice) ?? (system.matches ? "dark" : "light");
  document.querySelector("canvas")?.dispatchEvent(new Event("restyle"));
}

export function startTheme(button) {
  system.addEventListener("change", () => apply());
  button.addEventListener("click", () => {
    apply(document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  });
  apply();
}
