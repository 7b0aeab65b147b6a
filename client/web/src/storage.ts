// What the browser remembers. Where storage is blocked or full, it is remembered until the page closes.

class Shelf {
  private readonly fallback = new Map<string, string | undefined>();

  constructor(private readonly storage: () => Storage) {}

  get(key: string): string | undefined {
    if (this.fallback.has(key)) return this.fallback.get(key);
    try {
      return this.storage().getItem(`letterpile.${key}`) ?? undefined;
    } catch {
      return undefined;
    }
  }

  set(key: string, value: string | undefined): void {
    try {
      if (value === undefined) this.storage().removeItem(`letterpile.${key}`);
      else this.storage().setItem(`letterpile.${key}`, value);
      this.fallback.delete(key);
    } catch {
      this.fallback.set(key, value);
    }
  }
}

/** Shared by the tabs of this browser. */
export const saved = new Shelf(() => localStorage);
/** This tab's own; it outlasts a reload. */
export const savedInTab = new Shelf(() => sessionStorage);
