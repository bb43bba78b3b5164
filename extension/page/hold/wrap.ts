/** Puts `instead` in the place of a method, if there is one. `call` calls the method as the page did. */
export function wrap<Owner extends object, Args extends unknown[]>(owner: Owner, name: string, instead: (call: () => unknown, self: Owner, args: Args) => unknown): void {
  const native: unknown = Reflect.get(owner, name);
  if (typeof native !== 'function') return;
  // A proxy keeps the name, the length and the look of native code.
  Reflect.set(owner, name, new Proxy(native, { apply: (target, self: Owner, args: Args) => instead(() => Reflect.apply(target, self, args) as unknown, self, args) }));
}
