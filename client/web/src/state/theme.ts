// Light or dark: as the system is, until the person chooses otherwise.
import { computed, effect, signal } from "@preact/signals";
import { saved } from "./storage";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(system.matches);
system.addEventListener("change", () => (systemIsDark.value = system.matches));

export const isDark = computed(() => (saved.get("theme") ? saved.get("theme") === "dark" : systemIsDark.value));

export function switchTheme(): void {
  saved.set("theme", isDark.value !== systemIsDark.value ? undefined : isDark.value ? "light" : "dark");
}

effect(() => {
  document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
});
