// What the browser remembers. Where storage is blocked or full, it is remembered until the page closes.
import { signal } from "@preact/signals";
import { prefix } from "../prefix";

/** Servers under different prefixes share one storage, and must not be shown each other's tokens. */
const fullKey = (key: string): string => (prefix ? `letterpile:${prefix}:${key}` : `letterpile.${key}`);

class Shelf {
  /** What the storage would not take. It is replaced at each change, by any tab, so that readers follow the storage. */
  private readonly fallback = signal(new Map<string, string | undefined>());

  constructor(private readonly storage: () => Storage) {
    addEventListener("storage", () => (this.fallback.value = new Map(this.fallback.value)));
  }

  get(key: string): string | undefined {
    if (this.fallback.value.has(key)) return this.fallback.value.get(key);
    try {
      return this.storage().getItem(fullKey(key)) ?? undefined;
    } catch {
      return undefined;
    }
  }

  set(key: string, value: string | undefined): void {
    if (value === this.get(key)) return;
    const fallback = new Map(this.fallback.value);
    try {
      if (value === undefined) this.storage().removeItem(fullKey(key));
      else this.storage().setItem(fullKey(key), value);
      fallback.delete(key);
    } catch {
      fallback.set(key, value);
    }
    this.fallback.value = fallback;
  }

  outlastsPage(key: string): boolean {
    return !this.fallback.value.has(key);
  }

  move(from: string, to: string): void {
    const value = this.get(from);
    this.set(from, undefined);
    if (value !== undefined) this.set(to, value);
  }

  /** The stored keys that begin with `start`. */
  keys(start: string): string[] {
    try {
      const found = Object.keys(this.storage()).filter((key) => key.startsWith(fullKey(start)));
      return found.map((key) => key.slice(fullKey("").length)).sort();
    } catch {
      return [];
    }
  }
}

/** Shared by the tabs of this browser. */
export const saved = new Shelf(() => localStorage);
/** This tab's own; it outlasts a reload. */
export const savedInTab = new Shelf(() => sessionStorage);
