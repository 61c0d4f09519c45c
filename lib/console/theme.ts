// Light or dark: the system's, until the user picks one.

const KEY = "ladder-theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** It gets "change". */
export const themeChanges = new EventTarget();

export function isDark(): boolean {
  return (localStorage.getItem(KEY) ?? (prefersDark.matches ? "dark" : "light")) === "dark";
}

export function applyTheme(): void {
  document.documentElement.style.colorScheme = isDark() ? "dark" : "light";
  themeChanges.dispatchEvent(new Event("change"));
}

export function switchTheme(): void {
  localStorage.setItem(KEY, isDark() ? "light" : "dark");
  applyTheme();
}

prefersDark.addEventListener("change", applyTheme);
