// What the extension's modules take from the browser, and Node 20 lacks. Node loads this before each test file.

function withResolvers<T>(): PromiseWithResolvers<T> {
  const parts = {} as PromiseWithResolvers<T>;
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
}

if (!Object.hasOwn(Promise, 'withResolvers')) Promise.withResolvers = withResolvers;
globalThis.navigator ??= { userAgent: 'Linux' } as Navigator;
