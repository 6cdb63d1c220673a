// Runs before the first paint, so that the stored theme applies without a flash.

const root = document.documentElement;

function getSystemTheme() {
  return matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
}

addEventListener("click", (event) => {
  if (event.target.id !== "theme") return;
  const currentTheme = root.dataset.theme ?? getSystemTheme();
  const nextTheme = currentTheme === "dark" ? "light" : "dark";
  root.dataset.theme = nextTheme;
  localStorage.setItem("theme", nextTheme === getSystemTheme() ? "system" : nextTheme);
});

const storedTheme = localStorage.getItem("theme");
if (storedTheme && storedTheme !== "system") root.dataset.theme = storedTheme;
