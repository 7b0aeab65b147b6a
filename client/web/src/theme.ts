// Light or dark: as the system is, until the person chooses otherwise.
import { changed } from "./changes";
import { saved } from "./storage";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): string => (system.matches ? "dark" : "light");

export const isDark = (): boolean => (saved.get("theme") ?? systemTheme()) === "dark";

function apply(): void {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  changed();
}

export function switchTheme(): void {
  const theme = isDark() ? "light" : "dark";
  saved.set("theme", theme === systemTheme() ? undefined : theme);
  apply();
}

export function followTheme(): void {
  system.addEventListener("change", apply);
  apply();
}
