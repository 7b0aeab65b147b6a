// A map of values that are replaced and never changed. Whatever reads it follows it.
import { signal } from "@preact/signals";

export class SignalMap<Key, Value> {
  private readonly entries = signal<ReadonlyMap<Key, Readonly<Value>>>(new Map());

  get(key: Key): Readonly<Value> | undefined {
    return this.entries.value.get(key);
  }

  get all(): Readonly<Value>[] {
    return [...this.entries.value.values()];
  }

  set(key: Key, value: Value): void {
    this.entries.value = new Map(this.entries.peek()).set(key, value);
  }

  /** Replaces some fields of a value, if it is still there. */
  update(key: Key, fields: Partial<Value>): void {
    const value = this.entries.peek().get(key);
    if (value) this.set(key, { ...value, ...fields });
  }

  delete(key: Key): void {
    this.entries.value = new Map([...this.entries.peek()].filter(([other]) => other !== key));
  }

  clear(): void {
    this.entries.value = new Map();
  }
}
